"""A second pane beside the trip: another trip, or the same one under other rules."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from roadjury.engine.fuzzy.rules import RuleBase
from roadjury.gui.pages.trip.judged import JudgedTrip
from roadjury.gui.pages.trip.pane import TripPane
from roadjury.gui.pages.trip.shown import ShownTrip
from roadjury.gui.pages.trip.source import TripSource
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import Choice
from roadjury.gui.widgets.deferred import Deferred


class Comparison(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace, first: TripPane) -> None:
        super().__init__(first)
        self._workspace, self._first = workspace, first
        self._rule_bases: dict[str, RuleBase] = {}
        self._is_sharing = False
        self.source = TripSource(workspace, "other trip", self)
        self.choice = Choice("Compare with", on_choose=lambda _: self._choose())
        self.pane = Deferred(self._build_pane)
        self.pane.hide()
        self.source.changed.connect(self.changed)

    @property
    def rule_base(self) -> RuleBase | None:
        return self._rule_bases.get(self.choice.value)

    @property
    def trip(self) -> ShownTrip | None:
        return self.source.trip

    def offer(self, trip_names: dict[int, str]) -> None:
        workspace = self._workspace
        in_use = workspace.jury.rule_base.label
        self._rule_bases = {
            each.name: each for each in workspace.panel.rule_bases().values() if each.label != in_use
        }
        rules = [(f"Rules: {name}", name) for name in self._rule_bases]
        trips = [
            (f"Trip: {name}", key) for key, name in trip_names.items() if key != workspace.current_trip_id
        ]
        self.choice.set_options([("Compare with…", None), *rules, *trips], self.choice.value)
        self._open()

    def draw(self) -> None:
        """Fills the second pane, and gives both the same scales and span."""
        first, second, jury = self._first, self.pane.content, self._workspace.jury
        jury = replace(jury, rule_base=self.rule_base or jury.rule_base)
        # Fitting its plots to another trip must not move those that the user has set.
        with QSignalBlocker(second.timeline):
            second.show_trip(JudgedTrip.of(self.trip or first.trip, jury, self._workspace.study))
        first.match_scales(second)
        second.match_scales(first)
        self._share_span(first, second)

    def _choose(self) -> None:
        self._open()
        self.changed.emit()

    def _open(self) -> None:
        self.source.open(self.choice.value if isinstance(self.choice.value, int) else None)

    def _build_pane(self) -> TripPane:
        second = TripPane()
        second.set_narrow(True)
        second.timeline.time_picked.connect(self._first.timeline.time_picked)
        for pane, other in ((self._first, second), (second, self._first)):
            pane.timeline.hovered.connect(other.timeline.set_hover)
            pane.timeline.span_changed.connect(partial(self._share_span, pane, other))
        return second

    def _share_span(self, pane: TripPane, other: TripPane, *_: float) -> None:
        """Trips of different lengths are both shown whole, or else over the same times."""
        if self.pane.isVisible() and not self._is_sharing:
            self._is_sharing = True
            other.timeline.set_span(*(pane.chosen_span_s or (0, other.timeline.duration_s)))
            self._is_sharing = False
