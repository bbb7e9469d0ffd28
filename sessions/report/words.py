"""Where a line may break. Names and headers break between words, never letter by letter."""

import re
from unicodedata import east_asian_width

_IDEOGRAPHS = "\u2e80-\u9fff\uf900-\ufaff"
_WORD = re.compile(rf"[{_IDEOGRAPHS}] ?|[^ {_IDEOGRAPHS}]+ ?| ")
_PART = re.compile(r".+?(?:[-_/\\]+|$) ?")
_LONGEST_UNBROKEN = 18
"""A longer word, such as a file's name, may break after a hyphen, an underscore or a slash."""
_WIDE_EM, _CAPITAL_EM, _OTHER_EM = 1.0, 0.72, 0.56


def unbreakable_pieces(text: str) -> list[str]:
    """A line of text, cut wherever it may break. Each piece keeps the space after it."""
    return [
        piece
        for word in _WORD.findall(text)
        for piece in (_PART.findall(word) if len(word) > _LONGEST_UNBROKEN else [word])
    ]


def rough_width_em(text: str) -> float:
    """A generous guess at the width of a text whose font is not known, as in a browser."""
    return sum(
        _WIDE_EM
        if east_asian_width(each) in "WF" or each in "MWmw@%…"
        else _CAPITAL_EM
        if each.isupper()
        else _OTHER_EM
        for each in text
    )
