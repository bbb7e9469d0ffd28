"""Recognises a copy of a rating table, such as `rules_6 (1).csv`, which is not another expert.

Names alone cannot tell: two experts' `ratings.csv` also become `ratings.csv` and `ratings (1).csv`.
"""

import re

import numpy as np

from roadjury.engine.fuzzy.rules import RULE_COUNT
from roadjury.sessions.panel.rating_tables import Submission
from roadjury.sessions.panel.roster import Expert
from roadjury.sessions.panel.store import PanelStore

_COPY = r"(?:copy|kopie|copia|copie|cópia|копия)"
_COPY_MARK = re.compile(rf"^{_COPY} (?:of|von|de) |(?: ?\(\d+\)|[ _-]+{_COPY}(?: \d+)?| \(.*{_COPY}.*\))+$")
"""What browsers, file managers and synchronisers add to the name of a copy."""
_EDITED_COPY_SHARE = 0.8
"""No two of the eight published experts give the same term on more than 36% of the rules."""
_FEWEST_RULES, _FEWEST_TERMS = 30, 3
"""Under an unrelated name, shorter or plainer answers could be the same by chance."""


def original_name(name: str) -> str:
    """A file's name in lower case, without the marks of a copy."""
    return _COPY_MARK.sub("", name.casefold())


def original_author(store: PanelStore, submission: Submission) -> Expert | None:
    """The expert whose ratings a table repeats: exactly, or nearly and under the name of a copy."""
    terms = np.zeros(RULE_COUNT, np.int8)
    terms[list(submission.answers)] = [answer.term for answer in submission.answers.values()]
    is_telling = np.count_nonzero(terms) >= _FEWEST_RULES and len(set(terms[terms > 0])) >= _FEWEST_TERMS
    experts, name = store.experts(), original_name(submission.name)
    known = store.log.sheets([expert.id for expert in experts], submission.round or 1).terms
    shared = (known > 0) & (terms > 0)
    shares = (shared & (known == terms)).sum(axis=1) / np.maximum(shared.sum(axis=1), 1)
    for expert, share, count in zip(experts, shares, shared.sum(axis=1), strict=True):
        if share >= _EDITED_COPY_SHARE and original_name(expert.name) == name:
            return expert
        if is_telling and share == 1 and count == np.count_nonzero(terms):
            return expert
    return None
