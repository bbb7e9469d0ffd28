"""A clip of real driving in the check round, rated blind: no verdict, driver, place or rule is shown."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from roadjury.engine.cards.presentation import Presentation
from roadjury.engine.fuzzy.rules import INPUTS
from roadjury.engine.panel.scale import UNRATED
from roadjury.gui.pages.rating.clip_video import ClipVideo
from roadjury.gui.pages.rating.keys import shortcut_of
from roadjury.gui.pages.rating.parts import TermBar, side_button
from roadjury.gui.pages.rating.stage import Stage
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, card, column, label, named, row
from roadjury.sessions.cards.clip_session import ClipSession


class ClipView(QWidget):
    stepped = Signal()
    """The session has changed."""

    def __init__(
        self, clips: ClipSession, presentation: Presentation, videos: Workspace | None = None
    ) -> None:
        """`videos` is the workspace whose footage to show, if any."""
        tr = presentation.language.tr
        super().__init__(accessibleName=tr("Clip"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.clips, self._presentation = clips, presentation
        self.count, self.note = label(role="heading"), label(role="caption", wrap=True)
        self.bar = named(QProgressBar(textVisible=False), tr("Progress"))
        self.stage, self.terms = Stage(), TermBar(presentation.words)
        self.video = videos and ClipVideo(videos, self.stage, clips)
        self.figures = [(label(role="heading"), label()) for _ in INPUTS]
        figures = row(6, *((column(*pair, spacing=1), 1) for pair in self.figures), spacing=14)
        self.back_button = side_button(tr("← Back"), self.undo)
        self.cannot_button = side_button(tr("Cannot judge (0)"), lambda: self._rate(UNRATED))
        self.setLayout(
            column(
                row(self.count, (self.bar, 1), spacing=14),
                (card((self.stage, 100), STRETCH, figures, self.note), 1),
                label(
                    tr("How calm or aggressive is the driving in the shaded part of the chart?"), "heading"
                ),
                self.terms,
                row(self.back_button, self.cannot_button, STRETCH),
            )
        )
        self.terms.chosen.connect(self._rate)

    def refresh(self) -> None:
        if (clip := self.clips.clip) is None:
            return
        tr, (done, total) = self._presentation.language.tr, self.clips.progress()
        if self.video:
            self.video.load()
        self.stage.play(self._presentation.clip_scene(clip))
        for (name, figure), texts in zip(self.figures, self._presentation.clip_figures(clip), strict=True):
            name.setText(texts[0])
            figure.setText(texts[1])
        is_drawn = self.stage.picture.currentWidget() is self.stage.road
        notes = [tr("The road is drawn along the car's path; other traffic was not recorded.")] * is_drawn
        notes += [] if clip.limit_kmh else [tr("No speed limit is known here.")]
        self.note.setText(" ".join(notes))
        self.count.setText(tr("{done} of {total} answered", done=done, total=total))
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        self.terms.mark(self.clips.term)
        self.back_button.setEnabled(self.clips.can_go_back)

    def undo(self) -> None:
        """Goes back to the clip that was answered last."""
        if self.clips.can_go_back:
            self.clips.back()
            self.stepped.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (key := shortcut_of(event)).isdigit():
            self._rate(int(key))
        elif key == "U" or event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Backspace):
            self.undo()
        else:
            event.ignore()

    def _rate(self, term: int) -> None:
        self.clips.rate(term)
        self.stepped.emit()
