"""One driver's case: their figures, their trend, and whether coaching helped. It names nobody else."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

import numpy as np
import pandas as pd

from roadjury.engine.casework.coaching import LEAST_KM, Change, Outcome, Periods, change_after_coaching
from roadjury.engine.casework.rates import group_sums
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.sessions.casework.store import CoachingDate
from roadjury.sessions.fleet.figures import dispersion_of
from roadjury.sessions.fleet.selection import EVERYTHING, Selection
from roadjury.sessions.fleet.tables import Fleet

COMPARED = timedelta(weeks=8)
"""How far before and after a coaching date the driving is compared."""
_DAY = timedelta(days=1)
_FEW_OTHERS = 3
"""With fewer drivers to compare with, the sentence says so."""


@dataclass(frozen=True, eq=False)
class Coaching:
    day: date
    note: str
    before: pd.Series
    after: pd.Series
    """The figures of the periods on either side. The day itself is in neither."""
    change: Change

    @property
    def sentence(self) -> Message:
        change = self.change
        if change.outcome == Outcome.TOO_LITTLE:
            km = {"before_km": self.before.distance_km, "after_km": self.after.distance_km}
            return Message("casework.change_too_little", least_km=LEAST_KM, **km)
        return Message(
            "casework.change",
            outcome=Message(f"casework.outcome_{change.outcome.name.lower()}"),
            before=self.before.episodes_per_100km,
            after=self.after.episodes_per_100km,
            expected=change.expected_rate,
            low=_difference(change.low),
            high=_difference(change.high),
            basis=Message("casework.basis_fleet" if change.others >= _FEW_OTHERS else "casework.basis_few"),
        )


class DriverCase:
    def __init__(self, whole: Fleet, name: str, selection: Selection) -> None:
        self.name, self._whole = name, whole
        self.fleet = whole.select(replace(selection, driver=name))
        self.figures, self.rates = self.fleet.total, self.fleet.rates

    @cached_property
    def weeks(self) -> pd.DataFrame:
        """The figures of each week with driving, indexed by its Monday."""
        return self.fleet.by("week")

    @cached_property
    def coaching_dates(self) -> list[CoachingDate]:
        """The driver's own, up to the end of the period, the earliest first."""
        last_day = self.fleet.selection.last_day or date.max
        return [
            each for each in self._whole.coaching_dates if each.driver == self.name and each.day <= last_day
        ]

    @cached_property
    def coachings(self) -> list[Coaching]:
        return list(map(self.coaching, self.coaching_dates))

    def coaching(self, marked: CoachingDate) -> Coaching:
        """Before against after. Neither period reaches across another of the driver's coaching dates."""
        day, dates = marked.day, self._whole.coaching_dates
        own_days = [each.day for each in dates if each.driver == self.name]
        first = max([day - COMPARED, *(each + _DAY for each in own_days if each < day)])
        last = min([day + COMPARED, *(each - _DAY for each in own_days if each > day)])
        last = min(last, self.fleet.selection.last_day or last)
        # The tag and vehicle stay, so that like is compared with like.
        around = self._whole.select(
            replace(self.fleet.selection, first_day=first, last_day=last, driver=None)
        )
        own = around.select(Selection(driver=self.name))
        before, after = (
            own.select(Selection(last_day=day - _DAY)),
            own.select(Selection(first_day=day + _DAY)),
        )
        also_coached = {each.driver for each in dates if first <= each.day <= last} - {self.name}
        change = _change(around.sums, day, self.name, also_coached)
        return Coaching(day, marked.note, before.total, after.total, change)


def driver_case(fleet: Fleet, name: str, selection: Selection = EVERYTHING) -> DriverCase:
    """The case of one driver in the selected period. `fleet` is whole, as it has the control group."""
    if name not in fleet.choices["driver"]:
        raise InputError(Message("casework.no_such_driver", driver=name))
    return DriverCase(fleet, name, selection)


def _difference(ratio: float) -> Message:
    return Message("casework.share_lower" if ratio < 1 else "casework.share_higher", share=abs(ratio - 1))


def _change(journeys: pd.DataFrame, day: date, name: str, also_coached: set[str]) -> Change:
    days = (journeys.start.to_numpy("datetime64[D]") - np.datetime64(day, "D")).astype(int)
    is_used = (days != 0) & ~((days > 0) & journeys.driver.isin(also_coached)) & (journeys.driving_s > 0)
    journeys = journeys[is_used]
    driver, names = journeys.driver.factorize()
    if name not in names:
        return Change(Outcome.TOO_LITTLE)
    group, groups = 2 * driver + (days[is_used] > 0), 2 * len(names)
    counts, km = journeys.episodes, journeys.distance_km
    sums = group_sums(counts, group, groups), group_sums(km, group, groups)
    periods = Periods(
        *(each.reshape(-1, 2) for each in (*sums, dispersion_of(journeys, counts, km, group, groups)))
    )
    return change_after_coaching(periods, names.get_loc(name))
