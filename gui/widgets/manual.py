"""The manual: the pages of docs/, shown offline."""

import re
from pathlib import Path

from markdown_it import MarkdownIt
from PySide6.QtCore import QMarginsF, QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QPagedPaintDevice, QPageLayout, QTextDocument
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QPushButton, QTextBrowser, QWidget

from roadjury import resources
from roadjury.gui.widgets.basics import STRETCH, button, column, row
from roadjury.gui.widgets.notice import Notice
from roadjury.gui.widgets.theme import LIGHT, Colours, colours

DOCS = resources.FOLDER.parent / "docs"
_FIRST_PAGES = (
    "expert",
    "facilitator",
    "cards",
    "check-round",
    "engineer",
    "casework",
    "maps",
    "video",
    "workload",
    "reports",
    "technician",
    "formats",
    "command-line",
    "python",
)
_PICTURE_WIDTH_PX = 760
_PRINTED_PICTURE_WIDTH_PX = 400


def manual_pages() -> dict[Path, str]:
    """Each page's title. Pages for a kind of reader come first."""
    rank = {stem: index for index, stem in enumerate(_FIRST_PAGES)}
    paths = sorted(DOCS.glob("*.md"), key=lambda path: (rank.get(path.stem, len(rank)), path.stem))
    return {path: path.read_text("utf-8").partition("\n")[0].lstrip("# ") for path in paths}


def print_page(page: Path, paper: QPagedPaintDevice) -> None:
    document = QTextDocument()
    font = document.defaultFont()
    font.setPointSizeF(9.5)
    document.setDefaultFont(font)
    document.setHtml(_to_html(page, LIGHT, _PRINTED_PICTURE_WIDTH_PX))
    document.print_(paper)


def show_single_page(parent: QWidget, name: str, print_text: str, close_text: str) -> None:
    """One page with no way to the others, for an expert. The two texts are for its buttons."""
    page, dialog, browser = DOCS / f"{name}.md", QDialog(parent), _Browser(openLinks=False)
    dialog.setWindowTitle(manual_pages()[page])
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    browser.setAccessibleName(dialog.windowTitle())
    browser.document().setDocumentMargin(22)
    browser.setHtml(_to_html(page, colours(), _PICTURE_WIDTH_PX))
    close = button(close_text, dialog.close, "primary")
    tools = row(STRETCH, button(print_text, lambda: _ask_to_print(dialog, page)), close)
    dialog.setLayout(layout := column((browser, 1), tools))
    layout.setContentsMargins(10, 10, 10, 10)
    close.setDefault(True)
    dialog.resize((dialog.screen().availableSize() * 0.9).boundedTo(QSize(860, 720)))
    dialog.open()


def _ask_to_print(parent: QWidget, page: Path) -> None:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setPageMargins(QMarginsF(), QPageLayout.Unit.Millimeter)  # The document adds its own.
    if QPrintDialog(printer, parent).exec():
        print_page(page, printer)


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("RoadJury manual")
        self._pages = manual_pages()
        self.contents = QListWidget()
        self.contents.setAccessibleName("Pages")
        self.contents.setWordWrap(True)
        self.contents.setSpacing(3)
        self.contents.setFixedWidth(210)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems(list(self._pages.values()))
        self.browser = _Browser(openLinks=False)
        self.browser.setAccessibleName("Page")
        self.browser.document().setDocumentMargin(22)
        self.search = QLineEdit(placeholderText="Find on this page")
        self.search.setAccessibleName("Find on this page")
        self.notice = Notice()
        tools = row((self.search, 1), button("Print this page…", self._print), button("Close", self.close))
        self.setLayout(layout := row(self.contents, (column(self.notice, (self.browser, 1), tools), 1)))
        layout.setContentsMargins(10, 10, 10, 10)
        # Enter means "find next" here.
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.resize((self.screen().availableSize() * 0.9).boundedTo(QSize(1080, 720)))
        self.contents.currentRowChanged.connect(self._show)
        self.browser.anchorClicked.connect(self._follow)
        self.search.returnPressed.connect(self._find)
        self.contents.setCurrentRow(0)

    @property
    def page(self) -> Path:
        return list(self._pages)[self.contents.currentRow()]

    def open_page(self, name: str) -> None:
        self.contents.setCurrentRow([page.stem for page in self._pages].index(name))

    def _show(self) -> None:
        self.notice.clear()
        self.browser.setHtml(_to_html(self.page, colours(), _PICTURE_WIDTH_PX))

    def _follow(self, link: QUrl) -> None:
        target = DOCS / link.path() if link.path() else self.page
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        elif target in self._pages:
            self.contents.setCurrentRow(list(self._pages).index(target))
            self.browser.scrollToAnchor(link.fragment())
        else:
            self.notice.say(
                f"{link.path().lstrip('./')} is part of RoadJury's source code, not of this manual."
            )

    def _find(self) -> None:
        self.notice.clear()
        if not self.browser.find(text := self.search.text()):
            self.browser.moveCursor(self.browser.textCursor().MoveOperation.Start)
            if not self.browser.find(text):
                self.notice.say(f"“{text}” is not on this page.")

    def _print(self) -> None:
        _ask_to_print(self, self.page)


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """Qt would shrink a picture without smoothing, which makes its text unreadable."""
        picture = QImage(QUrl(name).toLocalFile())
        width = round(_PICTURE_WIDTH_PX * self.devicePixelRatio())
        return picture.scaledToWidth(min(width, picture.width()), Qt.TransformationMode.SmoothTransformation)


def _to_html(page: Path, palette: Colours, picture_width_px: int) -> str:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(page.read_text("utf-8"))
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            # The anchors that GitHub makes, so that one link serves both.
            token.attrSet("id", re.sub(r"[^\w -]", "", tokens[index + 1].content.lower()).replace(" ", "-"))
        for child in token.children or ():
            if child.type == "image":
                child.attrSet("src", (page.parent / str(child.attrs["src"])).as_uri())
                child.attrSet("width", picture_width_px)
    style = f"""
        h1, h2, h3 {{ font-weight: 600; }}
        p, li {{ margin-bottom: 4px; }}
        a {{ color: {palette.accent}; }}
        img {{ max-width: 100%; }}
        pre {{ background-color: {palette.window}; white-space: pre-wrap; }}
        table {{ border-collapse: collapse; margin-top: 8px; margin-bottom: 8px; }}
        th, td {{ border: 1px solid {palette.control}; padding: 3px 8px; }}
        th {{ background-color: {palette.window}; text-align: left; }}
    """
    body = markdown.renderer.render(tokens, markdown.options, {})
    return f"<style>{style}</style><body style='color: {palette.text}'>{body}</body>"
