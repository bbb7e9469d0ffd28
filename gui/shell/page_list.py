"""The pages, in the sidebar's order. Their code is imported late, to keep the start quick."""

import threading
from dataclasses import dataclass
from importlib import import_module

from roadjury.gui.pages.page import Page
from roadjury.gui.state.workspace import Workspace


@dataclass(frozen=True)
class PageEntry:
    group: str
    title: str
    module: str
    class_name: str
    manual: str
    """The page of docs/ that Help opens."""

    def build(self, workspace: Workspace) -> Page:
        return getattr(import_module(self.module), self.class_name)(workspace)


PAGES = {
    "start": PageEntry("", "Start", "roadjury.gui.pages.start", "StartPage", "engineer"),
    "experts": PageEntry(
        "Panel", "Experts", "roadjury.gui.pages.panel.experts_page", "ExpertsPage", "facilitator"
    ),
    "rate": PageEntry("Panel", "Rate", "roadjury.gui.pages.rating.page", "RatePage", "expert"),
    "consensus": PageEntry(
        "Panel", "Consensus", "roadjury.gui.pages.panel.consensus_page", "ConsensusPage", "facilitator"
    ),
    "agreement": PageEntry(
        "Panel", "Agreement", "roadjury.gui.pages.panel.agreement_page", "AgreementPage", "facilitator"
    ),
    "fleet": PageEntry("Driving", "Fleet", "roadjury.gui.pages.fleet.page", "FleetPage", "engineer"),
    "trip": PageEntry("Driving", "Trip", "roadjury.gui.pages.trip.page", "TripPage", "engineer"),
    "map": PageEntry("Driving", "Map", "roadjury.gui.pages.map.page", "MapPage", "maps"),
    "workload": PageEntry(
        "Driving", "Workload", "roadjury.gui.pages.workload.page", "WorkloadPage", "workload"
    ),
    "profile": PageEntry("Method", "Profile", "roadjury.gui.pages.profile.page", "ProfilePage", "profiles"),
    "compare": PageEntry("Method", "Compare", "roadjury.gui.pages.compare.page", "ComparePage", "comparison"),
}


def preload_pages() -> None:
    """Imports the pages' code in the background, so that no first visit has to wait for it."""

    def work() -> None:
        for entry in PAGES.values():
            import_module(entry.module)

    threading.Thread(target=work, name="preload", daemon=True).start()
