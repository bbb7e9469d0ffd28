"""Answers in an expert's language."""

from roadjury.engine.cards.words import Words
from roadjury.sessions.panel.judgements import Answer, Kind


def answer_label(answer: Answer, words: Words) -> str:
    """For example '5 moderate'. An accepted proposal says that it is one, and no answer is an empty text."""
    tr = words.language.tr
    if answer.kind == Kind.CANNOT_JUDGE:
        return tr("cannot judge")
    if answer.kind == Kind.ACCEPTED_PROPOSAL:
        mark = tr("accepted proposal")
        return f"{words.term_label(answer.term)} ({mark})"
    return words.term_label(answer.term) if answer.term else ""
