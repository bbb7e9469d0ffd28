"""Type-2 inference beside ex-fuzzy and PyIT2FLS, on one core, and its memory on ten million windows."""

import signal
import tracemalloc
from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.peers import ex_fuzzy_system, pyit2fls_system
from benchmarks.timing import seconds, show
from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.inference import infer
from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.style.profile import load_profile


def returns(peer: Callable[[Floats], object], row: Floats) -> bool:
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.03)
        peer(row[None])
        signal.setitimer(signal.ITIMER_REAL, 0)
    except KeyboardInterrupt:
        return False
    return True


def main() -> None:
    variables, styles = load_profile("published").variables, published_rule_base().styles
    inputs = np.random.default_rng(0).uniform(0, [100, 10, 10, 16], (10_000_000, 4))
    ours = 1e6 / seconds(lambda: infer(inputs[:1_000_000], variables, styles))

    ex_fuzzy = ex_fuzzy_system(variables, styles)
    safe = np.array([row for row in inputs[:2000] if returns(ex_fuzzy, row)])
    print(f"ex-fuzzy returns for {len(safe) / 2000:.0%} of inputs, and is timed on those")
    show("Inference", ours, "windows/s", "ex-fuzzy", len(safe) / seconds(lambda: ex_fuzzy(safe)))
    for method in ("CoSet", "Centroid"):
        peer = pyit2fls_system(variables, styles, method)
        rate = 30 / seconds(lambda peer=peer: [peer(row) for row in inputs[:30]], 1)
        show("Inference", ours, "windows/s", f"PyIT2FLS ({method})", rate)

    tracemalloc.start()
    result = infer(inputs, variables, styles)
    result_bytes = sum(array.nbytes for array in vars(result).values())
    show(
        "Ten million windows, memory beyond the result",
        (tracemalloc.get_traced_memory()[1] - result_bytes) / 2**20,
        "MiB",
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
