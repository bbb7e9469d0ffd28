"""The figures of any group of journeys: its rank, its peaks, and its episode rates with intervals."""

from typing import Any

import numpy as np
import pandas as pd

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.casework.rates import dispersions, group_sums, rates
from roadjury.engine.style.explain import CAUSES
from roadjury.engine.style.summary import MAXIMA, SUMMARY_FIELDS
from roadjury.engine.style.tables import with_figures

_LARGEST = [*MAXIMA, "worst_unreviewed"]
_SUMMED = [
    *("duration_s", "distance_km", "dismissed", "unreviewed", "workload_known_s", "high_workload_s"),
    *(name for name in SUMMARY_FIELDS if name not in MAXIMA),
]
_SEEN_KM = dict(zip(CAUSES, ("limit_known_km", *["manoeuvres_seen_km"] * 2, "swerving_seen_km"), strict=True))
"""For each kind of episode, the distance over which the logs could have shown it."""


def totals(journeys: pd.DataFrame, by: Any) -> pd.DataFrame:
    """The sums and the figures that follow from them, with a row for each value of `by`."""
    groups = journeys.groupby(by)
    if isinstance(by, str) and journeys[by].is_unique:
        return with_own_figures(journeys.set_index(by)[_SUMMED + _LARGEST])  # Most trips are one journey.
    return with_own_figures(groups[_SUMMED].sum().join(groups[_LARGEST].max()))


def with_own_figures(sums: pd.DataFrame) -> pd.DataFrame:
    return with_figures(sums).assign(high_workload_share=sums.high_workload_s / sums.workload_known_s)


def group_figures(journeys: pd.DataFrame, by: pd.Series) -> pd.DataFrame:
    """`totals`, with the trips, the drivers and the interval of the rate. Missing values form no group."""
    group, names = by.factorize(sort=True)
    journeys, group = (journeys[group >= 0], group[group >= 0]) if (group < 0).any() else (journeys, group)
    table = totals(journeys, group)
    dispersion = dispersion_of(journeys, journeys.episodes, journeys.distance_km, group, len(names))
    found = rates(table.episodes, table.distance_km.where(table.episodes_per_100km.notna()), dispersion)
    counts = journeys[["trip_id", "driver"]].groupby(group).nunique()
    table = table.assign(
        trips=counts.trip_id,
        drivers=counts.driver,
        dispersion=dispersion,
        rate_low=found.low,
        rate_high=found.high,
    )
    return table.set_axis(names.rename(by.name))


def whole_figures(journeys: pd.DataFrame) -> pd.Series:
    """The figures of all the journeys together."""
    table = group_figures(journeys, pd.Series(0, journeys.index))
    if table.empty:
        nothing = with_own_figures(table[_SUMMED + _LARGEST].reindex([0], fill_value=0))
        table = nothing.assign(trips=0, drivers=0).reindex(columns=table.columns)
    return table.astype(object).iloc[0]


def rates_by_kind(journeys: pd.DataFrame) -> pd.DataFrame:
    """For each cause and for "all": the `episodes`, the `km` that could show them, and `rate`, `low`, `high`.

    The rate is NaN where no log could show that kind, as for speeding without a known limit.
    """
    rows = []
    for cause, seen_km in (*_SEEN_KM.items(), ("all", "distance_km")):
        counts = journeys["episodes" if cause == "all" else f"{cause}_episodes"]
        # The rules can blame speed without a limit. Such a journey then counts for all of its distance.
        km = journeys[seen_km].where((journeys[seen_km] > 0) | (counts == 0), journeys.distance_km)
        dispersion = dispersion_of(journeys, counts, km, np.zeros(len(journeys), int), 1)[0]
        rows.append((counts.sum(), km.sum() if journeys.driving_s.any() else 0.0, dispersion))
    table = pd.DataFrame(rows, [*_SEEN_KM, "all"], ["episodes", "km", "dispersion"])
    return table.assign(**rates(table.episodes, table.km, table.dispersion)._asdict())


def dispersion_of(journeys: pd.DataFrame, counts: Any, km: Any, group: Ints, groups: int) -> Floats:
    """Each group's dispersion, from its drivers' days. An undated journey counts as a day of its own."""
    day, keys = pd.factorize(journeys.driver_day.to_numpy() * groups + group)
    return dispersions(group_sums(counts, day), group_sums(km, day), keys % max(groups, 1), groups)


def against_the_rest(table: pd.DataFrame, whole: pd.Series) -> pd.DataFrame:
    """For each group: the `rest_rate` of other driving, and whether its own is clearly higher or lower."""
    rest = rates(whole.episodes - table.episodes, whole.distance_km - table.distance_km, whole.dispersion)
    cases = [
        np.isnan(rest.rate) | table.rate_low.isna(),
        table.rate_low > rest.high,
        table.rate_high < rest.low,
    ]
    verdict = np.select(cases, ["", "higher", "lower"], "no clear difference")
    return table.assign(rest_rate=rest.rate, against_rest=pd.array(verdict, "str"))
