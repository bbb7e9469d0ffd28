"""What the text in a cell means, for one cell and for whole columns."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from roadjury.engine.arrays import Bools, Floats, Ints

Texts: TypeAlias = pd.Series
"""A column of the `str` type, in which a missing cell is an empty text."""
TEXT = pd.StringDtype(na_value=np.nan)

_BLANKS = ("", "-", "--", "---", "?", "∞", "-∞", "n/a", "#n/a", "na", "nan", "null", "none", "inf", "-inf")
BLANKS = frozenset(form for blank in _BLANKS for form in (blank, blank.upper(), blank.title(), "NaN"))
"""How loggers and spreadsheets write "no value"."""

_LONGEST_NUMBER = 64
_WORTH_RELEASING_BYTES = 50e6
_MANY_CELLS, _TRIAL_CELLS = 1000, 20
"""Arrow is slow to fail on many cells, so a conversion is first tried on these."""
_GROUPING_MARKS = "[\\s\xa0\u2009\u202f'’]"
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


def is_figure(cell: str) -> bool:
    """Whether the cell holds a number, a date or a time, as opposed to a word."""
    return len(cell) < _LONGEST_NUMBER and _FIGURE.fullmatch(cell) is not None


def is_numeral(cell: str) -> bool:
    return len(cell) < _LONGEST_NUMBER and _NUMERAL.fullmatch(cell) is not None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most of these cells put before their decimals, if any of them shows it."""
    points = commas = 0
    for cell in cells:
        if len(cell) < _LONGEST_NUMBER:
            points += "." in cell and _SHOWS_MARK["."].match(cell) is not None
            commas += "," in cell and _SHOWS_MARK[","].match(cell) is not None
    return None if points == commas == 0 else "," if commas > points else "."


def to_texts(cells: Sequence[str] | pd.Series) -> Texts:
    """The cells as a column of text. Whole numbers are written without decimals."""
    if isinstance(cells, pd.Series) and cells.dtype == TEXT and not cells.hasnans:
        return cells
    if isinstance(cells, pd.Series) and cells.dtype.kind == "f":
        return cells.astype("str").str.removesuffix(".0").fillna("")
    return pd.Series(cells, dtype="str").fillna("")


def parse_numbers(texts: Texts, mark: str | None = None) -> Floats:
    """The cells' numbers, and NaN where there is none. `mark` decides 1,234 where the column does not."""
    if mark != ",":
        with suppress(pa.ArrowInvalid):
            return cast(texts, pa.float64())
    texts = texts.str.strip()
    filled = ~texts.isin(BLANKS).to_numpy()
    numbers = np.full(len(texts), np.nan)
    numbers[filled] = _parse_filled(texts[filled], mark)
    return numbers


def _parse_filled(texts: Texts, mark: str | None) -> Floats:
    if mark != ",":
        with suppress(pa.ArrowInvalid):
            return cast(texts, pa.float64())
    texts = texts.str.replace("−", "-").str.replace(_GROUPING_MARKS, "", regex=True)
    texts = texts.str.replace(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2", regex=True)  # as accountants write
    shown = [each for each, shows in _SHOWS_MARK.items() if matches(texts, shows.pattern).any()]
    if len(shown) == 1:
        mark = shown[0]
    if mark and len(shown) < 2:
        texts = texts.mask(matches(texts, _GROUPED[mark]), texts.str.replace("," if mark == "." else ".", ""))
    texts = texts.str.replace(",", ".")
    return cast(texts.where(matches(texts, _NUMBER)), pa.float64())


def cast(texts: Texts, kind: pa.DataType) -> np.ndarray:
    """The cells as numbers or timestamps. Raises `ArrowInvalid` unless every cell is one."""
    cells = pa.array(texts.array)
    if len(cells) > _MANY_CELLS:
        cells[:_TRIAL_CELLS].cast(kind)
    return cells.cast(kind).to_numpy(zero_copy_only=False)


def to_seconds(times: pd.Series) -> Floats:
    """Durations in seconds, or datetimes in seconds since 1970. Datetimes with a zone count in UTC."""
    if times.dtype.kind == "M":
        times = times - pd.Timestamp(0, unit="s", tz=times.dt.tz and "UTC")
    return (times / pd.Timedelta(1, "s")).to_numpy(float, na_value=np.nan)


def count_unreadable(texts: Texts, numbers: Floats) -> int:
    """How many cells gave no number, although they are not blank."""
    missing = np.isnan(numbers)
    return int((~texts[missing].str.strip().isin(BLANKS)).sum()) if missing.any() else 0


def matches(texts: Texts, pattern: str) -> Bools:
    """Which cells contain the regular expression, in RE2's syntax."""
    return pc.match_substring_regex(pa.array(texts.array), pattern).to_numpy(zero_copy_only=False)


def extract(texts: Texts, pattern: str) -> pd.DataFrame:
    """A column for each named group of the expression. They are empty where a cell does not match."""
    groups = pc.extract_regex(pa.array(texts.array), pattern)
    parts = {
        field.name: part.fill_null("") for field, part in zip(groups.type, groups.flatten(), strict=True)
    }
    return pa.table(parts).to_pandas()


def split_labels(texts: Texts, separator: str, count: int) -> list[tuple[Ints, Texts]]:
    """The first `count` parts of each cell, of which the last holds the rest; empty where there are fewer.

    Each part comes as an index for every cell into its distinct texts, and those texts.
    """
    pieces: list[list[pa.Array]] = [[] for _ in range(count)]
    for chunk in pa.table({"cells": texts}).column(0).chunks:
        parts = pc.split_pattern(chunk, separator, max_splits=count - 1)
        whole = pc.equal(pc.list_value_length(parts), count)
        if whole.false_count:
            parts = pc.if_else(whole, parts, pa.scalar([""] * count, parts.type))
        for at, own in enumerate(pieces):
            own.append(pc.list_element(parts, at).dictionary_encode())
    encoded = (pa.chunked_array(own).unify_dictionaries().combine_chunks() for own in pieces)
    return [(each.indices.to_numpy(), pd.Series(each.dictionary, dtype=TEXT)) for each in encoded]


def to_labels(texts: Texts) -> tuple[Ints, list[str]]:
    """Each cell's index into the column's distinct texts, and those texts.

    Texts that differ only in their spaces, or in how an accent is encoded, are one.
    """
    codes, distinct = pd.factorize(texts.array)
    places: dict[str, int] = {}
    tidy = (" ".join(unicodedata.normalize("NFC", text).split()) for text in distinct.tolist())
    merged = np.array([places.setdefault(text, len(places)) for text in tidy], np.int32)
    return merged[codes], list(places)


def release_parsed_text() -> None:
    """Hands the memory of large columns that are no longer used back to the system. Arrow would keep it."""
    pool = pa.default_memory_pool()
    if pool.max_memory() > _WORTH_RELEASING_BYTES:
        pool.release_unused()
