"""One folder with two programs: `roadjury` for the console, and on Windows `roadjury-window` without one."""

import shutil
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_dynamic_libs, collect_submodules

HERE, WORK = Path(CONF["specpath"]), Path(CONF["workpath"])
ROOT = HERE.parent
sys.path.insert(0, str(HERE))

from icons import write_ico
from native_libraries import projects_inside_wheels
from notices import packages_of, write_notices
from trimming import EXCLUDED_MODULES, is_system_library, trimmed

ON_WINDOWS = sys.platform == "win32"
# By name, whether each has a console. A macOS app with one would get no window in the Dock.
PROGRAMS = {"roadjury": sys.platform != "darwin"} | ({"roadjury-window": False} if ON_WINDOWS else {})
# PyInstaller does not follow `__path__`, so it gets a copy that is laid out as the wheel is.
SOURCE = WORK / "source"
shutil.copytree(ROOT / "roadjury", SOURCE / "roadjury")
for folder in ("cli", "docs", "engine", "gui", "resources", "sessions"):
    shutil.copytree(ROOT / folder, SOURCE / "roadjury" / folder)
shutil.copy(ROOT / "main.py", SOURCE)
OWN_FILES = [
    path.relative_to(SOURCE)
    for path in (SOURCE / "roadjury").rglob("*")
    if path.is_file() and path.suffix != ".pyc"
]

analysis = Analysis(
    [str(SOURCE / "main.py")],
    pathex=[str(SOURCE)],
    # Pages and commands are imported by name, and so are some libraries' readers and message types.
    hiddenimports=[
        *(
            ".".join(path.with_suffix("").parts).removesuffix(".__init__")
            for path in OWN_FILES
            if path.suffix == ".py"
        ),
        "canmatrix.formats.dbc",
        *collect_submodules("can.io"),
        *collect_submodules("chardet"),
        *collect_submodules("rosbags"),
    ],
    # Its own hook misses the library in the Linux wheel.
    binaries=collect_dynamic_libs("pymediainfo", search_patterns=["*.so.*"]),
    datas=[(str(SOURCE / path), str(path.parent)) for path in OWN_FILES if path.suffix != ".py"],
    runtime_hooks=[str(HERE / "windows" / "under_wine.py")] if ON_WINDOWS else [],
    excludes=EXCLUDED_MODULES,
    # Loose modules serve both programs, compress better, and can be replaced, as the LGPL asks.
    noarchive=True,
)
contents = trimmed(analysis.binaries + analysis.datas)

icon = str(write_ico(WORK / "roadjury.ico")) if ON_WINDOWS else None
loader = PYZ(analysis.pure)
programs = [
    EXE(
        loader,
        analysis.scripts,
        # Else output that is sent to a file on Windows cannot hold every name.
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon,
        upx=False,
        contents_directory="roadjury-files",
    )
    for name, console in PROGRAMS.items()
]
collected = COLLECT(*programs, contents, name="RoadJury", upx=False)
folder = Path(collected.name)

# Loose modules are listed by their compiled copies; the graph knows where they came from.
sources = [node.filename for node in analysis.graph.iter_graph() if node.filename]
sources += [source for _, source, _ in contents]
system_libraries = [name for name, source, _ in contents if is_system_library(source)]
inside_wheels = projects_inside_wheels(name for name, _, _ in contents)
write_notices(folder / "THIRD-PARTY-NOTICES.txt", packages_of(sources), system_libraries, inside_wheels)
shutil.copy(ROOT / "LICENSE", folder / "LICENSE.txt")

if sys.platform == "darwin":
    notices = [(name, str(folder / name), "DATA") for name in ("THIRD-PARTY-NOTICES.txt", "LICENSE.txt")]
    BUNDLE(collected, notices, name="RoadJury.app", bundle_identifier="org.roadjury.RoadJury")
