"""A report as A4 pages."""

from collections.abc import Sequence
from html import escape
from io import BytesIO
from typing import Any

from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    CondPageBreak,
    Flowable,
    Frame,
    LongTable,
    PageTemplate,
    Paragraph,
    Table,
)

from roadjury.engine.progress import Progress
from roadjury.sessions.report import blocks
from roadjury.sessions.report.blocks import ACCENT, INK, MUTED, RULE, TINT, WIDTH_PT, shortened
from roadjury.sessions.report.fonts import font_runs, main_font

_LEFT_PT, _TOP_PT = (A4[0] - WIDTH_PT) / 2, 52
_PADDING_PT = 4
_MOST_CELL_CHARACTERS = 900
"""A row must fit on one page."""


def _style(size: float, colour: str = INK, *, bold: bool = False, **more: Any) -> ParagraphStyle:
    options = {"fontName": main_font(bold=bold), "leading": 1.35 * size, **more}
    return ParagraphStyle("", fontSize=size, textColor=colour, bold=bold, **options)


_TEXT = {
    "title": _style(24, bold=True, spaceAfter=2),
    "heading": _style(14, ACCENT, bold=True, spaceBefore=18, spaceAfter=6),
    "subheading": _style(10.5, bold=True, spaceBefore=12, spaceAfter=3),
    "body": _style(9.5, spaceAfter=6),
    "note": _style(8, MUTED, spaceAfter=5),
    "code": _style(6.3, MUTED, spaceAfter=5),
    "headline": _style(10.5, bold=True),
    "figure": _style(16, bold=True),
}
_CELLS = {"text": _style(8), "number": _style(8, alignment=TA_RIGHT), "code": _style(6.3, leading=10.8)}


def render_pdf(report: blocks.Report, progress: Progress) -> bytes:
    story: list[Flowable] = [_paragraph(report.title, "title"), _paragraph(report.subtitle, "note")]
    for section in report.sections:
        story += [_room_for(section.blocks), _Heading(section.title)]
        for index, block in enumerate(section.blocks):
            progress(0)
            if isinstance(block, blocks.Text) and block.role == "subheading":
                story.append(_room_for(section.blocks[index:]))
            story.append(_flowable(block))

    def decorate(canvas: Canvas, document: BaseDocTemplate) -> None:
        progress(document.page / (document.page + 10))  # The number of pages is not known in advance.
        canvas.setFillColor(ACCENT)
        canvas.rect(0, A4[1] - 6, A4[0], 6, stroke=0, fill=1)
        _draw_text(canvas, blocks.Label(_LEFT_PT, 28, shortened(report.title, 90)), 28)
        _draw_text(canvas, blocks.Label(_LEFT_PT + WIDTH_PT, 28, str(document.page), "end"), 28)

    content = BytesIO()
    frame = Frame(_LEFT_PT, _TOP_PT, WIDTH_PT, A4[1] - 2 * _TOP_PT, 0, 0, 0, 0)
    pages = PageTemplate(frames=[frame], onPage=decorate)
    about = {"title": report.title, "author": "RoadJury", "subject": report.subtitle, "creator": "RoadJury"}
    BaseDocTemplate(content, pagesize=A4, pageTemplates=[pages], lang="en", **about).build(story)
    return content.getvalue()


def _room_for(following: Sequence[blocks.Block]) -> CondPageBreak:
    """Keeps a heading on one page with its chart, or with its table's first rows."""
    first = next((block for block in following if not isinstance(block, blocks.Text)), None)
    return CondPageBreak(90 + (first.height if isinstance(first, blocks.Chart) else 50))


def _flowable(block: blocks.Block) -> Flowable:
    match block:
        case blocks.Text(text, role):
            return _paragraph(text, role)
        case blocks.Finding(headline, detail):
            rule = [("LINEBEFORE", (0, 0), (0, 0), 2, ACCENT), *_padding(9, 0)]
            headline, detail = (shortened(text, _MOST_CELL_CHARACTERS) for text in (headline, detail))
            cell = [_paragraph(headline, "headline"), _paragraph(detail, "body")]
            return Table([[cell]], [WIDTH_PT], style=rule, spaceBefore=9, spaceAfter=9)
        case blocks.Figures(pairs):
            cells = [[_paragraph(value, "figure"), _paragraph(caption, "note")] for value, caption in pairs]
            tint = [("BACKGROUND", (0, 0), (-1, -1), TINT), *_padding(10, 9)]
            return Table([cells], WIDTH_PT / len(pairs), style=tint, spaceBefore=4, spaceAfter=10)
        case blocks.Table():
            return _table(block)
        case blocks.Chart():
            return _Chart(block)


