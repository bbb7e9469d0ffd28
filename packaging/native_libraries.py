"""The shared libraries that come inside wheels, each with its project and licence."""

import re
from collections.abc import Iterable
from pathlib import PurePath

_GCC_RUNTIME = "GPL-3.0-or-later WITH GCC-exception-3.1"
_PROJECTS = {
    r"arrow|parquet": "Apache Arrow (Apache-2.0)",
    r"avcodec|avformat|avutil|swresample|swscale": "FFmpeg (LGPL-2.1-or-later)",
    r"bz2|bzip2": "bzip2 (bzip2-1.0.6)",
    r"expat": "Expat (MIT)",
    r"geos": "GEOS (LGPL-2.1-only)",
    r"gfortran|gomp|gcc_s": f"GCC's runtime libraries ({_GCC_RUNTIME})",
    r"icu": "ICU (Unicode-DFS-2016)",
    r"jpeg": "libjpeg-turbo (IJG AND BSD-3-Clause)",
    r"lz4": "LZ4 (BSD-2-Clause)",
    r"lzma": "XZ Utils (0BSD)",
    r"mediainfo|zen": "MediaInfoLib (BSD-2-Clause) with ZenLib (Zlib)",
    r"msvcp|vcruntime|vcomp|concrt|vcamp|vccorlib": "Microsoft's Visual C++ runtime (redistributable)",
    r"openjp2": "OpenJPEG (BSD-2-Clause)",
    r"qt|pyside6|shiboken6": "Qt and Qt for Python (LGPL-3.0-only)",
    r"quadmath": "libquadmath (LGPL-2.1-or-later)",
    r"scipy_openblas": "OpenBLAS with LAPACK (BSD-3-Clause)",
    r"tiff": "LibTIFF (libtiff)",
    r"xau|xcb": "X.Org's client libraries (MIT)",
    r"z\b|zlib": "zlib (Zlib)",
    r"zstd": "Zstandard (BSD-3-Clause)",
}
_SHARED_LIBRARY = re.compile(r"(lib.*\.so(\.\d+)*|.*\.dll|.*\.dylib)")


def projects_inside_wheels(bundled_names: Iterable[str]) -> list[str]:
    """The projects of the shared libraries in packages' folders. An unknown library stops the build."""
    projects, unknown = set(), []
    for path in map(PurePath, bundled_names):
        name = path.name.lower()
        if len(path.parts) > 1 and _SHARED_LIBRARY.fullmatch(name) and ".cpython-" not in name:
            stem = "qt" if "plugins" in path.parts else name.removeprefix("lib")
            found = [project for pattern, project in _PROJECTS.items() if re.match(pattern, stem)]
            projects.update(found)
            unknown += [] if found else [str(path)]
    if unknown:
        raise SystemExit(f"Check the licence of {', '.join(unknown)}, and add it to native_libraries.py.")
    return sorted(projects, key=str.lower)
