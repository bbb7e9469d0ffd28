"""Brings the experts' catalogues up to date with the source, and compiles them.

Run `python -m scripts.translations` after changing a text that experts see, or after correcting a `.po` file.
It lists the texts that still need translating.
"""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from roadjury.engine.cards.words import INPUT_CONTEXT, RATING_CONTEXT
from roadjury.engine.fuzzy.rules import INPUT_LABELS, TERM_LABELS
from roadjury.engine.languages import CATALOGUES, DOMAIN, ENGLISH, LANGUAGES
from roadjury.engine.panel.scale import TERM_NAMES

ROOT = Path(__file__).parents[1]
SOURCES = (
    "engine/languages.py",
    "engine/cards/*.py",
    "sessions/cards/*.py",
    "sessions/panel/rating_*.py",
    "gui/pages/rating/*.py",
)
KEYWORDS = {"tr": (1,), "tr_count": (1, 2), "translatable": (1,)}


def source_texts() -> Catalog:
    """Every text that an expert can see, with the rules' terms and the nine ratings first."""
    texts = Catalog()
    for name in TERM_NAMES:
        texts.add(name, context=RATING_CONTEXT)
    for name, levels in zip(INPUT_LABELS, TERM_LABELS, strict=True):
        texts.add(name, context=INPUT_CONTEXT)
        for level in levels:
            texts.add(level, context=name)
    for path in (path for pattern in SOURCES for path in sorted(ROOT.glob(pattern))):
        for _, text, comments, _ in extract_from_file(
            "python", path, KEYWORDS, ["Translators:"], strip_comment_tags=True
        ):
            texts.add(text, locations=[(path.relative_to(ROOT).as_posix(), None)], auto_comments=comments)
    return texts


def catalogue_path(code: str) -> Path:
    return CATALOGUES / code / "LC_MESSAGES" / f"{DOMAIN}.po"


def main() -> None:
    for code in sorted(LANGUAGES.keys() - {ENGLISH.code}):
        path = catalogue_path(code)
        with path.open("rb") as file:
            catalogue = read_po(file)
        catalogue.update(source_texts(), no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, catalogue, width=110, ignore_obsolete=True, include_lineno=False)
        with path.with_suffix(".mo").open("wb") as file:
            write_mo(file, catalogue)
        for message in catalogue:
            if not all(message.string if message.pluralizable else [message.string]):
                print(f"{code}: {message.id}")


if __name__ == "__main__":
    main()
