"""A table of window features made elsewhere, read and scored row by row."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.inference import infer
from roadjury.engine.fuzzy.styles import NO_STYLE, STYLE_NAMES, classify
from roadjury.engine.io.cells import BLANKS, to_texts
from roadjury.engine.io.table import Table
from roadjury.engine.io.table_files import open_table
from roadjury.engine.kinematics.windows import FEATURES
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.style.reference import estimate_reference, given_speeds
from roadjury.engine.style.verdicts import Jury
from roadjury.engine.text import counted

_OPTIONAL = ("speed_limit_kmh", "reference_kmh")
_BLOCK = 65_536


@dataclass(frozen=True, eq=False)
class FeatureTable:
    columns: dict[str, Floats]
    """The four features, and the optional columns that the file has. Blank cells are NaN."""
    refused: Bools
    """Rows with a cell that is neither blank nor a size."""
    problems: tuple[str, ...]


def read_feature_table(path: Path) -> FeatureTable:
    table = open_table(path)
    places = {name: at for name in (*FEATURES, *_OPTIONAL) if (at := table.find(name)) is not None}
    if missing := [name for name in FEATURES if name not in places]:
        raise InputError(f"{table.source}: no column {', '.join(missing)}. It needs {', '.join(FEATURES)}.")
    read = table.read(list(places.values()))
    if not read.length:
        raise InputError(f"{table.source}: there are no rows under the header.")
    refused, problems = np.zeros(read.length, bool), []
    for name, at in places.items():
        if len(rows := _bad_rows(table, at, read.numbers[at])):
            refused[rows] = True
            problems.append(
                f'{table.source}, data row {rows[0] + 1:,}, column "{name}": expected a number of 0 or more. '
                f"{counted(len(rows), 'such row')} left unscored."
            )
    if read.broken_rows:
        problems.append(
            f"{table.source}: {counted(read.broken_rows, 'row')} cut off or too long, and left out."
        )
    return FeatureTable({name: read.numbers[at] for name, at in places.items()}, refused, tuple(problems))


def score_table(table: FeatureTable, jury: Jury, progress: Progress = ignore_progress) -> dict[str, Any]:
    """The features with their scores. Rows need not be one trip, so each is judged alone."""
    count = len(table.refused)
    low, high, reference_kmh = np.empty((3, count))
    for start in range(0, count, _BLOCK):
        progress(start / count)
        rows = slice(start, start + _BLOCK)
        block = {
            name: np.where(table.refused[rows], np.nan, cells[rows]) for name, cells in table.columns.items()
        }
        reference_kmh[rows] = _reference_kmh(block, jury.speed_limit_kmh)
        inputs = jury.profile.inputs(np.column_stack([block[name] for name in FEATURES]), reference_kmh[rows])
        interval = infer(inputs, jury.profile.variables, jury.rule_base.styles)
        low[rows], high[rows] = interval.low, interval.high
    score = (low + high) / 2
    # A Python string for each of millions of rows would cost more than the inference.
    style = to_texts(["", *STYLE_NAMES]).take(_as_arrow(classify(score) - NO_STYLE))
    scores = {"score_low": low, "score_high": high, "score": score}
    return {
        **{name: table.columns[name] for name in FEATURES},
        **{name: values.round(6, out=values) for name, values in scores.items()},
        "style": style,
        **({"reference_kmh": reference_kmh.round(3)} if jury.profile.uses_reference_speed else {}),
    }


def needs_estimates(table: FeatureTable, jury: Jury) -> bool:
    """Whether nothing at all tells the road's reference speed."""
    return (
        jury.profile.uses_reference_speed and not jury.speed_limit_kmh and len(table.columns) == len(FEATURES)
    )


def _reference_kmh(block: dict[str, Floats], speed_limit_kmh: float | None) -> Floats:
    speed_kmh = block[FEATURES[0]]
    limit_kmh, earlier_kmh = (block.get(name, np.zeros_like(speed_kmh)) for name in _OPTIONAL)
    given_kmh = given_speeds(limit_kmh, speed_limit_kmh)
    return np.select(
        [given_kmh > 0, earlier_kmh > 0], [given_kmh, earlier_kmh], estimate_reference(speed_kmh)
    )


def _as_arrow(indexes: Ints) -> pa.Array:
    """`pyarrow.array` would import pandas."""
    return pa.Array.from_buffers(
        pa.from_numpy_dtype(indexes.dtype), len(indexes), [None, pa.py_buffer(indexes)]
    )


def _bad_rows(table: Table, column: int, values: Floats) -> Ints:
    unread = np.flatnonzero(np.isnan(values))
    if len(unread):
        cells = table.read((), [column]).texts[column].take(_as_arrow(unread)).to_pylist()
        unread = unread[[(cell or "").strip() not in BLANKS for cell in cells]]
    return np.union1d(unread, np.flatnonzero((values < 0) | np.isinf(values)))
