"""Fonts for the PDF, which must embed a glyph for every character, whatever the script of a name."""

import os
import re
import unicodedata
from contextlib import suppress
from functools import cache
from itertools import groupby
from pathlib import Path

import reportlab
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont

_FOLDERS = (
    Path(os.environ.get("WINDIR", "C:/Windows")) / "Fonts",
    Path("/usr/share/fonts"),
    Path("/System/Library/Fonts"),
    Path(reportlab.__file__).parent / "fonts",
)
# In order of preference. Vera comes with ReportLab, so there always is one.
_REGULAR = ("segoeui", "notosans-regular", "liberationsans-regular", "arial", "dejavusans", "vera")
_BOLD = ("seguisb", "notosans-bold", "liberationsans-bold", "arial bold", "dejavusans-bold", "verabd")
_OTHER_SCRIPTS = (
    *("msyh", "msgothic", "malgun", "nirmala", "leelawui", "ebrima", "seguisym"),  # Windows
    *("arial unicode", "droidsansfallbackfull", "wqy-microhei", "nanumgothic", "freeserif"),
)
_LETTERS = "\u0590-\u065f\u066a-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}](?:[{_LETTERS} .'-]*[{_LETTERS}])?")


def main_font(*, bold: bool = False) -> str:
    return _font_for("a", bold) or "Helvetica"


def font_runs(text: str, *, bold: bool = False) -> list[tuple[str, str]]:
    """(font, text) in the order of drawing. A character that no font has is spelt as its code point."""
    if text.isascii() and text.isprintable():
        return [(main_font(bold=bold), text)]
    text = _RIGHT_TO_LEFT.sub(_as_drawn, re.sub(r"\s+", " ", unicodedata.normalize("NFC", text)))
    return [
        (font, "".join(run)) if font else (main_font(bold=bold), "".join(f"[U+{ord(c):04X}]" for c in run))
        for font, run in groupby(text, lambda character: _font_for(character, bold))
    ]


def _as_drawn(words: re.Match[str]) -> str:
    """ReportLab draws from left to right, and does not join Arabic letters."""
    from arabic_reshaper import reshape

    return reshape(words[0])[::-1]


@cache
def _font_for(character: str, bold: bool) -> str | None:
    stems = (*(_BOLD if bold else ()), *_REGULAR, *_OTHER_SCRIPTS)
    fonts = filter(None, map(_load, stems))
    return next((font.fontName for font in fonts if font.face.charToGlyph.get(ord(character))), None)


@cache
def _load(stem: str) -> TTFont | None:
    """None if it is not installed, or may not be embedded."""
    with suppress(KeyError, TTFError):
        pdfmetrics.registerFont(font := TTFont(stem, str(_installed()[stem])))
        return font
    return None


@cache
def _installed() -> dict[str, Path]:
    return {path.stem.lower(): path for folder in _FOLDERS for path in folder.rglob("*.[tT][tT][fFcC]")}