def _markup(text: str, style: ParagraphStyle) -> str:
    runs = font_runs(text, bold=style.bold)
    return "".join(f'<font name="{font}">{escape(run, quote=False)}</font>' for font, run in runs)


def _paragraph(text: str, style: str | ParagraphStyle) -> Paragraph:
    style = _TEXT[style] if isinstance(style, str) else style
    return Paragraph(_markup(text, style), style)


def _padding(across: float, down: float) -> list[tuple]:
    sides = {"LEFT": across, "RIGHT": min(across, _PADDING_PT), "TOP": down, "BOTTOM": down}
    everywhere = ((0, 0), (-1, -1))
    return [
        ("VALIGN", *everywhere, "TOP"),
        *((f"{side}PADDING", *everywhere, pt) for side, pt in sides.items()),
    ]


def _table(table: blocks.Table) -> LongTable:
    widths = [share * WIDTH_PT for share in table.shares]
    styles = [_CELLS[column.kind] for column in table.columns]
    header = [
        _paragraph(column.title, _style(7.5, MUTED, bold=True, alignment=style.alignment))
        for column, style in zip(table.columns, styles, strict=True)
    ]
    rows = [list(map(_cell, row, styles, widths)) for row in table.rows]
    commands = [
        *_padding(_PADDING_PT, 2.5),
        ("BACKGROUND", (0, 0), (-1, 0), TINT),
        ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
        ("LINEBELOW", (0, 0), (-1, -1), 0.4, RULE),
        ("TEXTCOLOR", (0, 0), (-1, -1), INK),
    ]
    for index, style in enumerate(styles):
        span = ((index, 1), (index, -1))
        commands.append(("FONT", *span, style.fontName, style.fontSize, style.leading))
        commands.append(("ALIGN", *span, "LEFT" if style.alignment == TA_LEFT else "RIGHT"))
    return LongTable([header, *rows], widths, style=commands, repeatRows=1, spaceBefore=4, spaceAfter=8)


def _cell(text: str, style: ParagraphStyle, width: float) -> str | Paragraph:
    """A paragraph costs many times a bare string, so it is used only for wrapping and other fonts."""
    fits = stringWidth(text, style.fontName, style.fontSize) <= width - 2 * _PADDING_PT
    if fits and font_runs(text) == [(style.fontName, text)]:
        return text
    return _paragraph(shortened(text, _MOST_CELL_CHARACTERS), style)


def _draw_text(canvas: Canvas, label: blocks.Label, y: float) -> None:
    for most in range(len(label.text) + 3, 2, -1):
        runs = font_runs(shortened(label.text, most))
        widths = [stringWidth(run, font, label.size) for font, run in runs]
        if sum(widths) <= label.room:
            break
    x = label.x - sum(widths) * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
    canvas.setFillColor(label.colour)
    for (font, run), width in zip(runs, widths, strict=True):
        canvas.setFont(font, label.size)
        canvas.drawString(x, y, run)
        x += width


class _Heading(Paragraph):
    """Also an entry in the viewer's outline."""

    def __init__(self, title: str) -> None:
        super().__init__(_markup(title, _TEXT["heading"]), _TEXT["heading"])
        self._title = title

    def draw(self) -> None:
        self.canv.bookmarkHorizontal(self._title, 0, self.height)
        self.canv.addOutlineEntry(self._title, self._title)
        super().draw()


class _Chart(Flowable):
    def __init__(self, chart: blocks.Chart) -> None:
        super().__init__()
        self.width, self.height, self._marks = WIDTH_PT, chart.height, chart.marks
        self.spaceBefore, self.spaceAfter = 4, 6

    def draw(self) -> None:
        canvas = self.canv
        canvas.setLineJoin(1)
        for mark in self._marks:
            match mark:
                case blocks.Box(x, y, width, height, colour):
                    canvas.setFillColor(colour)
                    canvas.rect(x, self.height - y - height, width, height, stroke=0, fill=1)
                case blocks.Line(points, colour, width):
                    canvas.setStrokeColor(colour)
                    canvas.setLineWidth(width)
                    path = canvas.beginPath()
                    for index, (x, y) in enumerate(points):
                        (path.lineTo if index else path.moveTo)(x, self.height - y)
                    canvas.drawPath(path)
                case blocks.Label():
                    _draw_text(canvas, mark, self.height - mark.y)
