"""Everything that a report says something about, read from the study once."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from roadjury.engine.panel.agreement import Agreement, measure_agreement
from roadjury.engine.panel.panel import Panel
from roadjury.engine.progress import Progress
from roadjury.engine.style.episodes import Episode
from roadjury.engine.style.verdicts import Verdicts
from roadjury.engine.text import readable
from roadjury.engine.workload.model import WorkloadModel
from roadjury.sessions.export.study_tables import Disclosure, JudgedFleet, judge_fleet
from roadjury.sessions.fleet.totals import Totals, totals
from roadjury.sessions.study import Study

LEAST_WINDOWS = 24
"""Fewer scored windows say little about a driver or a trip, so these rank after the others."""


@dataclass(frozen=True, eq=False)
class Evidence:
    study: Study
    disclosure: Disclosure
    fleet: JudgedFleet
    panel: Panel
    rule_base_key: str
    """Which of `PanelStore.rule_bases` judged the trips."""
    workload_models: Mapping[str, WorkloadModel]
    """The personal ones, by driver."""

    @classmethod
    def of(cls, study: Study, disclosure: Disclosure, progress: Progress) -> "Evidence":
        store, models = study.panel, study.workload.personal_models()
        return cls(study, disclosure, judge_fleet(study, progress), store.panel(), store.in_use()[0], models)

    @cached_property
    def agreement(self) -> Agreement | None:
        return measure_agreement(self.panel) if self.panel.has_ratings else None

    @cached_property
    def drivers(self) -> list[Totals]:
        """The most aggressive first."""
        return sorted(self.fleet.drivers, key=_concern, reverse=True)

    @cached_property
    def trips(self) -> list[tuple[int, Totals]]:
        """Each trip's position in the fleet, and its totals; the most aggressive first."""
        trips = enumerate(totals(row.record.name, [row]) for row in self.fleet.rows)
        return sorted(trips, key=lambda trip: _concern(trip[1]), reverse=True)

    @cached_property
    def episodes(self) -> list[tuple[int, Episode]]:
        """Each with its trip's position in the fleet; the worst first."""
        episodes = [
            (index, episode) for index, trip in enumerate(self.fleet.trips) for episode in trip.episodes
        ]
        return sorted(episodes, key=lambda each: -each[1].severity)

    @property
    def panel_is_simulated(self) -> bool:
        """Then its names are no secret, and the report must not pass it off as real."""
        return all(expert.is_simulated for expert in self.study.panel.members())

    @cached_property
    def names_not_loaded(self) -> list[str]:
        """Names only: a cause may quote the log's folder or its coordinates."""
        return [readable(path.name) for path in self.study.trips.not_loaded()]

    @cached_property
    def has_named_drivers(self) -> bool:
        """Otherwise each trip is its own driver."""
        return any(record.driver != record.name for record in self.fleet.records)


def harshest_window(verdicts: Verdicts, episode: Episode) -> int:
    """Where the episode's main cause is largest."""
    return episode.peak_window


def _concern(each: Totals) -> tuple[bool, bool, float, float]:
    summary = each.summary
    if not summary.scored:
        return False, False, 0, 0
    return True, summary.scored >= LEAST_WINDOWS, summary.shares[-1], summary.score
