"""Saves a report as a PDF or HTML file."""

from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.sessions.report.blocks import Report
from roadjury.sessions.storage.files import replacing, write_text

REPORT_KINDS = {".pdf": "PDF document", ".html": "Web page"}


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in REPORT_KINDS:
        raise InputError(Message("report.wrong_suffix", suffixes=tuple(REPORT_KINDS)), path)


def save_report(report: Report, path: Path, progress: Progress = ignore_progress) -> None:
    """The suffix of `path` chooses the format. An earlier file stays as it was until the new one is whole."""
    check_suffix(path)
    if path.suffix.lower() == ".pdf":
        from roadjury.sessions.report.pdf import render_pdf

        content = render_pdf(report, progress)
        with replacing(path) as draft:
            draft.write_bytes(content)
    else:
        from roadjury.sessions.report.html import render_html

        write_text(path, render_html(report))
