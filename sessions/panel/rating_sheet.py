"""An Excel sheet with drop-downs, for an expert who does not have the program."""

from pathlib import Path
from typing import Any

from roadjury.engine.fuzzy.rules import INPUT_LABELS, RULE_LEVELS, TERM_LABELS
from roadjury.engine.panel.scale import TERMS, term_label
from roadjury.engine.panel.scenes import SpeedUnit, rule_scenes
from roadjury.engine.text import counted
from roadjury.sessions.export.table_files import workbook
from roadjury.sessions.panel.judgements import Kind
from roadjury.sessions.panel.packs import profile_label
from roadjury.sessions.panel.rating_session import RatingSession, shuffled
from roadjury.sessions.panel.rating_tables import ORIGIN_COLUMNS
from roadjury.sessions.panel.store import Expert, PanelStore

_RATING = "Your rating"
_CHOICES = [*(term_label(term) for term in TERMS), Kind.CANNOT_JUDGE.label]
_HEADER_ROW = 3
_GUIDE = (
    "Each row is five seconds of driving. The figures are averages over that time, not peaks.",
    f"Choose how calm or aggressive it is under “{_RATING}”, then save this file and send it back. "
    "Comments may be shown to the panel, without your name.",
)


def export_sheet(store: PanelStore, expert: Expert, unit: SpeedUnit, path: Path) -> None:
    session, study = RatingSession(store, expert), store.study
    columns = _cards(session, unit)
    origin = dict(zip(ORIGIN_COLUMNS, (study.id, study.name, profile_label(study)), strict=True))
    hidden = {"expert": expert.name, "expert_id": expert.id, "round": session.round, **origin}
    rating_at, last_row = list(columns).index(_RATING), _HEADER_ROW + len(session.rules)
    with workbook(path) as book:
        sheet, choices = book.add_worksheet("Ratings"), book.add_worksheet("Choices")
        # A list written into the drop-down itself may have only 255 characters.
        choices.write_column(0, 0, _CHOICES)
        choices.hide()
        cell = {"text_wrap": True, "valign": "vcenter", "bottom": 1, "bottom_color": "#dfe4ea"}
        plain, to_fill = book.add_format(cell), book.add_format(cell | {"bg_color": "#dcf0ed"})
        sheet.set_column(0, len(columns) - 1, 30)
        sheet.set_column(len(columns), len(columns) + len(hidden) - 1, None, None, {"hidden": True})
        title = f"{study.name}: round {session.round} for {expert.name}"
        sheet.write(0, 0, title, book.add_format({"bold": True, "font_size": 14}))
        sheet.write_column(1, 0, _GUIDE)
        sheet.write_row(_HEADER_ROW, 0, [*columns, *hidden], book.add_format({"bold": True, "bottom": 2}))
        for row, cells in enumerate(zip(*columns.values(), strict=True), start=_HEADER_ROW + 1):
            for at, text in enumerate([*cells, *hidden.values()]):
                sheet.write(row, at, text, to_fill if at == rating_at else plain)
        drop_down = {"validate": "list", "source": f"=Choices!$A$1:$A${len(_CHOICES)}", "show_error": False}
        sheet.data_validation(_HEADER_ROW + 1, rating_at, last_row, rating_at, drop_down)
        sheet.freeze_panes(_HEADER_ROW + 1, 0)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(_HEADER_ROW)


def _cards(session: RatingSession, unit: SpeedUnit) -> dict[str, list[Any]]:
    rules = shuffled(session.rules, session.expert, session.round)
    scenes = rule_scenes(session.store.study.profile, unit)
    answers = [session.answer(rule) for rule in rules]
    columns = {
        name.capitalize(): [
            f"{TERM_LABELS[at][RULE_LEVELS[rule, at]].capitalize()}: {scenes[rule].anchors()[at]}"
            for rule in rules
        ]
        for at, name in enumerate(INPUT_LABELS)
    }
    columns[_RATING] = [answer.label if answer.kind else "" for answer in answers]
    columns["Comment"] = [answer.comment for answer in answers]
    if session.feedback:
        feedback = [session.feedback[rule] for rule in rules]
        columns["You said before"] = [term_label(t) if t else "" for t in session.earlier[rules]]
        columns["The panel said"] = [
            ", ".join(f"{counted(n, 'vote')} for {t}" for t, n in zip(TERMS, each.votes, strict=True) if n)
            for each in feedback
        ]
        columns["The panel's remarks"] = ["\n".join(each.comments) for each in feedback]
    return columns
