"""Tables for the PDF, with columns as wide as their words need."""

from collections.abc import Sequence

import numpy as np
from reportlab.platypus import LongTable

from roadjury.engine.arrays import Floats
from roadjury.sessions.report.blocks import MUTED, RULE, TINT, WIDTH_PT, Column, Table, one_line, shortened
from roadjury.sessions.report.pdf_text import Anchor, Lines, Type
from roadjury.sessions.report.words import unbreakable_pieces

_PADDING_PT = 4
_HEADER = Type(7.5, MUTED, bold=True)
_CELLS = {"text": Type(8), "number": Type(8), "code": Type(6.3)}
_ANCHORS: dict[str, Anchor] = {"text": "start", "number": "end", "code": "start"}
_LONGEST_MEASURED = 200
"""In characters; more than fits across the page."""


def table_flowable(table: Table) -> LongTable:
    widths = column_widths(table).tolist()

    def cells(texts: Sequence[str], type_: Type | None = None) -> list[Lines]:
        return [
            Lines(text, type_ or _CELLS[column.kind], width - 2 * _PADDING_PT, anchor=_ANCHORS[column.kind])
            for text, column, width in zip(texts, table.columns, widths, strict=True)
        ]

    rows = [cells([column.title for column in table.columns], _HEADER), *map(cells, table.rows)]
    commands = [
        *padding(_PADDING_PT, 2.5),
        ("BACKGROUND", (0, 0), (-1, 0), TINT),
        ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
        ("LINEBELOW", (0, 0), (-1, -1), 0.4, RULE),
    ]
    return LongTable(rows, widths, style=commands, repeatRows=1, spaceBefore=4, spaceAfter=8)


def padding(across: float, down: float) -> list[tuple]:
    """ReportLab's commands for every cell of a table."""
    sides = {"LEFT": across, "RIGHT": across, "TOP": down, "BOTTOM": down}
    everywhere = ((0, 0), (-1, -1))
    return [
        ("VALIGN", *everywhere, "TOP"),
        *((f"{side}PADDING", *everywhere, pt) for side, pt in sides.items()),
    ]


def column_widths(table: Table) -> Floats:
    """Widths in points that fill the page.

    Room goes first to numbers and the headers' words, then to the cells' words, then to whole cells, and then
    to whole headers. Only the last need that can be met in part is shared out.
    """
    texts = [[row[index] for row in table.rows] for index in range(len(table.columns))]
    needs = np.array(list(map(_needs, table.columns, texts))).T + 2 * _PADDING_PT
    weights = np.array([column.weight for column in table.columns])
    widths: Floats = np.zeros(len(weights))
    for need in np.maximum.accumulate(needs):
        widths = _grown(widths, need, weights)
    return widths + (WIDTH_PT - widths.sum()) * weights / weights.sum()


def _needs(column: Column, texts: Sequence[str]) -> list[float]:
    type_, lines = _CELLS[column.kind], {shortened(one_line(text), _LONGEST_MEASURED) for text in texts}
    whole = max(map(type_.width, lines), default=0)
    word = max((_widest_word(line, type_) for line in lines), default=0) if column.kind == "text" else whole
    least = max(_widest_word(column.title, _HEADER), whole * (column.kind != "text"))
    return [least, word, whole, _HEADER.width(column.title)]


def _widest_word(text: str, type_: Type) -> float:
    return max((type_.width(piece.rstrip()) for piece in unbreakable_pieces(text)), default=0)


def _grown(widths: Floats, wanted: Floats, weights: Floats) -> Floats:
    """Columns grow towards `wanted` in proportion to their weights, until the page is full."""
    steps = np.sort(np.append((wanted - widths) / weights, 0))
    totals = np.minimum(widths + steps[:, None] * weights, wanted).sum(axis=1)
    return np.minimum(widths + np.interp(WIDTH_PT, totals, steps) * weights, wanted)
