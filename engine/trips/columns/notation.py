"""Values that loggers write as more than a number: 48°08'15"N, POINT(9.1 48.7), 52 km/h, true."""

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.io.cells import Texts, extract, matches, parse_numbers, to_labels
from roadjury.engine.trips.columns.column_roles import Aid, Kind
from roadjury.engine.trips.columns.units import DIMENSIONS, Unit, as_dimension, find_unit
from roadjury.engine.trips.trip import Role

FLAGS = (Aid.VALID, Aid.SPEED_VALID, Aid.FIX_VALID, Aid.FIX)
COORDINATES = (Role.LATITUDE, Role.LONGITUDE)
_DECIMAL = r"[-+]?\d+(?:\.\d*)?(?:e[-+]?\d+)?"
WKT_POINT = rf"(?i)^\s*(?:SRID=\d+;)?\s*POINT\s*Z?M?\s*\(\s*(?P<x>{_DECIMAL})\s+(?P<y>{_DECIMAL})"

_NO = r"(?i)^\s*(false|no|none|v|invalid|no.?fix|falsch|faux)\s*$"
_YES = r"(?i)^\s*(true|yes|a|valid|[23]d.*|wahr|vrai)\s*$"
_HAS_ANGLE_MARKS = r"(?i)\d\s*(°|[NSEW]\s*$)|^\s*[NSEW]\s*\d"
_ANGLE = (
    r"(?i)^\s*[NSEW-]?\s*(?P<degrees>\d+(?:[.,]\d+)?)"
    r"(?:[°\s]+(?P<minutes>\d+(?:[.,]\d+)?))?(?:['′\s]+(?P<seconds>\d+(?:[.,]\d+)?))?[°'′\"″\s]*[NSEW]?\s*$"
)
_WITH_UNIT = r"^\s*(?P<number>[-+]?[\d.,]+)\s*(?P<unit>[^\d\s.,].*)$"
_IN_THOUSANDS = r"^\s*-?\d{1,3}((\.\d{3}){2,}|(,\d{3}){2,})\s*$"
_MANGLED_SHARE = 0.2


def read_text_column(texts: Texts, kind: Kind, mark: str | None) -> tuple[Floats, Unit | None]:
    """The column's numbers, and the unit that its cells carry, if any. South and west are -1."""
    if kind in (Aid.NORTH_SOUTH, Aid.EAST_WEST):
        return np.where(matches(texts, r"(?i)^\s*(S|W|south|west)\s*$"), -1.0, 1.0), None
    if kind in (*COORDINATES, Role.X, Role.Y) and matches(texts, WKT_POINT).any():
        return parse_numbers(
            extract(texts, WKT_POINT)["x" if kind in (Role.LONGITUDE, Role.X) else "y"]
        ), None
    if kind in COORDINATES and matches(texts, _HAS_ANGLE_MARKS).any():
        parts = extract(texts, _ANGLE)
        degrees, minutes, seconds = (parse_numbers(part.str.replace(",", ".")) for _, part in parts.items())
        degrees = degrees + np.nan_to_num(minutes) / 60 + np.nan_to_num(seconds) / 3600
        return np.where(matches(texts, r"(?i)[SW-]"), -degrees, degrees), None
    numbers = parse_numbers(texts, mark)
    if kind in FLAGS:
        return np.select([matches(texts, _NO), matches(texts, _YES)], [0.0, 3.0], numbers), None
    if 2 * np.isnan(numbers).sum() > len(numbers):
        return _with_units(texts, kind, mark) or (numbers, None)
    return numbers, None


def is_mangled(coordinates: Texts) -> bool:
    """Whether a spreadsheet has made 47.0012345 into 470.012.345, from which the point cannot be put back."""
    return bool(matches(coordinates, _IN_THOUSANDS).mean() > _MANGLED_SHARE)


def _with_units(texts: Texts, kind: Kind, mark: str | None) -> tuple[Floats, Unit | None] | None:
    """Cells such as "52 km/h", in the unit that most of them have. None if no cell has a fitting one."""
    parts = extract(texts, _WITH_UNIT)
    codes, spellings = to_labels(parts["unit"])
    units = list(map(find_unit, spellings))
    if kind is not Aid.RAW:
        units = [
            as_dimension(unit, DIMENSIONS.get(kind)) if isinstance(kind, Role) else None for unit in units
        ]
    counts = np.bincount(codes) * [unit is not None for unit in units]
    if not counts.any() or (usual := units[counts.argmax()]) is None:
        return None
    factors = [1.0 if unit == usual else unit.factor / usual.factor if unit else np.nan for unit in units]
    return parse_numbers(parts["number"], mark) * np.array(factors)[codes], usual
