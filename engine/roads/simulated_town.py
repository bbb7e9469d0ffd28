"""The demo's map, a made-up town in the middle of the Atlantic, and simulated delivery rounds on it."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from roadjury.engine.roads.index import RoadMap
from roadjury.engine.roads.osm_xml import Road, write_osm
from roadjury.engine.roads.plane import Plane
from roadjury.engine.roads.simulated_drives import DriveSimulator, MapDrive, Stop

PLANE = Plane(-35.0, 40.0)
_COLUMNS, _ROWS, _MAIN_COLUMN, _MAIN_ROW = 9, 7, 5, 3
_STREETS = ("Alder", "Birch", "Cedar", "High", "Elm", "Fir", "Hazel")
_LANES = ("Abbey", "Baker", "Chapel", "Dyer", "Fuller", "Station", "Glover", "Mill", "Potter")
_DEPOT_M = -330 + 330j
DEPOT_ZONE_DEG = PLANE.degrees(_DEPOT_M + np.array([-70 - 90j, 230 - 90j, 230 + 110j, -70 + 110j]))
_NORTH_JUNCTION_M, _EAST_JUNCTION_M = 1050 + 1750j, 3050 + 900j
_EMERGENCY_MS2, _GENTLE_MS2 = 6.0, 1.3


class Round(NamedTuple):
    name: str
    driver: int
    drive: MapDrive


def write_town(path: Path) -> None:
    write_osm(path, [*_town_roads(), *_country_roads()], PLANE)


def simulate_rounds(town: RoadMap) -> Iterator[Round]:
    """Three rounds for each of three drivers. All of them brake hard at one blind junction on most passages,
    and the third driver also speeds."""
    simulator = DriveSimulator(town)
    blind_m = _corner_m(2, _MAIN_ROW)
    tours_m = (
        [_corner_m(_MAIN_COLUMN, _MAIN_ROW), _NORTH_JUNCTION_M, _EAST_JUNCTION_M, _corner_m(8, _MAIN_ROW)],
        [_corner_m(7, _MAIN_ROW), _corner_m(7, 6), _corner_m(3, 5), _corner_m(3, 0), _corner_m(1, 1)],
        [_corner_m(8, _MAIN_ROW), _EAST_JUNCTION_M, _NORTH_JUNCTION_M, _corner_m(_MAIN_COLUMN, 1)],
    )
    for driver, (haste, force) in enumerate([(0.95, 1.0), (0.9, 0.8), (1.3, 1.7)], start=1):
        for number, tour_m in enumerate(tours_m, start=1):
            route = simulator.route_through(PLANE.degrees(np.array([_DEPOT_M, *tour_m, _DEPOT_M])))
            blind_at_m = simulator.distance_to_m(route, PLANE.degrees(np.array(blind_m))) - 8
            stops = [Stop(blind_at_m, _GENTLE_MS2 if driver == number != 3 else _EMERGENCY_MS2, 3.0)]
            drive = simulator.drive(route, haste=haste, force=force, stops=stops)
            yield Round(f"round {number} of driver {driver}", driver, drive)


def _corner_m(column: int, row: int) -> complex:
    """The grid is bent a little, as a town that has grown."""
    return complex(column * 170 + 28 * np.sin(row * 0.9), row * 130 + 34 * np.sin(column * 0.6))


def _town_roads() -> Iterator[Road]:
    def tags(name: str, is_main: bool, is_posted: bool) -> dict[str, str]:
        if is_main:
            return {"highway": "secondary", "name": name, "maxspeed": "50"}
        return {"highway": "residential", "name": name, **({"maxspeed": "30"} if is_posted else {})}

    for row, name in enumerate(_STREETS):
        points_m = [_corner_m(column, row) for column in range(row % 3 == 2, _COLUMNS - (row % 4 == 0))]
        yield points_m, tags(f"{name} Street", row == _MAIN_ROW, row > 0)
    for column, name in enumerate(_LANES):
        points_m = [_corner_m(column, row) for row in range(column % 4 == 0, _ROWS - (column % 4 == 2))]
        yield points_m, tags(f"{name} Road", column == _MAIN_COLUMN, column < 8)
    yield _curve(_DEPOT_M, -150 + 350j, _corner_m(0, _MAIN_ROW)), {"highway": "service", "name": "Depot"}


def _country_roads() -> Iterator[Road]:
    north_m, east_m = _corner_m(_MAIN_COLUMN, _ROWS - 1), _corner_m(_COLUMNS - 1, _MAIN_ROW)
    country = {"highway": "primary", "maxspeed": "80"}
    yield _curve(north_m, 800 + 1150j, 1020 + 1450j, _NORTH_JUNCTION_M), {**country, "name": "Hill Road"}
    yield _curve(east_m, 1900 + 300j, 2500 + 560j, _EAST_JUNCTION_M), {**country, "name": "Coast Road"}
    bypass_m = _curve(-300 + 1650j, _NORTH_JUNCTION_M, 2200 + 1550j, _EAST_JUNCTION_M, 3450 + 100j)
    yield bypass_m, {"highway": "trunk", "name": "Bypass", "maxspeed": "100"}
    for start_m, end_m in pairwise([1020 + 1450j, 1750 + 1100j, 1900 + 300j]):
        yield _curve(start_m, (start_m + end_m) / 2 + 70 + 40j, end_m), {"highway": "track"}


def _curve(*through_m: complex) -> list[complex]:
    from scipy.interpolate import CubicSpline

    count, points_per_leg = len(through_m), 20
    spline = CubicSpline(np.arange(count), through_m, bc_type="natural")
    return spline(np.arange((count - 1) * points_per_leg + 1) / points_per_leg).tolist()
