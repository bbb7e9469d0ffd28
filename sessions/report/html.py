"""A report as one HTML file, with no scripts and nothing to fetch."""

from pathlib import Path

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from roadjury.sessions.report import blocks
from roadjury.sessions.report.words import rough_width_em, unbreakable_pieces

_TEMPLATE = Path(__file__).with_name("report.html")
_WIDEST_WORD_EM = 18
"""A wider word in a table is elided, or it would push the other columns off the page."""


def render_html(report: blocks.Report) -> str:
    environment = Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined, finalize=_printable
    )
    environment.tests["a"] = isinstance
    environment.filters["pt"] = lambda value: f"{round(value, 1):g}"
    environment.filters["fitted"] = lambda label: _elided(label.text, label.room / label.size)
    environment.filters["breakable"] = _breakable
    return environment.from_string(_TEMPLATE.read_text(encoding="utf-8")).render(report=report, b=blocks)


def _printable(value: object) -> object:
    return blocks.one_line(value) if type(value) is str else value


def _breakable(text: str) -> Markup:
    """A cell's text, marked where it may break inside a long word."""
    pieces = [_elided(piece, _WIDEST_WORD_EM) for piece in unbreakable_pieces(blocks.one_line(text))]
    inner = [Markup("{}<wbr>").format(each) if each[-1] in "_/\\" else each for each in pieces[:-1]]
    return Markup().join([*inner, *pieces[-1:]])


def _elided(text: str, room_em: float) -> str:
    width_em = rough_width_em(text)
    return (
        text if width_em <= room_em else blocks.shortened(text, max(int(len(text) * room_em / width_em), 4))
    )
