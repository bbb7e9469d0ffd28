"""An Excel sheet with drop-downs, for an expert who does not have the program."""

from math import ceil
from pathlib import Path
from typing import Any

from roadjury.engine.cards.deck import deck_for
from roadjury.engine.cards.presentation import Presentation
from roadjury.engine.cards.shapes import TICK_COUNT
from roadjury.engine.cards.units import SpeedUnit
from roadjury.engine.languages import ENGLISH, Language, capitalised
from roadjury.engine.panel.scale import TERMS
from roadjury.sessions.cards.answers import answer_label
from roadjury.sessions.cards.vocabulary import COMMENT, YOUR_RATING
from roadjury.sessions.export.table_files import workbook
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.packs import profile_label
from roadjury.sessions.panel.rating_session import RatingSession, shuffled
from roadjury.sessions.panel.rating_tables import ORIGIN_COLUMNS
from roadjury.sessions.panel.roster import Expert
from roadjury.sessions.panel.store import PanelStore

_CHOICES = [*(Answer(Kind.RATED, term) for term in TERMS.tolist()), Answer(Kind.CANNOT_JUDGE)]
_TRACE_COLUMN, _GUIDE_COLUMNS = 4, 6
_FACT_WIDTH, _TRACE_WIDTH, _VOTE_WIDTH, _ANSWER_WIDTH, _COMMENT_WIDTH = 22, 14, 3.3, 20, 30
"""In characters. With these, the column to fill in is in view on a screen of 1366 pixels."""
_SMALL_PT, _SMALL_PER_LINE = 9, 29
"""The type of a fact's figures, and the characters of it that fit across their column."""
_GUIDE_CHARACTERS = 115
"""What fits on one line across the `_GUIDE_COLUMNS`."""
_LINE_PT, _MOST_ROW_PT = 15, 409
_ACCENT, _TINT, _RULE, _MANY_VOTES = "#0f766e", "#dcf0ed", "#dfe4ea", "#5fb3a9"
_CELL = {"text_wrap": True, "valign": "vcenter", "bottom": 1, "bottom_color": _RULE}


def export_sheet(
    store: PanelStore, expert: Expert, unit: SpeedUnit, path: Path, language: Language = ENGLISH
) -> None:
    """A row for each card of the expert's round, with the answers that they have given so far."""
    deck = deck_for(store.study.profile, unit, store.card_settings.road_limit_kmh)
    with workbook(path) as book:
        _SheetWriter(book, RatingSession(store, expert), Presentation(deck, unit, language)).write()


