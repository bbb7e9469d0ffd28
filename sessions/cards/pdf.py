"""The cards on A4 paper, with the nine terms to tick."""

from collections.abc import Sequence
from html import escape
from io import BytesIO
from typing import Any

from reportlab.lib.enums import TA_CENTER
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, PageBreak, PageTemplate, Paragraph, Table

from roadjury.engine.cards.presentation import Presentation
from roadjury.engine.cards.trace import Caption, Ink, Trace
from roadjury.engine.fuzzy.rules import RULES
from roadjury.engine.languages import capitalised
from roadjury.engine.panel.scale import TERMS
from roadjury.sessions.report.blocks import ACCENT, INK, MUTED, RULE
from roadjury.sessions.report.fonts import font_runs, main_font

_WIDTH_PT, _MARGIN_PT = 515, 40
_CARD_HEIGHT_PT, _CARD_GAP_PT, _PADDING_PT = 246, 10, 10
_TRACE_SIZE, _TRACE_SCALE = (430, 215), 0.74
"""The trace is laid out as on screen, and then scaled."""
_FACTS_LEFT_PT, _FACT_HEIGHT_PT = 342, 40
_INKS = {
    Ink.GRID: RULE,
    Ink.AXIS: MUTED,
    Ink.STEADY: MUTED,
    Ink.SPEEDING_UP: ACCENT,
    Ink.BRAKING: "#a4489b",
    Ink.TEXT: INK,
}


def render_cards(presentation: Presentation, rules: Sequence[int], briefing: str = "") -> bytes:
    """A page of instructions, and then the cards in the order of `rules`."""
    language, content = presentation.language, BytesIO()
    title = language.tr("Rating cards")
    footer = " · ".join(filter(None, (title, presentation.deck.profile.name, language.provenance)))

    def decorate(canvas: Canvas, document: BaseDocTemplate) -> None:
        _place(canvas, _paragraph(f"{footer} · {document.page}", 7.5, MUTED), _MARGIN_PT, 32, _WIDTH_PT)

    frame = Frame(_MARGIN_PT, _MARGIN_PT, _WIDTH_PT, A4[1] - 2 * _MARGIN_PT, 0, 0, 0, 0)
    cards = [_Card(presentation, rule) for rule in rules]
    BaseDocTemplate(
        content,
        pagesize=A4,
        pageTemplates=[PageTemplate(frames=[frame], onPage=decorate)],
        title=title,
        author="RoadJury",
        creator="RoadJury",
        lang=language.code,
    ).build([_paragraph(title, 24, bold=True), *_instructions(presentation, briefing), PageBreak(), *cards])
    return content.getvalue()


def _instructions(presentation: Presentation, briefing: str) -> list[Flowable]:
    tr, words = presentation.language.tr, presentation.words
    texts = (
        tr(
            "Each card is five seconds of simulated driving. The chart shows the speed and the sideways "
            "force, and the words beside it say the same."
        ),
        presentation.scale_note,
        tr(
            "Tick how calm or aggressive the driving is. There are no right answers: judge as you would from "
            "the passenger seat."
        ),
    )
    parts = [_paragraph(text, 11, spaceBefore=10) for text in texts]
    scale = [
        [_paragraph(str(term), 11, bold=True), _paragraph(capitalised(words.term(term)), 11)]
        for term in TERMS
    ]
    parts.append(Table(scale, [24, 300], hAlign="LEFT", spaceBefore=12))
    if briefing:
        parts.append(_paragraph(tr("From your facilitator"), 13, ACCENT, bold=True, spaceBefore=18))
        parts += [_paragraph(line, 11, spaceBefore=6) for line in briefing.splitlines() if line.strip()]
    return [*parts, _paragraph(tr("Name") + ": " + "_" * 50, 11, spaceBefore=30)]


