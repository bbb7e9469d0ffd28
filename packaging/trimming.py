"""What the bundle leaves out. `roadjury selftest` shows whether the rest still suffices."""

import re
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports

Entry = tuple[str, str, str]
"""PyInstaller's name in the bundle, source path and kind."""

EXCLUDED_MODULES = [
    # These link to GPL libraries.
    *("readline", "dbm"),
    # Tools for developers, which libraries import in functions that we never call.
    *("tkinter", "curses", "lib2to3", "pydoc_data", "setuptools", "distutils", "pytest"),
    # The network. QtNetwork stays, since QtMultimedia imports it.
    "PySide6.QtDBus",
    *(f"pyarrow._{name}" for name in ("azurefs", "flight", "gcsfs", "hdfs", "s3fs")),
    # Formats and tools that RoadJury does not offer.
    *(f"pyarrow.{name}" for name in ("tests", "flight", "substrait", "orc", "parquet.encryption")),
    *(f"pyarrow._{name}" for name in ("orc", "substrait", "pyarrow_cpp_tests", "parquet_encryption")),
    *("asammdf.gui", "pyqtgraph.examples", "pyqtgraph.opengl", "skfuzzy.control", "sklearn.datasets"),
    *(f"PIL._{name}" for name in ("avif", "imagingcms", "imagingft", "imagingtk", "webp")),
]

_QT_PLUGINS = (
    "qwindows|qxcb|qcocoa|qoffscreen|qsvg|qsvgicon|qxdgdesktopportal|cupsprintersupport|ffmpegmediaplugin"
    "|composeplatforminputcontextplugin|ibusplatforminputcontextplugin"
)
_UNUSED_FILES = re.compile(
    rf"""
      PySide6/(Qt/)?plugins/(?!\w+/(lib)?({_QT_PLUGINS})\.).*
    | PySide6/(Qt/)?translations/.*
    | PySide6/opengl32sw\.dll
    | pyarrow/(include|includes|src|tests)/.*
    | sklearn/datasets/.*
    | reportlab/fonts/(?!Vera|bitstream).*  # One of the others is under the GPL.
    | .*\.(pyi|pyx|pxd|pxi|tp|c|cpp|h|lib|a|pdb)
    | (api-ms-win-.*|ucrtbase)\.dll  # Part of Windows since version 10.
    """,
    re.VERBOSE,
)
# Python's own needs, whose versions differ between distributions, and the parts of X11 that desktops
# often lack. Other system libraries come from the PC: older copies would clash with its drivers and fonts.
_CARRIED_SYSTEM_LIBRARIES = re.compile(
    r"lib(python3|bz2|crypto|ffi|lzma|sqlite3|ssl|xkbcommon|xcb-(cursor|icccm|image|keysyms|render-util|util))\b"
)
_LINK = "SYMLINK"


def trimmed(entries: list[Entry]) -> list[Entry]:
    """Without unused files, the libraries that only those needed, and links that then lead nowhere."""
    wanted = [entry for entry in entries if not _is_unused(entry)]
    needed = _needed_libraries(wanted)
    kept = [entry for entry in wanted if not _is_library(entry) or _file_name(entry[0]) in needed]
    files = {_file_name(name) for name, _, kind in kept if kind != _LINK}
    return [entry for entry in kept if entry[2] != _LINK or _file_name(entry[1]) in files]


def is_system_library(source: str) -> bool:
    return source.startswith(("/lib", "/usr/lib")) and "python" not in source


def _is_unused(entry: Entry) -> bool:
    name, source, _ = entry
    if is_system_library(source):
        return not _CARRIED_SYSTEM_LIBRARIES.match(name)
    return bool(_UNUSED_FILES.fullmatch(Path(name).as_posix()))


def _is_library(entry: Entry) -> bool:
    """One that is loaded only because another file links to it."""
    name = Path(entry[0]).as_posix()
    return entry[2] != _LINK and bool(
        re.fullmatch(
            r"(PySide6|pyarrow|pyarrow\.libs|pillow\.libs)/(Qt/lib/)?[^/]+(\.dll|\.so(\.\d+)*)", name
        )
        and not re.search(r"\.(abi3|cpython-[\w-]+)\.so$", name)
    )


def _needed_libraries(entries: list[Entry]) -> set[str]:
    libraries = {_file_name(entry[0]): entry[1] for entry in entries if _is_library(entry)}
    packages = ("PySide6", "pyarrow", "PIL")
    waiting = [
        entry[1]
        for entry in entries
        if entry[2] in ("BINARY", "EXTENSION") and entry[0].startswith(packages) and not _is_library(entry)
    ]
    needed: set[str] = set()
    while waiting:
        for name in {_file_name(name) for name, _ in get_imports(waiting.pop())} & libraries.keys() - needed:
            needed.add(name)
            waiting.append(libraries[name])
    return needed


def _file_name(path: str) -> str:
    return Path(path).name.lower()
