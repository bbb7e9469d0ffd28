"""The choices for the next training. The study remembers them."""

from dataclasses import asdict

from PySide6.QtWidgets import QWidget

from roadjury.engine.workload.examples import Protocol
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.levels import DEFAULT_MOST_LEVELS, MOST_LEVELS
from roadjury.engine.workload.model import Learner
from roadjury.gui.pages.workload.model_view import MODEL_TITLES
from roadjury.gui.widgets.basics import Choice, label, row
from roadjury.sessions.study import Study

_SETTING = "workload_training"


class SettingsBar(QWidget):
    def __init__(self, study: Study) -> None:
        super().__init__()

        def remember(_: object) -> None:
            study.set_setting(_SETTING, asdict(self.settings))

        searches = [(f"Best of 2 to {most}", (None, most)) for most in (DEFAULT_MOST_LEVELS, MOST_LEVELS)]
        fixed = [(str(count), (count, DEFAULT_MOST_LEVELS)) for count in range(2, MOST_LEVELS + 1)]
        protocols = [("Held-out minutes", Protocol.BLOCKED), ("Second half (the paper's)", Protocol.HALVES)]
        self.learner = Choice("Model", [(MODEL_TITLES[each], each) for each in Learner], remember)
        self.levels = Choice("Number of levels", [*searches, *fixed], remember)
        self.protocol = Choice("Test on", protocols, remember)
        self.setLayout(
            row(
                label("Model", "muted"),
                self.learner,
                4,
                label("Levels", "muted"),
                self.levels,
                4,
                label("Test on", "muted"),
                self.protocol,
                spacing=6,
            )
        )
        last = TrainingSettings(**study.setting(_SETTING, {}))
        self.learner.choose(last.learner)
        self.levels.choose((last.level_count, last.most_levels))
        self.protocol.choose(last.protocol)

    @property
    def settings(self) -> TrainingSettings:
        count, most = self.levels.value
        return TrainingSettings(self.learner.value, count, most, self.protocol.value)
