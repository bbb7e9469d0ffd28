"""From a study to a report file."""

from datetime import date
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.sessions.export.study_tables import NO_DISCLOSURE, Disclosure
from roadjury.sessions.report import basis
from roadjury.sessions.report.blocks import Report
from roadjury.sessions.report.driving import driving, listings
from roadjury.sessions.report.evidence import Evidence
from roadjury.sessions.report.findings import findings
from roadjury.sessions.storage.files import replacing, write_text
from roadjury.sessions.study import Study

REPORT_KINDS = {".pdf": "PDF document", ".html": "Web page"}


def write_report(
    study: Study, path: Path, disclosure: Disclosure = NO_DISCLOSURE, progress: Progress = ignore_progress
) -> None:
    """As PDF or HTML, by the suffix of `path`."""
    suffix = path.suffix.lower()
    if suffix not in REPORT_KINDS:
        raise InputError(f"{path}: a report's name must end in {' or '.join(REPORT_KINDS)}")
    report = build_report(study, disclosure, part_of(progress, 0, 2))
    if suffix == ".pdf":
        from roadjury.sessions.report.pdf import render_pdf

        content = render_pdf(report, part_of(progress, 1, 2))
        with replacing(path) as draft:
            draft.write_bytes(content)
    else:
        from roadjury.sessions.report.html import render_html

        write_text(path, render_html(report))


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
