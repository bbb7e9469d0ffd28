"""The self-test's step for maps. It exercises pyosmium, Shapely and SQLite's R-tree."""

from pathlib import Path

from roadjury.engine.roads.index import open_map
from roadjury.engine.roads.located import locate
from roadjury.engine.roads.simulated_town import simulate_rounds, write_town

_ERROR_M, _LEAST_MATCHED = 4.0, 0.95


def match_simulated_drive(folder: Path) -> str:
    """Says what was done, or raises `AssertionError`."""
    write_town(town := folder / "Simulated town.osm")
    road_map = open_map(town, folder)
    matched, limited = locate(
        next(simulate_rounds(road_map)).drive.track(error_m=_ERROR_M), road_map
    ).coverage()
    if matched < _LEAST_MATCHED or not limited:
        raise AssertionError(f"only {matched:.0%} of the drive was matched, and {limited:.0%} has a limit")
    return f"a simulated map indexed, and {matched:.0%} of a drive matched to it"
