"""RoadJury: opens the window, or hands a subcommand to the command line."""

import atexit
import gc
import os
import sys
from pathlib import Path

from roadjury.cli import COMMANDS


def main() -> None:
    # A Windows program without a console has no standard streams.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()
    # Our matrices are small and our work is spread over processes, so BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Until it has seen a block this large freed, glibc returns memory to the system after every array.
    # That costs a ten-hour log with an accelerometer a quarter more time.
    bytes(31 * 2**20)
    words = sys.argv[1:]
    # A bare word that names no file is a mistyped command, and deserves the usage message.
    if words and (words[0] in COMMANDS or not (Path(words[0]).exists() or Path(words[0]).suffix)):
        from roadjury.cli.app import app

        # Searching every library's objects for cycles on the way out takes a tenth of a second.
        atexit.register(gc.freeze)
        app(prog_name="roadjury", obj=_try_window)
    else:
        from roadjury.gui.app import run

        sys.exit(run([Path(word) for word in words]))


def _try_window(study: Path) -> str:
    """For `roadjury selftest`, since the command line may not import Qt itself."""
    from roadjury.gui.selftest import try_window

    return try_window(study)


if __name__ == "__main__":
    main()
