import shutil
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv

CHECKOUT = Path(__file__).parents[2]


def uv(*words):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *words], check=True)


@pytest.fixture(scope="module")
def commands(pc, built):
    """The wheel, which was built from the source archive, in an environment of its own."""
    uv("venv", "--python", sys.executable, environment := pc.folder / "environment")
    pins = CHECKOUT / "requirements" / "dev.txt"
    uv("pip", "install", "--python", environment, "--constraint", pins, f"{built('.whl')}[cluster]")
    for name in ("main", "cli", "engine"):
        (pc.folder / f"{name}.py").write_text("raise SystemExit('a script of the user was imported')")
    return environment / "bin"


def test_the_wheel_adds_one_top_level_name(built):
    names = {name.split("/")[0] for name in zipfile.ZipFile(built(".whl")).namelist()}
    assert {name for name in names if not name.endswith(".dist-info")} == {"roadjury"}


def test_it_passes_the_selftest_from_any_folder(pc, commands):
    assert "(xcb)" in pc.pass_selftest(commands / "roadjury")


def test_it_runs_the_examples_of_the_python_api(pc, commands):
    examples = shutil.copy(CHECKOUT / "tests" / "api" / "examples.py", pc.folder)
    assert "Ran " in pc.run(commands / "python", examples)


def test_the_window_has_its_own_command(pc, commands):
    with pc.started(commands / "roadjury-window"):
        pc.wait_until(pc.windows)
        assert len(pc.windows()) == 1


def test_a_git_url_installs_the_same_files(pc, built):
    target = pc.folder / "from git"
    uv(
        "pip",
        "install",
        "--python",
        sys.executable,
        "--no-deps",
        "--target",
        target,
        f"git+{CHECKOUT.as_uri()}",
    )
    installed = {
        path.relative_to(target).as_posix() for path in target.glob("roadjury/**/*") if path.is_file()
    }
    assert installed == {n for n in zipfile.ZipFile(built(".whl")).namelist() if n.startswith("roadjury/")}


def test_plain_dask_workers_give_the_same_windows(pc, commands):
    write_plain_csv(simulate_drive(1, 120), log := pc.folder / "drive.csv")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    dask, local, address = commands / "dask", ("--host", "127.0.0.1", "--no-dashboard"), f"127.0.0.1:{port}"
    ready = pc.folder / "scheduler.json"
    scheduler = ("--port", port, "--dashboard-address", "127.0.0.1:0", "--scheduler-file", ready)
    with pc.started(dask, "scheduler", *local, *scheduler), pc.started(dask, "worker", address, *local):
        pc.wait_until(ready.exists)
        pc.run(commands / "roadjury", "analyse", log, "--scheduler", address, "--out", "there")
    pc.run(commands / "roadjury", "analyse", log, "--out", "here")
    assert (pc.folder / "there/windows.csv").read_text() == (pc.folder / "here/windows.csv").read_text()
