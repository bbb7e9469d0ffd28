"""What is amiss with the study's trips, each with the button that mends it."""

from functools import partial
from typing import NamedTuple

from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress
from roadjury.engine.text import counted
from roadjury.gui.pages.fleet.actions import TripActions
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import button
from roadjury.gui.widgets.notice import Notice
from roadjury.sessions.trips.record import TripRecord
from roadjury.sessions.trips.start_times import DateQuestion
from roadjury.sessions.trips.store import TripStore


class LogCheck(NamedTuple):
    problems: dict[int, str]
    outdated_ids: list[int]
    copies: list[TripRecord]


def check_logs(trips: TripStore, progress: Progress) -> LogCheck:
    return LogCheck(trips.file_problems(progress), trips.outdated_ids(), trips.copies())


class LogNotice(Notice):
    """Shows the most pressing of the problems with the logs."""

    def __init__(self, actions: TripActions) -> None:
        super().__init__()
        self._actions = actions

    def show_check(self, check: LogCheck) -> None:
        missing, changed = (
            [i for i, each in check.problems.items() if each == kind] for kind in ("missing", "changed")
        )
        outdated = [trip_id for trip_id in check.outdated_ids if trip_id not in check.problems]
        if outdated:
            text = f"An earlier release measured {counted(len(outdated), 'trip')}, and in less detail."
            self.say(text, "warning", ("Read again", partial(self._actions.reread, outdated)))
        elif changed:
            text = f"The log has changed for {counted(len(changed), 'trip')}. The verdicts are older."
            self.say(text, "warning", ("Read again", partial(self._actions.reread, changed)))
        elif check.copies:
            text = str(Message("trips.copies", count=len(check.copies)))
            self.say(text, "warning", ("Remove the copies…", partial(self._actions.remove, check.copies)))
        elif missing:
            text = f"The log is missing for {counted(len(missing), 'trip')}. The verdicts are kept."
            self.say(text, "warning", ("Relink…", partial(self._actions.relink, missing)))
        else:
            self.clear()


class DateNotice(Notice):
    """Asks which of two days a log means. Neither answer is the default."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._trips = workspace.trips
        self._trip_ids: list[int] = []
        self.day_first = button("", lambda: self._answer(day_first=True))
        self.layout().replaceWidget(self.dismiss, self.day_first)  # type: ignore[union-attr]
        self.dismiss.hide()

    def show_questions(self, questions: list[DateQuestion]) -> None:
        if not questions:
            self.clear()
            return
        self._trip_ids, message = questions[0].trip_ids, questions[0].message
        self.day_first.setText(message.values["day_first"])
        self.say(
            str(message), "warning", (message.values["month_first"], lambda: self._answer(day_first=False))
        )

    def _answer(self, *, day_first: bool) -> None:
        self._trips.set_date_order(self._trip_ids, day_first=day_first)
