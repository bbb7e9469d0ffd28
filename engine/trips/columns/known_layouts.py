"""What the publishers of some layouts document but do not write into their files."""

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
}
_SENSOR_LOGGER_AXES = {"accel": "m/s2", "gravity": "m/s2", "gyro": "rad/s"}

# Files without a header, by their name: UAH-DriveSet.
_NAMES = {
    "rawgps": ("time_s", "gps_speed_kmh", "latitude", "longitude", "altitude", "", "accuracy", "course_deg"),
    "rawaccelerometers": ("time_s", "", "accel_x_g", "accel_y_g", "accel_z_g"),
}


def documented_names(table: Table) -> tuple[str, ...]:
    known = _NAMES.get(name_key(table.title), ()) if table.names[:1] == ("column 1",) else ()
    return tuple(known[at] if at < len(known) and known[at] else name for at, name in enumerate(table.names))


def documented_units(names: tuple[str, ...], sensor: str) -> tuple[str, ...]:
    keys = list(map(name_key, names))
    units = {
        name_key(name): unit
        for markers, known in _UNITS.items()
        if all(name_key(marker) in keys for marker in markers)
        for name, unit in known.items()
    }
    if "secondselapsed" in keys and sensor in _SENSOR_LOGGER_AXES:
        units |= dict.fromkeys("xyz", _SENSOR_LOGGER_AXES[sensor])
    return tuple(units.get(key, "") for key in keys)
