"""How the study's trips are measured, and the speed limit for logs that give none."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from roadjury.engine.compare.filters import FILTER_NAMES
from roadjury.engine.pipeline import MeasureSettings
from roadjury.gui.pages.profile.corner_form import number_field
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, Choice, button, card, label, row

_LIMIT = (
    "Speeding is judged against the limit in the log, or else your zones and maps. This limit applies "
    "wherever those give none. With no limit at all, speeding is not judged."
)


class MeasuringTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.filter = Choice("Filter", [(name, str(key)) for key, name in FILTER_NAMES.items()])
        self.length = number_field("Window length", 1, 600, "s")
        self.step = number_field("Window step", 0.1, 600, "s")
        self.apply = button("Apply and read the trips again", self._apply, "primary")
        self.has_limit = QCheckBox("Use this limit")
        self.limit = number_field("Speed limit", 5, 400, "km/h", decimals=0)
        self.limit.setValue(50)
        self.limit.setSingleStep(10)

        form = QFormLayout()
        for field in (self.filter, self.length, self.step):
            field.setFixedWidth(170)
            form.addRow(field.accessibleName(), field)
        about = (
            "Each trip is smoothed, then scored in windows. Hard manoeuvres, speeding and the rank do not "
            "depend on the windows. The road profile was drawn for the smoother."
        )
        measuring = card(
            label(about, "muted", wrap=True), form, row(self.apply, STRETCH), STRETCH, title="Windows"
        )
        limit = card(
            label(_LIMIT, "muted", wrap=True),
            row(self.has_limit, self.limit, STRETCH),
            STRETCH,
            title="Speed limit",
        )
        self.setLayout(row((measuring, 1), (limit, 1), spacing=10))

        self._show_settings()
        for signal in (self.filter.currentIndexChanged, self.length.valueChanged, self.step.valueChanged):
            signal.connect(self._enable_apply)
        self.has_limit.toggled.connect(self._set_limit)
        self.limit.valueChanged.connect(self._set_limit)

    def show_limit(self) -> None:
        jury = self._workspace.jury
        with QSignalBlocker(self.has_limit), QSignalBlocker(self.limit):
            self.has_limit.setChecked(jury.speed_limit_kmh is not None)
            self.limit.setValue(jury.speed_limit_kmh or self.limit.value())
        self.limit.setEnabled(self.has_limit.isChecked())

    def _show_settings(self) -> None:
        settings = self._workspace.study.measure_settings
        self.filter.choose(settings.filter)
        self.length.setValue(settings.window_s)
        self.step.setValue(settings.step_s)
        self._enable_apply()

    def _chosen(self) -> MeasureSettings:
        return MeasureSettings(self.filter.value, self.length.value(), self.step.value())

    def _enable_apply(self) -> None:
        self.apply.setEnabled(self._chosen() != self._workspace.study.measure_settings)

    def _apply(self) -> None:
        self._workspace.study.measure_settings = self._chosen()
        self._enable_apply()
        self._workspace.command("reread")()

    def _set_limit(self) -> None:
        self._workspace.set_speed_limit(self.limit.value() if self.has_limit.isChecked() else None)
