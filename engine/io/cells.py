"""What the text in a cell means, for one cell and for whole columns.

Columns cross between Arrow and NumPy through their buffers: Arrow's own converters import pandas,
which takes longer than reading most logs.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.io import kernels

Texts: TypeAlias = pa.StringArray

_BLANKS = ("", "-", "--", "---", "?", "∞", "-∞", "n/a", "#n/a", "na", "nan", "null", "none", "inf", "-inf")
BLANKS = frozenset(form for blank in _BLANKS for form in (blank, blank.upper(), blank.title(), "NaN"))
"""How loggers and spreadsheets write "no value"."""

_FEW_CELLS = 100
"""Calling on Arrow takes longer than Python does for so few."""
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
# A mark that cannot be separating thousands: 0,125 and 12,5 and 1.234,567, but not 1,234.
_DECIMAL = r"^[-+]?((0?|\d{{4,}}|[\d{other}]+{other}\d{{3}}){mark}\d+|\d+{mark}(\d\d?|\d{{4,}}|\d+[eE].+))$"
_SHOWS_MARK = {
    ".": re.compile(_DECIMAL.format(mark=r"\.", other=",")),
    ",": re.compile(_DECIMAL.format(mark=",", other=r"\.")),
}
_GROUPED = {".": r"^[-+]?\d{1,3}(,\d{3})+(\.\d*)?$", ",": r"^[-+]?\d{1,3}(\.\d{3})+(,\d*)?$"}
_FIGURE = re.compile(
    r"[-+−]?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?\s*(°?[NSEW°%]|km/h|mph|m/s)?"
    r"|\d[\d\s:./TZ+-]*|.*\d:\d\d:\d\d.*"
)
_NUMERAL = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,9})?(?P<zone>Z|[-+]\d\d(:?\d\d)?)?")
_TICKS_PER_S = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


def is_figure(cell: str) -> bool:
    """Whether the cell holds a number, a date or a time, as opposed to a word."""
    return len(cell) < 64 and _FIGURE.fullmatch(cell) is not None


def is_numeral(cell: str) -> bool:
    return len(cell) < 64 and _NUMERAL.fullmatch(cell) is not None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most of these cells put before their decimals, if any of them shows it."""
    points = commas = 0
    for cell in cells:
        if len(cell) < 64:
            points += "." in cell and _SHOWS_MARK["."].match(cell) is not None
            commas += "," in cell and _SHOWS_MARK[","].match(cell) is not None
    return None if points == commas == 0 else "," if commas > points else "."


def parse_numbers(texts: Texts, mark: str | None = None) -> Floats:
    """NaN where a cell is no number. `mark` decides 1,234 where the column itself does not."""
    if mark != ",":
        with suppress(pa.ArrowInvalid):
            texts.slice(0, 20).cast(pa.float64())  # failing on many cells is slow
            return to_floats(texts.cast(pa.float64()))
    cells, filled = _filled(texts)
    numbers = np.full(len(texts), np.nan)
    numbers[filled] = _parse_filled(cells, mark)
    return numbers


def _parse_filled(texts: Texts, mark: str | None) -> Floats:
    if mark != ",":
        with suppress(pa.ArrowInvalid):
            return to_floats(texts.cast(pa.float64()))
    texts = kernels.replace_substring_regex(kernels.replace_substring(texts, "−", "-"), r"[\s\p{Zs}'’]", "")
    texts = kernels.replace_substring_regex(
        texts, r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2"
    )  # as accountants write
    shown = [each for each, shows in _SHOWS_MARK.items() if matches(texts, shows.pattern).any()]
    if len(shown) == 1:
        mark = shown[0]
    if mark and len(shown) < 2:
        grouped = kernels.match_substring_regex(texts, _GROUPED[mark])
        texts = kernels.if_else(
            grouped, kernels.replace_substring(texts, "," if mark == "." else ".", ""), texts
        )
    texts = kernels.replace_substring(texts, ",", ".")
    readable = kernels.match_substring_regex(texts, _NUMBER)
    numbers = np.full(len(texts), np.nan)
    numbers[to_floats(readable) == 1] = to_floats(texts.filter(readable).cast(pa.float64()))
    return numbers


