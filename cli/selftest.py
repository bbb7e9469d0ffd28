"""`roadjury selftest`: checks an installation."""

import os
import platform
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from roadjury.resources import __version__


@click.command()
@click.option("--no-window", is_flag=True, help="Leave out the window, on a computer without a screen.")
@click.pass_obj
def command(try_window: Callable[[Path], str], no_window: bool) -> None:
    """Check this installation on simulated data. Your studies and settings are not touched."""
    # The command line knows nothing of Qt, so main.py hands over the window's step.
    from roadjury.sessions.selftest import SelfTest

    click.echo(f"RoadJury {__version__} on {platform.platform()}")
    with _scratch_home() as folder:
        test = SelfTest(folder)
        passed = [_run(name, step) for name, step in test.steps().items()]
        test.study.close()
        if not no_window:
            passed.append(_run("window", lambda: try_window(test.study.path)))
    click.echo(f"{sum(passed)} passed, {passed.count(False)} failed")
    if not all(passed):
        raise click.exceptions.Exit(1)


def _run(name: str, step: Callable[[], str]) -> bool:
    started = time.perf_counter()
    try:
        passed, finding = True, step()
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        passed = False
        finding = f"{type(error).__name__}: {error} ({Path(place.filename).name}, line {place.lineno})"
    click.echo(f"{'ok' if passed else 'FAILED':6} {name:8} {time.perf_counter() - started:5.1f} s  {finding}")
    return passed


@contextmanager
def _scratch_home() -> Iterator[Path]:
    """Its name has a space and an accent, as users' folders do."""
    own_home = os.environ.get("ROADJURY_HOME", "")
    with tempfile.TemporaryDirectory(prefix="RoadJury sélf-test ", ignore_cleanup_errors=True) as folder:
        os.environ["ROADJURY_HOME"] = folder
        try:
            yield Path(folder)
        finally:
            os.environ["ROADJURY_HOME"] = own_home
