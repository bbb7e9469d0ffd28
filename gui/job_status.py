"""The status bar's view of running jobs."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from gui.jobs import Jobs
from gui.widgets.basics import button, label, row


class JobStatus(QWidget):
    """Shows the newest job that has a title, and can cancel it."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._key = jobs, ""
        self._title = label()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(160)
        self.cancel = button("Cancel", lambda: jobs.cancel(self._key), "quiet")
        self.setLayout(row(self._title, self._bar, self.cancel))
        # A progress bar repaints the window at once, so it moves in a turn of its own, and not too often.
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._advance)
        jobs.changed.connect(self._update)
        self.hide()

    def _update(self) -> None:
        titled = [(key, job) for key, job in self._jobs.running.items() if job.title]
        self.setVisible(bool(titled))
        if titled:
            self._key, job = titled[-1]
            self._title.setText(job.title + (f" (and {len(titled) - 1} more)" if len(titled) > 1 else ""))
            if not self._timer.isActive():
                self._bar.setMaximum(0)
                self._timer.start()

    def _advance(self) -> None:
        if job := self._jobs.running.get(self._key):
            self._bar.setMaximum(100 if job.share else 0)
            self._bar.setValue(int(100 * job.share))
        else:
            self._timer.stop()
