"""A report as A4 pages."""

from collections.abc import Iterator, Sequence
from html import escape
from io import BytesIO

from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    CondPageBreak,
    Flowable,
    Frame,
    KeepInFrame,
    PageBreak,
    PageTemplate,
    Paragraph,
    Spacer,
    Table,
)

from roadjury.engine.progress import Progress
from roadjury.sessions.report import blocks
from roadjury.sessions.report.blocks import ACCENT, MUTED, TINT, WIDTH_PT
from roadjury.sessions.report.fonts import font_runs, main_font
from roadjury.sessions.report.pdf_tables import padding, table_flowable
from roadjury.sessions.report.pdf_text import Lines, Type

_LEFT_PT, _TOP_PT, _FOOTER_PT = (A4[0] - WIDTH_PT) / 2, 52, 28
_HEIGHT_PT = A4[1] - 2 * _TOP_PT
_HEADING_ROOM_PT, _FIRST_ROWS_PT = 90, 50
_INDENT_PT = 10
_NOTE = Type(8, MUTED)
_PROSE = {"body": (Type(9.5), 6), "note": (_NOTE, 5), "code": (Type(6.3, MUTED), 5)}
"""Each role's type, and the space after it in points."""


def render_pdf(report: blocks.Report, progress: Progress) -> bytes:
    def decorate(canvas: Canvas, document: BaseDocTemplate) -> None:
        progress(document.page / (document.page + 10))  # The number of pages is not known in advance.
        canvas.setFillColor(ACCENT)
        canvas.rect(0, A4[1] - 6, A4[0], 6, stroke=0, fill=1)
        _draw_label(canvas, blocks.Label(_LEFT_PT, 0, report.title, room=WIDTH_PT - 40), _FOOTER_PT)
        _draw_label(canvas, blocks.Label(_LEFT_PT + WIDTH_PT, 0, str(document.page), "end"), _FOOTER_PT)

    content = BytesIO()
    frame = Frame(_LEFT_PT, _TOP_PT, WIDTH_PT, _HEIGHT_PT, 0, 0, 0, 0)
    pages = PageTemplate(frames=[frame], onPage=decorate)
    title, subject = blocks.one_line(report.title), blocks.one_line(report.subtitle)
    about = {"title": title, "author": "RoadJury", "subject": subject, "creator": "RoadJury"}
    story = list(_story(report, progress))
    BaseDocTemplate(content, pagesize=A4, pageTemplates=[pages], lang="en", **about).build(story)
    return content.getvalue()


def _story(report: blocks.Report, progress: Progress) -> Iterator[Flowable]:
    parts: list[Flowable] = [
        Lines(report.title, Type(24, bold=True), WIDTH_PT, most_lines=2),
        Lines(report.subtitle, Type(9, MUTED), WIDTH_PT, most_lines=3),
    ]
    for number, section in enumerate(report.sections):
        parts += [_room_for(section.blocks), _Heading(section.title)]
        for index, block in enumerate(section.blocks):
            progress(0)
            if isinstance(block, blocks.Text) and block.role == "subheading":
                parts.append(_room_for(section.blocks[index:]))
            parts.append(_flowable(block))
        if report.page_per_section:
            yield from [PageBreak()] * bool(number)
            unbroken = [part for part in parts if not isinstance(part, CondPageBreak)]
            yield KeepInFrame(WIDTH_PT, _HEIGHT_PT, unbroken, mode="shrink")
            parts = []
    yield from parts


def _room_for(following: Sequence[blocks.Block]) -> CondPageBreak:
    """A page break unless a heading fits on this page with its chart, or with its table's first rows."""
    first = next((block for block in following if not isinstance(block, blocks.Text)), None)
    return CondPageBreak(
        _HEADING_ROOM_PT + (first.height if isinstance(first, blocks.Chart) else _FIRST_ROWS_PT)
    )


def _flowable(block: blocks.Block) -> Flowable:
    match block:
        case blocks.Text(text, "subheading"):
            return Lines(text, Type(10.5, bold=True), WIDTH_PT, most_lines=2, spaces_pt=(12, 3))
        case blocks.Text(text, role):
            return _paragraph(text, *_PROSE[role])
        case blocks.Finding(headline, detail, colour):
            room: float = WIDTH_PT - 2 * _INDENT_PT
            cell = [Lines(headline, Type(10.5, bold=True), room, 3), Lines(detail, Type(9.5), room)]
            bar = [("LINEBEFORE", (0, 0), (0, 0), 2, colour), *padding(_INDENT_PT, 0)]
            return Table([[cell]], [WIDTH_PT], style=bar, spaceBefore=8, spaceAfter=8)
        case blocks.Figures([]):
            return Spacer(0, 0)
        case blocks.Figures(pairs):
            room = WIDTH_PT / len(pairs) - 2 * _INDENT_PT
            cells = [
                [Lines(value, Type(15, bold=True), room, 2), Lines(caption, _NOTE, room, 4)]
                for value, caption in pairs
            ]
            tint = [("BACKGROUND", (0, 0), (-1, -1), TINT), *padding(_INDENT_PT, 9)]
            return Table([cells], WIDTH_PT / len(pairs), style=tint, spaceBefore=4, spaceAfter=10)
        case blocks.Table():
            return table_flowable(block)
        case _:
            assert isinstance(block, blocks.Chart)
            return _Chart(block)


def _paragraph(text: str, type_: Type, space_after_pt: float) -> Paragraph:
    """Running text, which may continue on the next page."""
    runs = font_runs(blocks.one_line(text))
    markup = "".join(f'<font name="{font}">{escape(run, quote=False)}</font>' for font, run in runs)
    sizes = {"fontSize": type_.size, "leading": type_.leading, "spaceAfter": space_after_pt}
    return Paragraph(markup, ParagraphStyle("", fontName=main_font(), textColor=type_.colour, **sizes))


def _draw_label(canvas: Canvas, label: blocks.Label, y: float) -> None:
    type_ = Type(label.size, label.colour)
    type_.draw(canvas, type_.elided(blocks.one_line(label.text), label.room), label.x, y, label.anchor)


class _Heading(Lines):
    """A section's title, which is also an entry in the viewer's outline."""

    def __init__(self, title: str) -> None:
        super().__init__(title, Type(14, ACCENT, bold=True), WIDTH_PT, most_lines=2, spaces_pt=(18, 6))
        self._title = blocks.one_line(title)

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
                case blocks.Dot(x, y, radius, colour):
                    canvas.setFillColor(colour)
                    canvas.circle(x, self.height - y, radius, stroke=0, fill=1)
                case blocks.Label():
                    _draw_label(canvas, mark, self.height - mark.y)
