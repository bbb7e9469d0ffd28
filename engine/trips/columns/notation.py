"""Values that loggers write as more than a number: 48°08'15"N, 52 km/h, true."""

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.io import kernels
from roadjury.engine.io.cells import Texts, matches, parse_numbers
from roadjury.engine.trips.columns.column_roles import Aid, Kind
from roadjury.engine.trips.columns.units import DIMENSIONS, Unit, as_dimension, find_unit
from roadjury.engine.trips.trip import Role

FLAGS = (Aid.VALID, Aid.SPEED_VALID, Aid.FIX_VALID, Aid.FIX)
_NO = r"(?i)^\s*(false|no|none|v|invalid|no.?fix|falsch|faux)\s*$"
_YES = r"(?i)^\s*(true|yes|a|valid|[23]d.*|wahr|vrai)\s*$"
_ANGLE = (
    r"(?i)^\s*[NSEW-]?\s*(?P<degrees>\d+(?:[.,]\d+)?)"
    r"(?:[°\s]+(?P<minutes>\d+(?:[.,]\d+)?))?(?:['′\s]+(?P<seconds>\d+(?:[.,]\d+)?))?[°'′\"″\s]*[NSEW]?\s*$"
)
_WITH_UNIT = r"^\s*(?P<number>[-+]?[\d.,]+)\s*(?P<unit>[^\d\s.,].*)$"


def read_text_column(texts: Texts, kind: Kind, mark: str | None) -> tuple[Floats, Unit | None]:
    """Its numbers, and the unit that its cells carry, if any."""
    if (
        kind in (Role.LATITUDE, Role.LONGITUDE)
        and matches(texts, r"(?i)\d\s*(°|[NSEW]\s*$)|^\s*[NSEW]\s*\d").any()
    ):
        parts = kernels.extract_regex(texts, _ANGLE).flatten()
        degrees, minutes, seconds = (
            parse_numbers(kernels.replace_substring(part, ",", ".")) for part in parts
        )
        degrees = degrees + np.nan_to_num(minutes) / 60 + np.nan_to_num(seconds) / 3600
        return np.where(matches(texts, r"(?i)[SW-]"), -degrees, degrees), None
    numbers = parse_numbers(texts, mark)
    if kind in FLAGS:
        return np.select([matches(texts, _NO), matches(texts, _YES)], [0.0, 3.0], numbers), None
    if isinstance(kind, Role) and 2 * np.isnan(numbers).sum() > len(numbers):
        digits, units = kernels.extract_regex(texts, _WITH_UNIT).flatten()
        spelt = units.drop_null().unique().to_pylist()
        if len(spelt) == 1 and (unit := as_dimension(find_unit(spelt[0]), DIMENSIONS.get(kind))):
            return parse_numbers(digits, mark), unit
    return numbers, None
