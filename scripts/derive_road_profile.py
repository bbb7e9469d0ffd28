"""Writes the built-in `road` profile, and derives the everyday driving that trips are ranked against.

    python -m scripts.derive_road_profile DATA

DATA is the folder of public logs that docs/accuracy.md lists.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from roadjury import resources
from roadjury.engine.fuzzy.rules import INPUT_TERMS, INPUTS
from roadjury.engine.fuzzy.sets import Term, Variable
from roadjury.engine.pipeline import Measured, MeasureSettings, measure_windows
from roadjury.engine.style.everyday import Everyday
from roadjury.engine.style.fitting import fit_everyday
from roadjury.engine.style.profile import EVERYDAY_FILE, Profile
from roadjury.engine.style.profile_file import readable_json
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.trip import Trip

SINGLE_DRIVES = (
    "trips/canedge/00000002-60FE415D.decoded.mf4",
    "trips/dresden/2014-03-26-000-Data.csv",
    "trips/gpx/around-visnjan-with-car.gpx",
    "trips/gpx/D2SB4206.gpx",
    "trips/ikhyd/trip2_with_obd.csv",
    "trips/nmea/2025_05_01__145019_gps_file.txt",
    "trips/phyphox",
    "trips/sensor-logger",
    "trips/torque/trackLog.csv",
    "trips/twizy/T3_06_07_2021.csv",
    *(f"workload/participant_{number}.csv" for number in (1, 2, 5, 8, 9, 10)),
)
_SCALES = (
    ("% of reference speed", ((30, 45), (60, 80), (103, 112), (117, 130)), 160),
    ("m/s²", ((0.1, 1.8), (2.3, 3.8)), 5),
    ("m/s²", ((0.1, 2.0), (2.5, 4.0)), 8),
    ("m/s²", ((1.8, 3.0), (3.5, 5.5)), 8),
)
"""Each input's unit, the stretches over which one term hands over to the next, and its top."""
_FOOTPRINT = 0.15
"""The share of a handover that lies between a term's upper and lower edges."""
_SPEEDS_KMH = (10.0, 30.0, 50.0, 65.0, 80.0, 100.0)
_SIZES_MS2 = (0.0, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0, 1.4, 1.8, 2.4, 3.0, 4.0, 6.0)


def road_profile() -> Profile:
    variables = []
    for name, words, (unit, handovers, top) in zip(INPUTS, INPUT_TERMS, _SCALES, strict=True):
        terms = []
        for word, (a, b), (c, d) in zip(words, [(0, 0), *handovers], [*handovers, (top, top)], strict=True):
            inner_a, inner_d = round(a + _FOOTPRINT * (b - a), 2), round(d - _FOOTPRINT * (d - c), 2)
            terms.append(Term(word, (a, b, c, d), (inner_a, b, c, inner_d)))
        variables.append(Variable(name, unit, tuple(terms)))
    return Profile("road", tuple(variables), uses_peaks=True)


def everyday_trips(data: Path) -> list[Trip]:
    logs = [*sorted(data.glob("roads/everyday/*")), *(data / log for log in SINGLE_DRIVES)]
    return [trip for log in logs for trip in load_trips(log)]


def derive(trips: Sequence[Measured]) -> Everyday:
    """Fitted twice: the first fit stands in for the prior that calibration takes from the built-in one."""
    motionless = (tuple(np.eye(len(_SIZES_MS2))[0] / 2),) * len(_SPEEDS_KMH)
    everyday = Everyday(_SPEEDS_KMH, _SIZES_MS2, *[motionless] * 3, spread=1.0)
    for _ in range(2):
        everyday = fit_everyday(
            [trip.windows.trace for trip in trips], [trip.driver for trip in trips], everyday
        )
    return everyday


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    measured = [measure_windows(trip, MeasureSettings()) for trip in everyday_trips(parser.parse_args().data)]
    (resources.FOLDER / "road_profile.json").write_text(road_profile().to_json(), encoding="utf-8")
    EVERYDAY_FILE.write_text(readable_json(derive(measured)), encoding="utf-8")
