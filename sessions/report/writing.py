"""From a study to a report file."""

from datetime import date
from pathlib import Path

from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.sessions.export.study_tables import NO_DISCLOSURE, Disclosure
from roadjury.sessions.report import basis
from roadjury.sessions.report.blocks import Report
from roadjury.sessions.report.driving import driving, listings
from roadjury.sessions.report.evidence import Evidence
from roadjury.sessions.report.files import check_suffix, save_report
from roadjury.sessions.report.findings import findings
from roadjury.sessions.study import Study


def write_report(
    study: Study, path: Path, disclosure: Disclosure = NO_DISCLOSURE, progress: Progress = ignore_progress
) -> None:
    """Writes the study's report, as PDF or HTML by the suffix of `path`."""
    check_suffix(path)
    save_report(build_report(study, disclosure, part_of(progress, 0, 2)), path, part_of(progress, 1, 2))


def build_report(study: Study, disclosure: Disclosure, progress: Progress = ignore_progress) -> Report:
    evidence = Evidence.of(study, disclosure, progress)
    sections = [
        findings(evidence),
        *driving(evidence),
        basis.panel(evidence),
        basis.workload(evidence),
        *basis.quality(evidence),
        *listings(evidence),
        basis.reproduction(evidence),
    ]
    return Report(study.name, f"Driving style report, {date.today():%Y-%m-%d}, by RoadJury", sections)
