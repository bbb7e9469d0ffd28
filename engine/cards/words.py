"""The rules' terms and the nine ratings, in an expert's language."""

from functools import cache

from roadjury.engine.fuzzy.rules import INPUT_LABELS, RULE_LEVELS, TERM_LABELS
from roadjury.engine.languages import Language
from roadjury.engine.panel.scale import term_name

INPUT_CONTEXT, RATING_CONTEXT = "input", "rating"
"""Contexts in the catalogues. A level's context is its input's English name, since adjectives inflect."""


class Words:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.inputs = tuple(language.tr_in(INPUT_CONTEXT, name) for name in INPUT_LABELS)
        self.levels = tuple(
            tuple(language.tr_in(name, level) for level in levels)
            for name, levels in zip(INPUT_LABELS, TERM_LABELS, strict=True)
        )

    def term(self, term: int) -> str:
        """For example 'more calm than moderate'."""
        return self.language.tr_in(RATING_CONTEXT, term_name(term))

    def term_label(self, term: int) -> str:
        """For example '5 moderate'."""
        return f"{term} {self.term(term)}"

    def phrase(self, which: int, level: int) -> str:
        """An input with its level, for example 'strong braking'."""
        # Translators: such as "strong braking". Each level is given in the form that suits its input.
        return self.language.tr("{level} {input}", level=self.levels[which][level], input=self.inputs[which])

    def describe_rule(self, rule: int) -> str:
        return ", ".join(self.phrase(which, level) for which, level in enumerate(RULE_LEVELS[rule]))


@cache
def words_in(language: Language) -> Words:
    return Words(language)
