"""A table of window features made elsewhere, read and scored row by row."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.styles import STYLE_NAMES, classify
from roadjury.engine.io.cells import BLANKS
from roadjury.engine.io.table import Table
from roadjury.engine.io.table_files import open_table
from roadjury.engine.kinematics.windows import FEATURES, PEAKS
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.style.reference import estimate_reference
from roadjury.engine.style.tables import DECIMALS, named
from roadjury.engine.style.verdicts import Jury

if TYPE_CHECKING:
    import pandas as pd

_LIMIT, _REFERENCE = "speed_limit_kmh", "reference_kmh"
_PEAK_PER_FEATURE = np.array([1.0, 1.0, 4 * np.sqrt(2) / (2 * np.pi)])
"""Where a table has no peaks: a mean is the least that its peak can be, and jerk is that of a 4 s weave."""
_BLOCK = 65_536


@dataclass(frozen=True, eq=False)
class FeatureTable:
    rows: "pd.DataFrame"
    """The four features, and the optional columns that the file has. Blank cells are NaN."""
    refused: Bools
    """Rows with a cell that is neither blank nor a size."""
    problems: tuple[InputError, ...]


def read_feature_table(path: Path) -> FeatureTable:
    table = open_table(path)
    places = {
        name: at for name in (*FEATURES, *PEAKS, _LIMIT, _REFERENCE) if (at := table.find(name)) is not None
    }
    if missing := [name for name in FEATURES if name not in places]:
        raise InputError(Message("style.missing_features", missing=missing, needed=FEATURES), table.source)
    read = table.read(list(places.values()))
    if not read.length:
        raise InputError(Message("style.no_feature_rows"), table.source)
    refused, problems = np.zeros(read.length, bool), []
    for name, at in places.items():
        if len(rows := _bad_rows(table, at, read.frame[at].to_numpy())):
            refused[rows] = True
            problems.append(Message("style.bad_feature", row=rows[0] + 1, column=name, count=len(rows)))
    if read.broken_rows:
        problems.append(Message("style.broken_feature_rows", count=read.broken_rows))
    frame = read.frame[list(places.values())].set_axis(list(places), axis=1)
    return FeatureTable(frame, refused, tuple(InputError(cause, table.source) for cause in problems))


def score_table(table: FeatureTable, jury: Jury, progress: Progress = ignore_progress) -> "pd.DataFrame":
    """The features with their scores. Rows need not be one trip, so each is judged alone."""
    count, profile = len(table.refused), jury.profile
    low, high, reference_kmh = np.empty((3, count))
    for start in range(0, count, _BLOCK):
        progress(start / count)
        rows = slice(start, start + _BLOCK)
        block = table.rows.iloc[rows]
        features = np.where(table.refused[rows, None], np.nan, block[list(FEATURES)].to_numpy())
        peaks = block.reindex(columns=list(PEAKS)).to_numpy()
        if not {*PEAKS} <= {*block}:
            peaks = np.where(np.isnan(peaks), features[:, 1:] * _PEAK_PER_FEATURE, peaks)
        reference_kmh[rows], is_estimate = _references(block, jury.speed_limit_kmh)
        interval = jury.score(
            profile.inputs(profile.values_used(features, peaks), reference_kmh[rows], is_estimate)
        )
        low[rows], high[rows] = interval.low, interval.high
    score = (low + high) / 2
    scores = {"score_low": low, "score_high": high, "score": score}
    return table.rows[list(FEATURES)].assign(
        **{name: values.round(DECIMALS) for name, values in scores.items()},
        style=named(classify(score), STYLE_NAMES),
        **({_REFERENCE: reference_kmh.round(3)} if profile.uses_reference_speed else {}),
    )


def table_notes(table: FeatureTable, jury: Jury) -> list[Message]:
    """What the table lacks that the profile would use."""
    notes, columns = [], {*table.rows}
    if jury.profile.uses_reference_speed and not jury.speed_limit_kmh and not columns & {_LIMIT, _REFERENCE}:
        notes.append(Message("style.table_without_limit"))
    if jury.profile.uses_peaks and not {*PEAKS} <= columns:
        notes.append(Message("style.table_without_peaks", columns=PEAKS))
    return notes


def _references(block: "pd.DataFrame", study_limit_kmh: float | None) -> tuple[Floats, Bools]:
    """Each row's reference speed, and whether it is an estimate.

    Beside a column of limits, a reference without a limit is an estimate, as in the table of windows.
    """
    speed_kmh, limit_kmh, given_kmh = block.reindex(columns=[FEATURES[0], _LIMIT, _REFERENCE]).to_numpy().T
    limit_kmh = np.where(limit_kmh > 0, limit_kmh, study_limit_kmh or np.nan)
    reference_kmh = np.select(
        [limit_kmh > 0, given_kmh > 0], [limit_kmh, given_kmh], estimate_reference(speed_kmh)
    )
    return reference_kmh, ~((limit_kmh > 0) | ((given_kmh > 0) & (_LIMIT not in block)))


def _bad_rows(table: Table, column: int, values: Floats) -> Ints:
    unread = np.flatnonzero(np.isnan(values))
    if len(unread):
        cells = table.read((), [column]).frame[column].iloc[unread]
        unread = unread[~cells.fillna("").str.strip().isin(BLANKS).to_numpy()]
    return np.union1d(unread, np.flatnonzero((values < 0) | np.isinf(values)))
