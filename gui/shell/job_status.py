"""The status bar's view of running jobs."""

from PySide6.QtWidgets import QProgressBar, QWidget

from roadjury.gui.state.jobs import Jobs
from roadjury.gui.widgets.basics import button, label, row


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
        jobs.changed.connect(self._update)
        self.hide()

    def _update(self) -> None:
        titled = [(key, job) for key, job in self._jobs.running.items() if job.title]
        self.setVisible(bool(titled))
        if titled:
            self._key, job = titled[-1]
            self._title.setText(job.title + (f" (and {len(titled) - 1} more)" if len(titled) > 1 else ""))
            self._show_share(job.share)

    def _show_share(self, share: float) -> None:
        maximum, value = 100 if share else 0, int(100 * share)
        if (maximum, value) != (self._bar.maximum(), self._bar.value()):
            # Left alone, the bar has the whole window repainted here and now.
            self._bar.setUpdatesEnabled(False)
            self._bar.setMaximum(maximum)
            self._bar.setValue(value)
            self._bar.setUpdatesEnabled(True)
