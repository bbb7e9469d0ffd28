"""The pages, in the sidebar's order. Their code is imported late, to keep the start quick."""

import threading
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from roadjury.gui.pages.page import Page
from roadjury.gui.state.workspace import Workspace


@dataclass(frozen=True)
class PageEntry:
    group: str
    title: str
    module: str
    """Within `gui.pages`."""
    class_name: str
    manual: str
    """The page of docs/ that Help opens."""

    def load(self) -> ModuleType:
        return import_module(f"roadjury.gui.pages.{self.module}")

    def build(self, workspace: Workspace) -> Page:
        return getattr(self.load(), self.class_name)(workspace)


PAGES = {
    "start": PageEntry("", "Start", "start", "StartPage", "engineer"),
    "experts": PageEntry("Panel", "Experts", "panel.experts_page", "ExpertsPage", "facilitator"),
    "rate": PageEntry("Panel", "Rate", "rating.page", "RatePage", "expert"),
    "consensus": PageEntry("Panel", "Consensus", "panel.consensus_page", "ConsensusPage", "facilitator"),
    "agreement": PageEntry("Panel", "Agreement", "panel.agreement_page", "AgreementPage", "facilitator"),
    "check_round": PageEntry("Panel", "Check round", "panel.check.page", "CheckPage", "check-round"),
    "fleet": PageEntry("Driving", "Fleet", "fleet.page", "FleetPage", "engineer"),
    "driver": PageEntry("Driving", "Driver", "driver.page", "DriverPage", "casework"),
    "inbox": PageEntry("Driving", "Inbox", "inbox.page", "InboxPage", "engineer"),
    "trip": PageEntry("Driving", "Trip", "trip.page", "TripPage", "engineer"),
    "map": PageEntry("Driving", "Map", "map.page", "MapPage", "maps"),
    "workload": PageEntry("Driving", "Workload", "workload.page", "WorkloadPage", "workload"),
    "profile": PageEntry("Method", "Profile", "profile.page", "ProfilePage", "profiles"),
    "compare": PageEntry("Method", "Compare", "compare.page", "ComparePage", "comparison"),
}


def preload_pages() -> None:
    """Imports the pages' code in the background, so that no first visit has to wait for it."""

    def work() -> None:
        for entry in PAGES.values():
            entry.load()

    threading.Thread(target=work, name="preload", daemon=True).start()