class _Card(Flowable):
    def __init__(self, presentation: Presentation, rule: int) -> None:
        super().__init__()
        self._presentation, self._rule = presentation, rule
        self.width, self.height, self.spaceAfter = _WIDTH_PT, _CARD_HEIGHT_PT, _CARD_GAP_PT

    def draw(self) -> None:
        canvas, top = self.canv, self.height - _PADDING_PT
        canvas.setStrokeColor(RULE)
        canvas.roundRect(0, 0, self.width, self.height, 6)
        self._draw_trace(top)
        self._draw_facts(top)
        warning = _paragraph(self._presentation.warning(self._rule), 8, bold=True)
        _place(canvas, warning, _PADDING_PT, 78, self.width - 2 * _PADDING_PT)
        # The card's terms as rating tables spell them, for whoever types the answers in.
        _place(canvas, _paragraph("-".join(RULES[self._rule]), 6, MUTED), _PADDING_PT, 11, self.width)
        self._draw_terms()

    def _draw_trace(self, top: float) -> None:
        canvas = self.canv
        canvas.saveState()
        canvas.translate(_PADDING_PT, top + 2)
        canvas.scale(_TRACE_SCALE, _TRACE_SCALE)
        canvas.setLineJoin(1)
        canvas.setFont(main_font(), 11)
        draw_text = {
            "start": canvas.drawString,
            "middle": canvas.drawCentredString,
            "end": canvas.drawRightString,
        }
        for mark in Trace(self._presentation.scene(self._rule), *_TRACE_SIZE).marks():
            if isinstance(mark, Caption):
                canvas.setFillColor(_INKS[mark.ink])
                draw_text[mark.anchor](mark.x, -mark.y - 4, mark.text)
                continue
            canvas.setStrokeColor(_INKS[mark.ink])
            canvas.setLineWidth(mark.width)
            canvas.setDash([4, 3] if mark.is_dashed else [])
            path = canvas.beginPath()
            for index, (x, y) in enumerate(mark.points):
                (path.lineTo if index else path.moveTo)(x, -y)
            canvas.drawPath(path)
        canvas.restoreState()

    def _draw_facts(self, top: float) -> None:
        width = self.width - _FACTS_LEFT_PT - 4
        for row, fact in enumerate(self._presentation.facts(self._rule)):
            lines = (
                (0, _paragraph(f"{fact.name}: {fact.level_name}", 11, bold=True)),
                (14, _paragraph(fact.comparison, 9)),
                (25, _paragraph(fact.figure, 8, MUTED)),
            )
            for below, line in lines:
                _place(self.canv, line, _FACTS_LEFT_PT, top - _FACT_HEIGHT_PT * row - below, width)

    def _draw_terms(self) -> None:
        canvas, width = self.canv, (self.width - _PADDING_PT) / len(TERMS)
        canvas.setStrokeColor(MUTED)
        canvas.setLineWidth(0.6)
        for term in TERMS.tolist():
            left = _PADDING_PT / 2 + (term - 1) * width
            canvas.roundRect(left + width / 2 - 9, 41, 18, 16, 2)
            _place(canvas, _paragraph(str(term), 9, alignment=TA_CENTER), left, 54, width)
            name = capitalised(self._presentation.words.term(term))
            _place(canvas, _paragraph(name, 7, alignment=TA_CENTER), left + 1, 38, width - 2)


def _paragraph(text: str, size: float, colour: str = INK, *, bold: bool = False, **more: Any) -> Paragraph:
    style = ParagraphStyle(
        "", fontName=main_font(bold=bold), fontSize=size, leading=1.25 * size, textColor=colour, **more
    )
    runs = font_runs(text, bold=bold)
    return Paragraph(
        "".join(f'<font name="{font}">{escape(run, quote=False)}</font>' for font, run in runs), style
    )


def _place(canvas: Canvas, paragraph: Paragraph, left: float, top: float, width: float) -> None:
    _, height = paragraph.wrap(width, _CARD_HEIGHT_PT)
    paragraph.drawOn(canvas, left, top - height)
