"""Long signals reduced to what a row of pixels can show, keeping spikes and gaps."""

import numpy as np

from roadjury.engine.arrays import Floats


def curve_points(
    time_s: Floats, values: Floats, span_s: tuple[float, float], columns: int
) -> tuple[Floats, Floats]:
    """The samples in `span_s`; or, where they outnumber the columns, each column's least and greatest.

    NaN breaks the line. A column that holds a gap is not joined to the next.
    """
    first, last = np.searchsorted(time_s, span_s)
    visible = slice(max(first - 1, 0), last + 1)
    time_s, values = time_s[visible], values[visible]
    if len(time_s) <= 3 * columns:
        return time_s, values
    starts = time_s[:-1].searchsorted(column_edges(span_s, columns)[:-1])
    extremes = np.empty((columns, 2))
    extremes[:, 0], extremes[:, 1] = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
    x, broken = time_s[starts].repeat(2), np.flatnonzero(np.isnan(extremes[:, 0]))
    if not len(broken):
        return x, extremes.ravel()
    extremes[:, 0], extremes[:, 1] = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)
    breaks = np.concatenate([2 * broken, 2 * broken + 2])
    return np.insert(x, breaks, np.nan), np.insert(extremes, breaks, np.nan)


def column_edges(span_s: tuple[float, float], columns: int) -> Floats:
    return span_s[0] + np.arange(columns + 1) * ((span_s[1] - span_s[0]) / columns)


def column_maxima(start_s: Floats, end_s: Floats, values: Floats, edges_s: Floats) -> Floats:
    """For each column between `edges_s`, the greatest of the steps that touch it; NaN for none.

    `values` has shape (series, steps), and the result (series, columns).
    """
    first, stop = end_s.searchsorted(edges_s[:-1], side="right"), start_s.searchsorted(edges_s[1:])
    if stop[-1] <= first[0]:
        return np.full((len(values), len(first)), np.nan)
    visible = values[:, : stop[-1]]
    # A step that straddles an edge counts on both sides of it.
    maxima = np.fmax(np.fmax.reduceat(visible, np.minimum(first, stop[-1] - 1), axis=1), visible[:, stop - 1])
    maxima[:, stop <= first] = np.nan
    return maxima