def moment_type(cell: str) -> pa.DataType | None:
    """The type that Arrow reads a date and time in ISO 8601 as. Without a zone it has no `tz`."""
    iso = _ISO_MOMENT.fullmatch(cell)
    return iso and pa.timestamp("ns", iso["zone"] and "UTC")


def to_seconds(moments: pa.Array) -> Floats:
    """Of timestamps, times or durations."""
    ticks = moments.view(pa.int64() if moments.type.bit_width == 64 else pa.int32())
    return to_floats(ticks) / _TICKS_PER_S[moments.type.unit]


def count_unreadable(texts: Texts, numbers: Floats) -> int:
    """How many cells gave no number, although they are not blank."""
    missing = np.flatnonzero(np.isnan(numbers))
    return len(missing) and len(_filled(take(texts, missing))[0])


def _filled(texts: Texts) -> tuple[Texts, Bools]:
    """The cells that are not blank, without their padding, and where they stood."""
    texts = kernels.utf8_trim_whitespace(texts)
    filled = kernels.and_kleene(
        kernels.invert(kernels.is_in(texts, value_set=to_texts(list(BLANKS)))), kernels.is_valid(texts)
    )
    return texts.filter(filled), to_floats(filled) == 1


def matches(texts: Texts, pattern: str) -> Bools:
    return to_floats(kernels.match_substring_regex(texts, pattern)) == 1


def to_floats(array: pa.Array) -> Floats:
    """NaN where the array is null. The result may share the array's memory."""
    if not len(array):
        return np.empty(0)
    if array.type not in (pa.float64(), pa.int64()):
        array = array.cast(pa.float64(), safe=False)
    validity, data = array.buffers()
    kind = np.int64 if array.type == pa.int64() else np.float64
    values = np.frombuffer(data, kind, len(array), array.offset * 8).astype(float, copy=False)
    if not array.null_count:
        return values
    valid = np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little").view(bool)
    return np.where(valid[array.offset : array.offset + len(array)], values, np.nan)


def to_texts(cells: Sequence[str]) -> Texts:
    encoded = [cell.encode(errors="replace") for cell in cells]
    offsets = np.fromiter(accumulate(map(len, encoded), initial=0), np.int32)
    return pa.StringArray.from_buffers(len(cells), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def take(texts: Texts, rows: Ints) -> Texts:
    return texts.take(
        pa.Array.from_buffers(pa.int64(), len(rows), [None, pa.py_buffer(rows.astype(np.int64))])
    )


def offsets_of(array: pa.Array) -> Ints:
    """Where each text or list starts in the array's data, and where the last one ends."""
    return np.frombuffer(array.buffers()[1], np.int32, len(array) + 1, array.offset * 4)


def first_bytes(texts: Texts) -> bytes:
    """Of each text that has any."""
    offsets = offsets_of(texts)
    starts = offsets[:-1][offsets[1:] > offsets[:-1]]
    return np.frombuffer(texts.buffers()[2] or b"", np.uint8)[starts].tobytes()


def to_labels(texts: Texts) -> tuple[Ints, list[str]]:
    """Each cell's index into the column's distinct texts, and those texts."""
    if len(texts) <= _FEW_CELLS:
        places: dict[str | None, int] = {}
        codes = [places.setdefault(cell, len(places)) for cell in texts.to_pylist()]
        return np.array(codes, np.int32), [(label or "").strip() for label in places]
    encoded = texts.dictionary_encode(null_encoding="encode")
    labels = [(label or "").strip() for label in encoded.dictionary.to_pylist()]
    return np.frombuffer(encoded.indices.buffers()[1] or b"", np.int32, len(texts)), labels
