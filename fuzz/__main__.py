"""Fuzzes one parser under caps on memory and time. Anything but a result or an InputError is a fault."""

import argparse
import faulthandler
import itertools
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

from fuzz.mutations import mutate
from fuzz.targets import TARGETS, Target
from roadjury.engine.errors import InputError

MEMORY_BYTES = 2 * 2**30
CASE_CPU_S = 5


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, default=Path("build/fuzz"), help="where faulty inputs are kept")
    given = parser.parse_args()
    given.keep.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        target = TARGETS[given.target](Path(folder))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        signal.signal(signal.SIGPROF, _out_of_time)
        faulthandler.enable()
        warnings.simplefilter("error", RuntimeWarning)
        started = time.monotonic()
        # After a crash of the whole process, the input that caused it is still there.
        outcomes = _run(
            target, given.keep / given.target, random.Random(given.seed), started + 60 * given.minutes
        )
    read, refused = outcomes.pop("read", 0), outcomes.pop("refused", 0)
    print(
        f"{given.target}: {time.monotonic() - started:.0f} s ({time.process_time():.0f} s of CPU), "
        f"{read:,} read, {refused:,} refused, {outcomes.total():,} faults at {len(outcomes)} places"
    )
    return bool(outcomes)


def _run(target: Target, stem: Path, rng: random.Random, until: float) -> Counter[str]:
    outcomes: Counter[str] = Counter()
    path = stem.with_suffix(target.suffix)
    for case in itertools.count():
        if time.monotonic() > until:
            break
        path.write_bytes(mutate(rng.choice(target.seeds), rng))
        signal.setitimer(signal.ITIMER_PROF, CASE_CPU_S)
        try:
            target.read(path)
            outcome = "read"
        except InputError:
            outcome = "refused"
        except KeyboardInterrupt:
            break
        except BaseException as error:  # a panic in a Rust library is no Exception
            frames = [
                f for f in traceback.extract_tb(error.__traceback__) if "site-packages" not in f.filename
            ]
            outcome = f"{type(error).__name__} at {frames[-1].filename}:{frames[-1].lineno}"
            if outcome not in outcomes:
                print(
                    f"{path.replace(path.with_stem(f'{stem.name}-{case}'))}: {outcome}: {error!s:.150}",
                    flush=True,
                )
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        outcomes[outcome] += 1
    path.unlink(missing_ok=True)
    return outcomes


def _out_of_time(*_: object) -> None:
    raise RuntimeError(f"more than {CASE_CPU_S} s for one small file")


if __name__ == "__main__":
    sys.exit(main())
