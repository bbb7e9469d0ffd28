"""From a study to a report file."""

from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.sessions.casework.driver_case import driver_case
from roadjury.sessions.export.study_tables import NO_DISCLOSURE, Disclosure
from roadjury.sessions.fleet.selection import EVERYTHING, Selection
from roadjury.sessions.report import basis, findings, listings, phrases
from roadjury.sessions.report.blocks import Report, display_name
from roadjury.sessions.report.driver_report import driver_report
from roadjury.sessions.report.files import check_suffix, save_report
from roadjury.sessions.report.fleet_data import FleetData
from roadjury.sessions.study import Study
from roadjury.sessions.workload.summaries import summarise_workloads


def write_report(
    study: Study,
    path: Path,
    disclosure: Disclosure = NO_DISCLOSURE,
    progress: Progress = ignore_progress,
    *,
    selection: Selection = EVERYTHING,
) -> None:
    """Writes the fleet's report, or one driver's if `selection` names one, as PDF or HTML by the suffix."""
    check_suffix(path)
    if selection.driver is None:
        summarise_workloads(study, part_of(progress, 0, 3))
    fleet = study.fleet.load(part_of(progress, 1, 3))
    for name in ("tag", "vehicle"):
        if (wanted := getattr(selection, name)) is not None and wanted not in fleet.choices[name]:
            raise InputError(Message(f"report.no_such_{name}", name=wanted))
    if selection.driver is None:
        report = fleet_report(FleetData(study, fleet.select(selection), disclosure))
    else:
        case = driver_case(fleet, selection.driver, selection)
        report = driver_report(study, case, with_places=disclosure.coordinates)
    save_report(report, path, part_of(progress, 2, 3))


def fleet_report(data: FleetData) -> Report:
    sections = [
        findings.attention(data),
        *findings.overview(data),
        findings.trust(data),
        *listings.worst_episodes(data),
        *listings.listings(data),
        basis.panel(data),
        *basis.workload(data),
        *basis.quality(data),
        basis.reproduction(data),
    ]
    return Report(display_name(data.study.name), phrases.subtitle(data.fleet), sections)
