"""What the publishers of some layouts document but do not write into their files.

Every special case for a named logger or data set is here.
"""

import re

from roadjury.engine.io.table import Table, name_key

# A layout is known by all of its marker columns. Physical evidence still overrules these units.
_UNITS: dict[tuple[str, ...], dict[str, str]] = {
    # hciLab Driving Dataset
    ("Speed_GPS", "Rating_Videorating"): {"Speed_GPS": "m/s"},
    ("Speed_GPS", "Time_Biotrace"): {"Speed_GPS": "m/s"},
    # Argoverse
    ("TRACK_ID", "OBJECT_TYPE", "CITY_NAME"): {"X": "m", "Y": "m"},
    # NGSIM
    ("v_Vel", "Local_X", "Local_Y"): {
        "v_Vel": "ft/s",
        "v_Acc": "ft/s2",
        **dict.fromkeys(("Local_X", "Local_Y", "Global_X", "Global_Y"), "ft"),
    },
    # Sensor Logger
    ("seconds_elapsed", "speed", "bearingAccuracy"): {"speed": "m/s"},
    # OpenACC
    ("Speed1", "IVS1"): {f"Speed{car}": "m/s" for car in range(1, 20)},
    # OpenXC
    ("vehicle_speed", "accelerator_pedal_position", "torque_at_transmission"): {"vehicle_speed": "km/h"},
    # OwnTracks, with the names below
    ("_type", "timestamp (s)", "vel"): {"vel": "km/h"},
    # Android GnssLogger before version 3
    ("Provider", "Speed", "(UTC)TimeInMs"): {"Speed": "m/s"},
}
_SENSOR_LOGGER_AXES = {"accel": "m/s2", "gravity": "m/s2", "gyro": "rad/s"}
_J1939_SPEED = re.compile(r"(wheelbased|navigationbased|tachograph)vehiclespeed$")
"""SAE J1939 gives these in km/h. Decoders put the bus and the message before the name."""

# Names that mean something else than they seem to, by the layout's marker columns.
_RENAMED: dict[tuple[str, ...], dict[str, str]] = {
    # OwnTracks
    ("tst", "lat", "lon"): {
        "tst": "timestamp (s)",
        "t": "trigger",
        "tid": "device id",
        "acc": "accuracy (m)",
    },
}
# Files without a header, by their name: UAH-DriveSet.
_NAMES = {
    "rawgps": ("time_s", "gps_speed_kmh", "latitude", "longitude", "altitude", "", "accuracy", "course_deg"),
    "rawaccelerometers": ("time_s", "", "accel_x_g", "accel_y_g", "accel_z_g"),
}


def documented_names(table: Table) -> tuple[str, ...]:
    """The table's names, with those replaced that are missing or misleading."""
    known = _NAMES.get(name_key(table.title), ()) if table.names[:1] == ("column 1",) else ()
    names = tuple(known[at] if at < len(known) and known[at] else name for at, name in enumerate(table.names))
    for markers, renamed in _RENAMED.items():
        if all(marker in names for marker in markers):
            return tuple(renamed.get(name, name) for name in names)
    return names


def documented_units(names: tuple[str, ...], sensor: str) -> tuple[str, ...]:
    """Each column's unit, or an empty text."""
    keys = list(map(name_key, names))
    units = {
        name_key(name): unit
        for markers, known in _UNITS.items()
        if all(name_key(marker) in keys for marker in markers)
        for name, unit in known.items()
    }
    if "secondselapsed" in keys and sensor in _SENSOR_LOGGER_AXES:
        units |= dict.fromkeys("xyz", _SENSOR_LOGGER_AXES[sensor])
    return tuple("km/h" if _J1939_SPEED.search(key) else units.get(key, "") for key in keys)


def is_platoon(names: tuple[str, ...]) -> bool:
    """Whether numbered speeds are those of different cars, as in OpenACC, although they have no positions."""
    return "IVS1" in names
