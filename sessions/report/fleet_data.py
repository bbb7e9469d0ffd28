"""What the sections of the fleet report draw on: its tables, and no trip's arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from roadjury.engine.panel.rules_document import RulesDocument
from roadjury.engine.style.tables import Judged
from roadjury.engine.text import readable
from roadjury.sessions.export.study_tables import Disclosure
from roadjury.sessions.panel.evidence import rules_document
from roadjury.sessions.report.blocks import display_name
from roadjury.sessions.study import Study
from roadjury.sessions.trips.record import TripRecord

if TYPE_CHECKING:
    import pandas as pd

    from roadjury.sessions.fleet.tables import Fleet


@dataclass(frozen=True, eq=False)
class FleetData:
    study: Study
    fleet: "Fleet"
    disclosure: Disclosure

    @cached_property
    def rule_base_key(self) -> str:
        """Which of `PanelStore.rule_bases` judged the trips."""
        return self.study.panel.in_use()[0]

    @cached_property
    def rules(self) -> RulesDocument:
        return rules_document(self.study.panel, self.rule_base_key)

    @cached_property
    def records(self) -> list[TripRecord]:
        return self.study.trips.records(self.fleet.trips.index)

    @cached_property
    def drivers(self) -> "pd.DataFrame":
        """The highest percentile first, and those without one last."""
        return self.fleet.drivers.sort_values(["percentile", "episodes"], ascending=False)

    @cached_property
    def trips(self) -> "pd.DataFrame":
        """In the order of `drivers`."""
        return self.fleet.trips.sort_values(["percentile", "episodes"], ascending=False)

    @cached_property
    def episodes(self) -> "pd.DataFrame":
        """Those that count, the worst first."""
        return self.fleet.episodes.query("decision != 'dismissed'")

    @cached_property
    def names_not_loaded(self) -> list[str]:
        """Names only: a cause may quote the log's folder or its coordinates."""
        return [display_name(readable(path.name)) for path in self.study.trips.not_loaded()]

    @cached_property
    def has_named_drivers(self) -> bool:
        """Otherwise each trip is its own driver."""
        return bool((self.fleet.trips.driver != self.fleet.trips.trip).any())

    @property
    def noun(self) -> str:
        """What the rows of `drivers` are."""
        return "driver" if self.has_named_drivers else "trip"


def judged_trip(study: Study, trip_id: int) -> Judged:
    [record] = study.trips.records([trip_id])
    return study.fleet.judged(record)
