import re

import pypdf
import pytest
from PySide6.QtCore import QMarginsF, QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QPageSize, QPdfWriter
from PySide6.QtWidgets import QDialog, QLabel

from roadjury.gui.shell.page_list import PAGES
from roadjury.gui.widgets import manual as manual_module
from roadjury.gui.widgets.manual import DOCS, Manual, manual_pages, print_page
from roadjury.resources import __version__


@pytest.fixture
def visited(monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", (addresses := []).append)
    return addresses


@pytest.fixture
def manual(window, tmp_path, monkeypatch, visited):
    monkeypatch.setattr(manual_module, "DOCS", tmp_path)
    links = "[next](apple.md#the-rjpack-file)\n\n[web](https://example.org)\n\n[code](../main.py)"
    (tmp_path / "expert.md").write_text(f"# Rating\n\n{links}\n\n![shot](shot.png)\n\n<b>as typed</b>")
    filler = "words\n\n" * 100
    (tmp_path / "apple.md").write_text(f"# Apple\n\n{filler}## The `.rjpack` file\n\n{filler}")
    QImage(1520, 400, QImage.Format.Format_RGB32).save(str(tmp_path / "shot.png"))
    window.show_page("rate")
    window.commands["help"].trigger()
    return window.findChild(Manual)


def click_on(qtbot, manual, text):
    cursor = manual.browser.document().find(text)
    cursor.setPosition(cursor.selectionStart() + 1)
    place = manual.browser.cursorRect(cursor).center() + QPoint(1, 0)
    qtbot.mouseClick(manual.browser.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_help_opens_at_the_page_in_hand(window):
    for key, entry in PAGES.items():
        window.show_page(key)
        window.commands["help"].trigger()
        assert window.findChild(Manual).page == DOCS / f"{entry.manual}.md"


def test_the_experts_page_comes_first_with_its_picture_and_no_html(manual, visited, tmp_path):
    assert [manual.contents.item(row).text() for row in range(2)] == ["Rating", "Apple"]
    assert "<b>as typed</b>" in manual.browser.toPlainText()
    assert manual.browser.document().resource(2, QUrl.fromLocalFile(tmp_path / "shot.png")).height() == 200
    assert not visited


def test_a_link_leads_to_the_heading_on_another_page(manual, qtbot):
    click_on(qtbot, manual, "next")
    assert manual.contents.currentItem().text() == "Apple"
    assert manual.browser.cursorForPosition(QPoint(30, 10)).block().text() == "The .rjpack file"


def test_only_a_click_on_a_web_link_leaves_the_manual(manual, qtbot, visited):
    click_on(qtbot, manual, "code")
    assert "main.py is part of RoadJury's source code" in manual.notice.text
    click_on(qtbot, manual, "web")
    assert visited == [QUrl("https://example.org")]


def test_finding_wraps_round_and_says_when_it_fails(manual, qtbot):
    qtbot.keyClicks(manual.search, "WEB\r\r")
    assert manual.browser.textCursor().selectedText() == "web"
    qtbot.keyClicks(manual.search, "s\r")
    assert manual.isVisible()
    assert "not on this page" in manual.notice.text


def test_asking_again_shows_the_same_manual(manual, window):
    window.commands["help"].trigger()
    assert window.findChildren(Manual) == [manual]


def test_pictures_are_printed(manual, tmp_path):
    print_page(manual.page, QPdfWriter(str(tmp_path / "page.pdf")))
    [picture] = pypdf.PdfReader(tmp_path / "page.pdf").pages[0].images
    assert picture.image.size == (1520, 400)


@pytest.mark.parametrize("size", [QPageSize.PageSizeId.A4, QPageSize.PageSizeId.Letter])
def test_the_experts_page_prints_on_one_sheet(themed_app, tmp_path, size):
    paper = QPdfWriter(str(tmp_path / "expert.pdf"))
    paper.setPageSize(QPageSize(size))
    paper.setPageMargins(QMarginsF())
    print_page(DOCS / "expert.md", paper)
    [sheet] = pypdf.PdfReader(tmp_path / "expert.pdf").pages
    assert "aggressive" in re.sub(r"\s", "", sheet.extract_text())


def test_every_link_and_picture_of_the_manual_exists():
    texts = {page: page.read_text("utf-8") for page in manual_pages()}
    targets = {name for text in texts.values() for name in re.findall(r"\]\((?!http)([^)#]+)", text)}
    assert targets
    assert not [name for name in targets if not (DOCS / name).exists()]


def test_about_names_the_version(window):
    window.commands["about"].trigger()
    assert f"RoadJury {__version__}" in [
        each.text() for each in window.findChild(QDialog).findChildren(QLabel)
    ]
