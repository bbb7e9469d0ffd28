"""The languages in which experts can rate. Their gettext catalogues are in `resources/locale`."""

import gettext
from dataclasses import dataclass
from functools import cached_property

from roadjury import resources

DOMAIN = "roadjury"
CATALOGUES = resources.FOLDER / "locale"


@dataclass(frozen=True)
class Language:
    """Translates English texts, and fills in their `{placeholders}`.

    scripts/translations.py collects the literal texts given to `tr`, `tr_count` and `translatable`.
    """

    code: str
    name: str
    """In the language itself."""
    decimal_mark: str = ","

    @cached_property
    def _catalogue(self) -> gettext.NullTranslations:
        if self == ENGLISH:
            return gettext.NullTranslations()
        return gettext.translation(DOMAIN, CATALOGUES, [self.code])

    def tr(self, text: str, /, **values: object) -> str:
        return self._catalogue.gettext(text).format(**values)

    def tr_in(self, context: str, text: str) -> str:
        """The translation of a word whose form depends on what it describes."""
        return self._catalogue.pgettext(context, text)

    def tr_count(self, singular: str, plural: str, count: int, /, **values: object) -> str:
        """The form that suits `count`, which fills the placeholder `{count}`."""
        return self._catalogue.ngettext(singular, plural, count).format(count=count, **values)

    def number(self, value: float, decimals: int = 0) -> str:
        return f"{value:.{decimals}f}".replace(".", self.decimal_mark)

    @property
    def provenance(self) -> str:
        """A few words that say how the translation was made. Empty for English."""
        # Translators: once you have checked the catalogue, say so here instead.
        return "" if self == ENGLISH else self.tr("Machine-translated from English")


ENGLISH = Language("en", "English", ".")
LANGUAGES = {
    language.code: language
    for language in (
        ENGLISH,
        Language("de", "Deutsch"),
        Language("es", "Español"),
        Language("fr", "Français"),
        Language("pt", "Português"),
    )
}


def translatable(text: str) -> str:
    """Marks a constant for the catalogues. `Language.tr` translates it where it is shown."""
    return text


def capitalised(text: str) -> str:
    """The text with a capital first letter. Unlike `str.capitalize`, it leaves German nouns their own."""
    return text[:1].upper() + text[1:]