class _SheetWriter:
    """The columns are the four inputs, a speed trace, the earlier round, and what the expert fills in."""

    def __init__(self, book: Any, session: RatingSession, presentation: Presentation) -> None:
        self._book, self._session, self._presentation = book, session, presentation
        self._rules = shuffled(session.rules, session.expert, session.round)
        self._sheet = book.add_worksheet(presentation.language.tr("Ratings"))
        self._first_vote = _TRACE_COLUMN + 1
        self._rating_column = self._first_vote + (len(TERMS) + 1 if session.feedback else 0)
        study, expert = session.store.study, session.expert
        origin = dict(zip(ORIGIN_COLUMNS, (study.id, study.name, profile_label(study)), strict=True))
        self._hidden = {"expert": expert.name, "expert_id": expert.id, "round": session.round, **origin}

    def write(self) -> None:
        header_row = self._write_guide()
        self._write_header(header_row)
        self._write_cards(header_row + 1)
        self._add_traces(header_row + 1)
        self._add_drop_downs(header_row + 1)
        sheet = self._sheet
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(header_row)
        # A long briefing would fill the screen if it never scrolled away.
        sheet.freeze_panes(0 if self._session.store.card_settings.briefing else header_row + 1, 0)

    def _write_guide(self) -> int:
        """Returns the first free row."""
        session, language, tr = self._session, self._presentation.language, self._presentation.language.tr
        place = tr("{study}, round {round}", study=session.store.study.name, round=session.round)
        title = " · ".join(filter(None, (session.expert.name, place, language.provenance)))
        self._sheet.write(0, 0, title, self._book.add_format({"bold": True, "font_size": 14}))
        lines = [
            tr("Each row is five seconds of simulated driving.") + " " + self._presentation.scale_note,
            tr(
                "Choose how calm or aggressive it is under “{column}”, then save this file and send it back. "
                "Comments may be shown to the panel, without your name.",
                column=tr(YOUR_RATING),
            ),
        ]
        if session.feedback:
            lines.append(
                tr("The nine narrow columns count the panel's earlier votes. You do not have to agree.")
            )
        if briefing := session.store.card_settings.briefing:
            lines.append(tr("From your facilitator") + f":\n{briefing}")
        wrapped = self._book.add_format({"text_wrap": True, "valign": "top"})
        for row, text in enumerate(lines, start=1):
            self._sheet.set_row(row, _height_pt(text, _GUIDE_CHARACTERS))
            self._sheet.merge_range(row, 0, row, _GUIDE_COLUMNS - 1, "", wrapped)
            self._sheet.write(row, 0, text, wrapped)
        return len(lines) + 1

    def _write_header(self, row: int) -> None:
        words, tr, sheet = self._presentation.words, self._presentation.language.tr, self._sheet
        columns: list[tuple[str, float]] = [(capitalised(name), _FACT_WIDTH) for name in words.inputs]
        columns.append((tr("Speed over five seconds"), _TRACE_WIDTH))
        if self._session.feedback:
            columns += [(words.term_label(term), _VOTE_WIDTH) for term in TERMS.tolist()]
            columns.append((tr("Your earlier answer"), _ANSWER_WIDTH))
            sheet.set_row(row, 7 * _LINE_PT)
        columns.append((tr(YOUR_RATING), _ANSWER_WIDTH))
        columns += [(tr("The panel's comments"), _COMMENT_WIDTH)] if self._session.feedback else []
        columns.append((tr(COMMENT), _COMMENT_WIDTH))
        heading = {"bold": True, "bottom": 2, "text_wrap": True}
        level = self._book.add_format(heading)
        upright = self._book.add_format(heading | {"rotation": 90, "align": "center", "font_size": 8})
        for at, (name, width) in enumerate(columns):
            sheet.set_column(at, at, width)
            sheet.write(row, at, name, upright if width == _VOTE_WIDTH else level)
        sheet.write_row(row, len(columns), list(self._hidden))
        sheet.set_column(len(columns), len(columns) + len(self._hidden) - 1, None, None, {"hidden": True})

    def _write_cards(self, first_row: int) -> None:
        session, words, sheet = self._session, self._presentation.words, self._sheet
        plain, to_fill, count = (
            self._book.add_format(_CELL | more)
            for more in ({}, {"bg_color": _TINT}, {"align": "center", "bold": True})
        )
        bold, small = self._book.add_format({"bold": True}), self._book.add_format({"font_size": _SMALL_PT})
        for row, rule in enumerate(self._rules, start=first_row):
            facts, answer = self._facts(rule), session.answer(rule)
            cells: list[tuple[object, Any]] = [(answer_label(answer, words), to_fill)]
            comments = [answer.comment]
            if feedback := session.feedback.get(rule):
                earlier = answer_label(session.earlier_answer(rule), words)
                cells = [*((votes or None, count) for votes in feedback.votes), (earlier, plain), *cells]
                comments.insert(0, "\n".join(feedback.comments))
            cells = [(None, plain), *cells, *((text, plain) for text in comments)]
            heights_pt = [_height_pt(level + details, _SMALL_PER_LINE) for level, details in facts]
            sheet.set_row(row, max(*heights_pt, *(_height_pt(text, _COMMENT_WIDTH) for text in comments)))
            for at, (level, details) in enumerate(facts):
                sheet.write_rich_string(row, at, bold, level, small, details, plain)
            for at, (value, style) in enumerate(cells, start=len(facts)):
                sheet.write(row, at, value, style)
            sheet.write_row(row, len(facts) + len(cells), list(self._hidden.values()))
        if session.feedback:
            shading = {
                "type": "2_color_scale",
                "min_type": "num",
                "min_value": 0,
                "min_color": "#ffffff",
                "max_color": _MANY_VOTES,
            }
            last_row, last_vote = first_row + len(self._rules) - 1, self._first_vote + len(TERMS) - 1
            sheet.conditional_format(first_row, self._first_vote, last_row, last_vote, shading)

    def _facts(self, rule: int) -> list[tuple[str, str]]:
        """Each input's term with a colon, which is all that an import reads, and the lines beneath it."""
        presentation, facts = self._presentation, []
        missed = presentation.deck.card(rule).missed_inputs
        for which, fact in enumerate(presentation.facts(rule)):
            lines = fact.comparison, fact.figure, presentation.warning(rule) if which in missed[:1] else ""
            facts.append((f"{fact.level_name}:", "".join(f"\n{line}" for line in lines if line)))
        return facts

    def _add_traces(self, first_row: int) -> None:
        """A sparkline in each row, on one scale. Their speeds are on a hidden sheet."""
        from xlsxwriter.utility import xl_range

        data, unit = self._book.add_worksheet("Traces"), self._presentation.unit
        data.hide()
        for at, rule in enumerate(self._rules):
            scene = self._presentation.scene(rule)
            data.write_row(at, 0, unit.of(scene.drive.speed_ms).round(1).tolist())
            line = {
                "range": f"Traces!{xl_range(at, 0, at, TICK_COUNT - 1)}",
                "series_color": _ACCENT,
                "weight": 1.5,
            }
            scale = {"min": 0, "max": round(scene.axis_top_kmh / unit.kmh), "show_hidden": True}
            self._sheet.add_sparkline(first_row + at, _TRACE_COLUMN, line | scale)

    def _add_drop_downs(self, first_row: int) -> None:
        # A list written into the drop-down itself may have only 255 characters.
        choices = self._book.add_worksheet("Choices")
        choices.write_column(0, 0, [answer_label(answer, self._presentation.words) for answer in _CHOICES])
        choices.hide()
        drop_down = {"validate": "list", "source": f"=Choices!$A$1:$A${len(_CHOICES)}", "show_error": False}
        last_row = first_row + len(self._rules) - 1
        self._sheet.data_validation(first_row, self._rating_column, last_row, self._rating_column, drop_down)


def _height_pt(text: str, width: int) -> int:
    """Of a row that shows all of `text`, wrapped at `width` characters."""
    lines = sum(max(ceil(len(line) / width), 1) for line in text.split("\n"))
    return min(_LINE_PT * lines + 3, _MOST_ROW_PT)
