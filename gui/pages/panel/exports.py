"""The files that the panel's pages write. Each asks for a path, and writes in a job."""

from collections.abc import Callable
from pathlib import Path

from roadjury.engine.fuzzy.fis import fis_text
from roadjury.engine.progress import Progress
from roadjury.gui.pages.page import Page
from roadjury.gui.widgets import dialogs
from roadjury.sessions.export.table_files import write_table
from roadjury.sessions.panel.evidence import rules_document
from roadjury.sessions.storage.files import write_text

_TABLE_KINDS = {".xlsx": "Excel workbook", ".csv": "CSV"}
_FIS_NOTE = (
    "\nIt is the type-1 system only. It leaves out the lower sets, and so the interval; the panel's doubt "
    "and evidence; how a log becomes the four inputs; episodes; and the rank."
)


def export_rules_table(page: Page, key: str) -> None:
    def write(path: Path, _: Progress) -> None:
        from roadjury.sessions.panel.export import rules_table

        write_table(path, rules_table(rules_document(page.workspace.panel, key).rule_base))

    _export(page, "rules", _TABLE_KINDS, write)


def export_rules_document(page: Page, key: str) -> None:
    store, kinds = page.workspace.panel, {".json": "RoadJury rules"}
    note = "\nThe file has their profile and evidence, and no names."
    _export(
        page, "rules", kinds, lambda path, _: write_text(path, rules_document(store, key).to_json()), note
    )


def export_fis(page: Page, key: str) -> None:
    def write(path: Path, _: Progress) -> None:
        document = rules_document(page.workspace.panel, key)
        write_text(
            path, fis_text(document.rule_base, (document.profile or page.workspace.study.profile).variables)
        )

    _export(page, "rules", {".fis": "MATLAB fuzzy inference system"}, write, _FIS_NOTE)


def export_ratings(page: Page, *, real_names: bool) -> None:
    def write(path: Path, _: Progress) -> None:
        from roadjury.sessions.panel.export import ratings_table

        write_table(path, ratings_table(page.workspace.panel, real_names=real_names))

    _export(page, "ratings", _TABLE_KINDS, write)


def export_report(page: Page, *, real_names: bool) -> None:
    from roadjury.sessions.report.files import REPORT_KINDS
    from roadjury.sessions.report.panel import write_panel_report

    def write(path: Path, progress: Progress) -> None:
        write_panel_report(page.workspace.study, path, real_names=real_names, progress=progress)

    _export(page, "panel report", REPORT_KINDS, write)


def _export(
    page: Page, what: str, kinds: dict[str, str], write: Callable[[Path, Progress], object], note: str = ""
) -> None:
    if path := dialogs.ask_save_path(
        page, f"Export the {what}", f"{page.workspace.study.name} {what}", kinds
    ):
        page.workspace.jobs.run(
            f"export {path}",
            f"Writing the {what}",
            lambda progress: write(path, progress),
            lambda _: page.notice.say(f"Wrote the {what} to {path}{note}"),
        )
