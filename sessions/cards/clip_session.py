"""One expert's way through the clips of the check round. Each answer is saved at once."""

from roadjury.engine.panel.clips import Clip
from roadjury.engine.panel.scale import UNRATED
from roadjury.sessions.panel.roster import Expert
from roadjury.sessions.panel.store import PanelStore


class ClipSession:
    """Only the last answer can be seen again, so that nobody can look up how they rated a repeated clip."""

    def __init__(self, store: PanelStore, expert: Expert) -> None:
        self._check, self._expert = store.check, expert
        self._showings = store.check.showings(expert)
        self._answers = store.check.answers(expert)
        self._previous: int | None = None
        self._position = self._first_open()

    @property
    def clip(self) -> Clip | None:
        """The clip on show; None once all are answered."""
        return None if self._position is None else self._showings[self._position].clip

    @property
    def source(self) -> tuple[int, float] | None:
        """The id of the trip that the clip on show was cut from, and its start in seconds. None in a pack."""
        return None if self._position is None else self._check.source(self._showings[self._position].id)

    @property
    def term(self) -> int:
        """The answer to the clip on show, after going back to it."""
        return (
            UNRATED
            if self._position is None
            else self._answers.get(self._showings[self._position].id, UNRATED)
        )

    @property
    def can_go_back(self) -> bool:
        return self._previous is not None

    def progress(self) -> tuple[int, int]:
        """Clips done, and clips in all."""
        return self._check.progress(self._expert)

    def rate(self, term: int) -> None:
        """Answers the clip and shows the next open one. `UNRATED` means "cannot judge"."""
        if self._position is not None:
            showing_id = self._showings[self._position].id
            self._check.record(self._expert, showing_id, term)
            self._answers[showing_id] = term
            self._previous, self._position = self._position, self._first_open()

    def back(self) -> None:
        if self._previous is not None:
            self._position, self._previous = self._previous, None

    def _first_open(self) -> int | None:
        return next((at for at, each in enumerate(self._showings) if each.id not in self._answers), None)
