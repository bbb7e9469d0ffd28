"""Text for the PDF, measured and broken into a bounded number of lines, so that it always fits its place."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal

from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable

from roadjury.sessions.report.blocks import INK, one_line, shortened
from roadjury.sessions.report.fonts import font_runs
from roadjury.sessions.report.words import unbreakable_pieces

Anchor = Literal["start", "middle", "end"]
MOST_LINES = 24
"""A row of a table must fit on one page."""
_ANCHOR_SHARES = {"start": 0.0, "middle": 0.5, "end": 1.0}
_LEADING = 1.35
_ROUNDING_PT = 0.01
_SHORTEST_ELIDED = 4
_LONGEST_TEXT = 4000
"""In characters; more than fits in `MOST_LINES`."""


@dataclass(frozen=True)
class Type:
    """A size in points, a colour and a weight."""

    size: float
    colour: str = INK
    bold: bool = False

    @property
    def leading(self) -> float:
        return _LEADING * self.size

    def width(self, text: str) -> float:
        return sum(stringWidth(run, font, self.size) for font, run in font_runs(text, bold=self.bold))

    def elided(self, text: str, room: float) -> str:
        """The text, less as much of its middle as does not fit in `room`."""
        if self.width(text) <= room + _ROUNDING_PT:
            return text
        lengths = range(_SHORTEST_ELIDED, len(text))
        fitting = bisect_right(lengths, room, key=lambda most: self.width(shortened(text, most)))
        return shortened(text, lengths[fitting - 1]) if fitting else "…"

    def lines(self, text: str, room: float, most_lines: int = MOST_LINES) -> list[str]:
        """The text broken between words. A word that is too wide, and a last line that is, are elided."""
        text = shortened(one_line(text), _LONGEST_TEXT)
        if self.width(text) <= room + _ROUNDING_PT:
            return [text] if text else []
        lines = [""]
        for piece in unbreakable_pieces(text):
            has_line_left = lines[-1] and len(lines) < most_lines
            if has_line_left and self.width((lines[-1] + piece).rstrip()) > room + _ROUNDING_PT:
                lines.append("")
            lines[-1] += piece
        return [self.elided(line.rstrip(), room) for line in lines]

    def draw(self, canvas: Canvas, text: str, x: float, y: float, anchor: Anchor = "start") -> None:
        x -= self.width(text) * _ANCHOR_SHARES[anchor]
        canvas.setFillColor(self.colour)
        for font, run in font_runs(text, bold=self.bold):
            canvas.setFont(font, self.size)
            canvas.drawString(x, y, run)
            x += stringWidth(run, font, self.size)


class Lines(Flowable):
    """A block of text that stays on one page. `spaces_pt` are those before and after it."""

    def __init__(
        self,
        text: str,
        type_: Type,
        room: float,
        most_lines: int = MOST_LINES,
        *,
        anchor: Anchor = "start",
        spaces_pt: tuple[float, float] = (0, 0),
    ) -> None:
        super().__init__()
        self._type, self._anchor, self._lines = type_, anchor, type_.lines(text, room, most_lines)
        self.width, self.height = room, len(self._lines) * type_.leading
        self.spaceBefore, self.spaceAfter = spaces_pt

    def draw(self) -> None:
        x, top = self.width * _ANCHOR_SHARES[self._anchor], self.height - self._type.size
        for index, line in enumerate(self._lines):
            self._type.draw(self.canv, line, x, top - index * self._type.leading, self._anchor)
