"""The words that a rating table may use for its columns, terms and ratings, in the cards' languages."""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from roadjury.engine.cards.words import Words, words_in
from roadjury.engine.fuzzy.rules import INPUT_TERMS
from roadjury.engine.io.table import Table, name_key
from roadjury.engine.languages import LANGUAGES, translatable
from roadjury.engine.panel.scale import TERMS
from roadjury.sessions.cards.answers import answer_label
from roadjury.sessions.panel.judgements import Answer, Kind

YOUR_RATING, COMMENT = translatable("Your rating"), translatable("Comment")
"""The columns that an expert fills in on a sheet."""
_RATING = translatable("rating")
_INPUT_NAMES = (
    ("velocity", "speed"),
    ("acceleration", "accel"),
    ("deceleration", "decel", "braking"),
    ("lateral jerk", "jerk", "swerving"),
)
_SIZE_SYNONYMS = {"low": "small", "high": "large"}
_BLANKS = ("", "na", "nan")


def input_columns(table: Table) -> list[int | None]:
    """The column of each of the four inputs."""
    return [
        _find(table, [*names, *(words.inputs[which] for words in _all_words())])
        for which, names in enumerate(_INPUT_NAMES)
    ]


def rating_column(table: Table) -> int | None:
    return _find(
        table,
        ["driving style", *_translations(YOUR_RATING), *_translations(_RATING), "style", "term", "answer"],
    )


def comment_column(table: Table) -> int | None:
    return _find(table, [*_translations(COMMENT), "comments", "note", "notes"])


def input_term(cell: str, which: int) -> str | None:
    """The term that a cell names, as `INPUT_TERMS` spells it. A sheet's cells explain it after a colon."""
    return _input_terms(which).get(_key(cell.partition(":")[0]))


def worded_answer(cell: str) -> Answer | None:
    """The answer that a cell gives in words, with or without its number."""
    return _answers().get(_key(cell))


@lru_cache(4096)
def _key(text: str) -> str:
    """The text without letter case, accents, spaces or punctuation."""
    return name_key(unicodedata.normalize("NFKD", text))


def _find(table: Table, names: Iterable[str]) -> int | None:
    keys = [_key(name) for name in table.names]
    return next((keys.index(key) for key in map(_key, names) if key in keys), None)


def _all_words() -> list[Words]:
    return [words_in(language) for language in LANGUAGES.values()]


def _translations(text: str) -> list[str]:
    return [language.tr(text) for language in LANGUAGES.values()]


@cache
def _input_terms(which: int) -> dict[str, str]:
    """An adjective counts in any of its forms, whichever input it was inflected for."""
    terms, alike = INPUT_TERMS[which], (1, 2, 3) if which else (0,)
    spellings = [terms, *(words.levels[each] for words in _all_words() for each in alike)]
    found = {_key(name): term for names in spellings for name, term in zip(names, terms, strict=True)}
    return found | _SIZE_SYNONYMS if which else found


@cache
def _answers() -> dict[str, Answer]:
    terms = TERMS.tolist()
    answers = [
        Answer(Kind.CANNOT_JUDGE),
        *(Answer(k, t) for k in (Kind.RATED, Kind.ACCEPTED_PROPOSAL) for t in terms),
    ]
    found = dict.fromkeys(_BLANKS, Answer())
    for words in _all_words():
        found |= {_key(answer_label(answer, words)): answer for answer in answers}
        found |= {_key(words.term(term)): Answer(Kind.RATED, term) for term in terms}
    return found
