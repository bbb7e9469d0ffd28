"""Under the map: the street that was clicked, and the button that corrects its limit."""

from math import inf

from PySide6.QtWidgets import QWidget

from roadjury.engine.roads.classes import RoadClass
from roadjury.engine.roads.user_limits import Correction
from roadjury.engine.roads.ways import Ways
from roadjury.gui.pages.map.limit_dialog import USUAL_KMH, LimitDialog
from roadjury.gui.pages.map.panels import UNNAMED_ROAD
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import button, label, row


class StreetBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.street: Ways | None = None
        self.text = label(role="muted", wrap=True)
        self.correct = button("Correct limit…", self._correct)
        self.setLayout(row(4, (self.text, 1), self.correct))
        self.setMinimumHeight(self.correct.sizeHint().height())

    def show_street(self, street: Ways | None) -> None:
        self.street = street
        self.correct.setVisible(street is not None)
        if street is None:
            has_streets = self._workspace.study.roads.road_map is not None
            self.text.setText(
                "Wheel: zoom. Drag: pan." + " Click a street to see or correct its limit." * has_streets
            )
            return
        limits = " and ".join("no limit" if kmh == inf else f"{kmh:.0f} km/h" for kmh in street.limits_kmh(0))
        parts = [
            street.name[0] or UNNAMED_ROAD,
            RoadClass(street.road_class[0]).tag.replace("_", " "),
            f"{limits} on the map" if limits else "its limit is not mapped",
        ]
        if corrected_kmh := self._corrected_kmh(street):
            parts.append(f"corrected to {corrected_kmh:.0f} km/h")
        self.text.setText(" · ".join(parts))

    def _corrected_kmh(self, street: Ways) -> float | None:
        return self._workspace.study.roads.corrections_kmh.get(int(street.way_id[0]))

    def _correct(self) -> None:
        assert self.street
        mapped_kmh = next((kmh for kmh in self.street.limits_kmh(0) if kmh < inf), USUAL_KMH)
        limit_kmh, name = self._corrected_kmh(self.street) or mapped_kmh, self.street.name[0] or UNNAMED_ROAD
        LimitDialog(self, self._workspace, Correction(limit_kmh, int(self.street.way_id[0]), name)).open()
