"""The licences of everything that a bundle holds. A GPL or AGPL package stops the build."""

import os
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_STRONG_COPYLEFT = re.compile(r"\bA?GPL|GNU (Affero )?General Public", re.IGNORECASE)
_EXEMPT = {"pyinstaller", "pyinstaller-hooks-contrib"}
"""Their start-up code is under the Apache licence, or the GPL's exception for programs built with them."""
_HERE = Path(__file__).parent


def licence_name(package: Distribution) -> str:
    data = package.metadata
    classified = [c.split(" :: ")[-1] for c in data.get_all("Classifier", []) if c.startswith("License ::")]
    stated = (data.get("License") or "see below").splitlines()[0]
    return data.get("License-Expression") or " OR ".join(classified) or stated


def is_strong_copyleft(licence: str) -> bool:
    """Whether every licence on offer is the GPL or the AGPL."""
    return all(_STRONG_COPYLEFT.search(choice) for choice in licence.split(" OR "))


def packages_of(sources: Iterable[str]) -> list[Distribution]:
    """The installed packages that these files come from."""
    wanted = {os.path.normcase(source) for source in sources}
    found = [
        package
        for package in distributions()
        if any(os.path.normcase(str(file.locate())) in wanted for file in package.files or ())
    ]
    return sorted(found, key=lambda package: package.name.lower())


def debian_packages(library_names: Iterable[str]) -> list[str]:
    """The installed Debian packages that hold these system libraries."""
    patterns = [f"*-linux-gnu/{name}" for name in library_names]
    if not patterns:
        return []
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    return sorted({line.split(":")[0] for line in owners.splitlines()})


def write_notices(
    path: Path,
    packages: list[Distribution],
    system_libraries: Iterable[str],
    inside_wheels: Iterable[str] = (),
) -> Path:
    for package in packages:
        if is_strong_copyleft(licence_name(package)) and package.name not in _EXEMPT:
            raise SystemExit(f"{package.name} is under {licence_name(package)}, and must not be bundled.")
    sections = {f"Python {sys.version.split()[0]}": [_python_licence()]}
    sections |= {f"{p.name} {p.version} ({licence_name(p)})": list(_licence_files(p)) for p in packages}
    sections |= {
        name: [Path("/usr/share/doc", name, "copyright")] for name in debian_packages(system_libraries)
    }
    sections["GNU Lesser General Public License, version 2.1"] = [_HERE / "licences" / "lgpl-2.1.txt"]
    sections["GNU Lesser General Public License, version 3"] = [_HERE / "licences" / "lgpl-3.0.txt"]
    parts = [_text(_HERE / "licences" / "preface.txt"), "\n".join(f"  {title}" for title in sections)]
    parts += ["Shared libraries inside those packages:", "\n".join(f"  {name}" for name in inside_wheels)]
    for title, files in sections.items():
        parts += [f"{'=' * 78}\n{title}\n{'=' * 78}", *dict.fromkeys(map(_text, files))]
    path.write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    return path


def _licence_files(package: Distribution) -> Iterator[Path]:
    for file in package.files or ():
        is_metadata = file.parts[0].endswith(".dist-info")
        if is_metadata and _LICENCE_FILE.search(file.as_posix()):
            yield Path(str(file.locate()))


def _python_licence() -> Path:
    return Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"), "LICENSE.txt")


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace").strip()
