"""`roadjury.report` and `roadjury.panel_report`: a study to a PDF or HTML file."""

from pathlib import Path

from roadjury.engine.progress import Progress, ignore_progress
from roadjury.sessions.export.outputs import check_outputs
from roadjury.sessions.export.study_tables import Disclosure
from roadjury.sessions.fleet.selection import EVERYTHING, Selection
from roadjury.sessions.report.panel import write_panel_report
from roadjury.sessions.report.writing import write_report
from roadjury.sessions.study import Study
from roadjury.sessions.study_file import AnyPath


def report(
    study: Study,
    path: AnyPath,
    *,
    selection: Selection = EVERYTHING,
    real_names: bool = False,
    coordinates: bool = False,
    progress: Progress = ignore_progress,
) -> None:
    """Writes the fleet's report, or one driver's if `selection` names one, as PDF or HTML by the suffix.

    Experts are named only with `real_names`, and places only with `coordinates`.
    """
    check_outputs([Path(path)])
    write_report(study, Path(path), Disclosure(real_names, coordinates), progress, selection=selection)


def panel_report(
    study: Study, path: AnyPath, *, real_names: bool = False, progress: Progress = ignore_progress
) -> None:
    """Writes the record of the study's panel, as PDF or HTML by the suffix."""
    check_outputs([Path(path)])
    write_panel_report(study, Path(path), real_names=real_names, progress=progress)
