"""What a report is made of. All text is plain; each renderer escapes it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

WIDTH_PT = 500
INK, MUTED, RULE, TINT, ACCENT = "#1a2330", "#5a6676", "#dfe4ea", "#f3f5f8", "#0f766e"
LONGEST_NAME = 60
"""In characters."""
_DIRECTION_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


@dataclass(frozen=True)
class Text:
    text: str
    role: Literal["body", "subheading", "note", "code"] = "body"


@dataclass(frozen=True)
class Finding:
    headline: str
    detail: str
    colour: str = ACCENT
    """Of the bar beside it."""


@dataclass(frozen=True)
class Figures:
    """Large numbers in a row, each with its caption."""

    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Column:
    title: str
    weight: float = 1.0
    """Every column first gets the width that its words need. Text columns share the rest by this weight."""
    kind: Literal["number", "text", "code"] = "number"


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    colour: str


@dataclass(frozen=True)
class Line:
    points: Sequence[tuple[float, float]]
    colour: str
    width: float = 0.5


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    radius: float
    colour: str


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    """Of the baseline."""
    text: str
    anchor: Literal["start", "middle", "end"] = "start"
    colour: str = MUTED
    size: float = 7.5
    room: float = WIDTH_PT
    """The width that it may take."""


Mark = Box | Line | Dot | Label


@dataclass(frozen=True)
class Chart:
    """`WIDTH_PT` wide, measured in points from its top left corner."""

    description: str
    """For readers who cannot see it."""
    height: float
    marks: Sequence[Mark]


Block = Text | Finding | Figures | Table | Chart


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    sections: Sequence[Section]
    page_per_section: bool = False
    """For a handout: each section gets exactly one page, and shrinks if it must."""


def shown(value: float | None, form: str) -> str:
    """The formatted value, or a dash if it is unknown."""
    return "–" if value is None or value != value else format(value, form)


def shortened(text: str, most: int) -> str:
    """The text within `most` characters. The middle goes, as logs often differ only at the end."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-(most // 2) + 1 :]}"


def one_line(text: str) -> str:
    """The text without line breaks, control characters or marks that would reverse the words after it."""
    words = " ".join(text.split())
    if words.isascii() and words.isprintable():
        return words
    return "".join(
        each
        for each in words
        if unicodedata.category(each) not in ("Cc", "Cs") and each not in _DIRECTION_CONTROLS
    )


def display_name(name: str) -> str:
    """A name that a user gave, fit to stand in a sentence or a cell."""
    return shortened(one_line(name), LONGEST_NAME)
