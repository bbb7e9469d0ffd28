"""Checks of the built installers. They need a screen and the results in dist/: see targets.mk."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from roadjury.resources import __version__

_DIST = Path(__file__).parents[2] / "dist"
_PATIENCE_S = 900


class Pc:
    """Runs programs away from the checkout, for a new user."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.home = folder, folder / "home"
        self.home.mkdir()
        self.environment = {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY")}
        self.environment |= {"HOME": str(self.home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}

    def run(self, *words: str | Path, status: int = 0) -> str:
        with self.started(*words) as process:
            output = process.communicate(timeout=_PATIENCE_S)[0]
        assert process.returncode == status, output
        return output

    @contextmanager
    def started(self, *words: str | Path) -> Iterator[subprocess.Popen[str]]:
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(words, cwd=self.folder, env=self.environment, text=True, **streams) as process:
            try:
                yield process
            finally:
                process.terminate()

    def windows(self, title: str = "") -> set[str]:
        search = ["xdotool", "search", "--onlyvisible", "--name", f"{title}.*RoadJury$"]
        return set(subprocess.run(search, capture_output=True, text=True).stdout.split())

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def pass_selftest(self, *program: str | Path) -> str:
        """The windows are counted from outside, where those of a runaway worker would show too."""
        seen: set[str] = set()
        deadline = time.monotonic() + _PATIENCE_S
        with self.started(*program, "selftest") as process:
            while process.poll() is None and time.monotonic() < deadline:
                seen |= self.windows()
                time.sleep(0.3)
            output = process.communicate(timeout=10)[0]
        print(output)
        assert process.returncode == 0
        assert len(seen) == 1
        return output


@pytest.fixture(scope="module")
def pc(tmp_path_factory: pytest.TempPathFactory) -> Pc:
    return Pc(tmp_path_factory.mktemp("lab"))


@pytest.fixture(scope="session")
def built() -> Callable[[str], Path]:
    """The one file of this version in dist/ with the given ending."""

    def find(ending: str) -> Path:
        [path] = _DIST.glob(f"*{__version__}*{ending}")
        return path

    return find
