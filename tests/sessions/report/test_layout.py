import re
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from roadjury.engine.progress import ignore_progress
from roadjury.sessions.report.blocks import (
    WIDTH_PT,
    Chart,
    Column,
    Figures,
    Finding,
    Label,
    Report,
    Section,
    Table,
    Text,
)
from roadjury.sessions.report.html import render_html
from roadjury.sessions.report.pdf import render_pdf
from roadjury.sessions.report.pdf_tables import column_widths
from roadjury.sessions.report.pdf_text import Type

HARD_NAMES = {
    "one long word": "W" * 5000,
    "many words": "long " * 2000,
    "no glyphs": "\U0010fffd" * 900,
    "lines": "a\n" * 500,
    "ideographs": "運転手" * 400,
    "arabic": "محمد عبد الله " * 90,
    "accents": "e" + "\u0301" * 900,
    "controls": "a\0\x1b\u202eb\udc80",
    "empty": "",
}


def everywhere(name):
    columns = [Column("Driver", 2, "text"), Column(name), *[Column("Episodes per 100 km")] * 5]
    blocks = [
        Text(name, "subheading"),
        Finding(name, name),
        Figures([(name, name)] * 4),
        Table(columns, [[name, *["1,234.5"] * 6]] * 2),
        Chart(name, 20, [Label(0, 9, name, room=100)]),
        Text(name),
    ]
    return Section(name, blocks)


def pages_of(report):
    return [page.extract_text() for page in PdfReader(BytesIO(render_pdf(report, ignore_progress))).pages]


@pytest.mark.parametrize("name", HARD_NAMES.values(), ids=HARD_NAMES)
def test_no_name_crashes_the_layout_or_adds_a_page_to_a_handout(name):
    sections = [everywhere(name), Section("Second", [Text("The end.")])]
    assert "The end." in pages_of(Report(name, name, sections))[-1]
    assert len(pages_of(Report(name, name, sections, page_per_section=True))) == 2
    page = render_html(Report(name, name, sections)).encode()
    assert not re.search("[\0\x1b\u202e]", page.decode())


def test_headers_and_names_keep_their_words_whole_in_a_crowded_table():
    titles = ["Distance", "Percentile", "Acceleration", "Dismissed", "Episodes", "Aggressive"]
    names = ["Wolfeschlegelsteinhausen Maximiliane", "Jean-Baptiste Featherstonehaugh"]
    columns = [Column("Driver", 0.1, "text"), *(Column(f"{title} per trip", 5) for title in titles)]
    table = Table(columns, [[name, *["12,345.6"] * 6] for name in names])
    [page] = pages_of(Report("", "", [Section("", [table])]))
    assert {*titles, *" ".join(names).split(), "12,345.6"} <= set(page.split())


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.text(max_size=60), st.text(max_size=300)), min_size=1, max_size=9))
def test_columns_fill_the_page_and_no_line_leaves_its_column(pairs):
    table = Table([Column(title, 1, "text") for title, _ in pairs], [[cell for _, cell in pairs]])
    widths, type_ = column_widths(table), Type(8)
    assert widths.sum() == pytest.approx(WIDTH_PT)
    for width, (_, cell) in zip(widths, pairs, strict=True):
        lines = type_.lines(cell, width, 5)
        assert len(lines) <= 5
        assert all(type_.width(line) <= width + 0.1 for line in lines)


def test_a_long_file_name_breaks_at_its_separators():
    name = "2024-03-05_depot_north_van_17_morning"
    lines = Type(8).lines(name, 70)
    assert "".join(lines) == name
    assert len(lines) > 1
    assert all(line[-1] in "-_" for line in lines[:-1])
