from importlib.metadata import distribution
from pathlib import Path
from runpy import run_path

import click
import pytest

notices = run_path(Path(__file__).parents[2] / "packaging" / "notices.py")


@pytest.mark.parametrize("name", ["krippendorff", "ex-fuzzy"])
def test_a_gpl_or_agpl_package_stops_the_build(name, tmp_path):
    with pytest.raises(SystemExit, match="must not be bundled"):
        notices["write_notices"](tmp_path / "notices.txt", [distribution(name)], [])


def test_lgpl_packages_are_listed_with_the_licences_text(tmp_path):
    packages = [distribution("asammdf"), distribution("pyside6-essentials")]
    text = notices["write_notices"](tmp_path / "notices.txt", packages, []).read_text("utf-8")
    assert all(part in text for part in ("PySide6", "asammdf", "GNU LESSER", "Python Software Foundation"))


def test_a_file_is_traced_to_its_package():
    assert [package.name for package in notices["packages_of"]([click.__file__])] == ["click"]


def test_libraries_inside_wheels_are_named_and_an_unknown_one_stops_the_build():
    projects = run_path(Path(__file__).parents[2] / "packaging" / "native_libraries.py")[
        "projects_inside_wheels"
    ]
    names = ["shapely.libs/libgeos_c-ac38.so.1.20", "PySide6/avcodec-61.dll", "numpy/_core/x.cpython-311.so"]
    assert projects(names) == ["FFmpeg (LGPL-2.1-or-later)", "GEOS (LGPL-2.1-only)"]
    with pytest.raises(SystemExit, match="libx264"):
        projects([*names, "av.libs/libx264-1.so.164"])
