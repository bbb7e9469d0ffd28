"""`roadjury.consensus`: experts' ratings to a rule base."""

import json
from collections.abc import Iterable
from dataclasses import asdict, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from roadjury.api.reading import OnRefusal, as_paths, warn_of_refusal
from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.fis import fis_text
from roadjury.engine.messages import Message
from roadjury.engine.panel.evidence import Exclusion, PanelEvidence
from roadjury.engine.panel.owa import Quantifier, parse_quantifier
from roadjury.engine.style.profile import Profile, load_profile
from roadjury.sessions.export.outputs import check_outputs
from roadjury.sessions.export.table_files import write_table
from roadjury.sessions.panel.evidence import rules_document
from roadjury.sessions.panel.export import panel_statistics, ratings_table, rules_table
from roadjury.sessions.panel.rating_import import Gathered, gather_ratings
from roadjury.sessions.panel.store import LIVE
from roadjury.sessions.storage.files import write_text
from roadjury.sessions.study import Study
from roadjury.sessions.study_file import AnyPath

FILE_NAMES = ("rules.csv", "panel.json", "rules.json", "rules.fis")


class Consensus:
    """A panel's rule base, and how far the panel agrees. The tables are DataFrames."""

    def __init__(self, gathered: Gathered, *, real_names: bool) -> None:
        self._store, self._real_names = gathered.store, real_names
        self.document = rules_document(self._store, LIVE)
        """The contents of `rules.json`."""
        self.rule_base = self.document.rule_base
        self.evidence: PanelEvidence = self.rule_base.evidence
        self.alpha = self.evidence.agreement.alpha
        self.statistics: dict[str, Any] = panel_statistics(self._store, self.rule_base, real_names=real_names)
        """The contents of `panel.json`."""
        conflicts = self.statistics["unsettled_conflicts"]
        notes = [*gathered.notes, *[Message("panel.conflicts", count=conflicts)] * bool(conflicts)]
        self.notes = [str(note) for note in (*notes, *self.evidence.exclusion_statements())]
        """What a reader should know: copies that were not counted, conflicts and exclusions."""

    def __repr__(self) -> str:
        return (
            f"<Consensus {self.rule_base.label}, with the tables rules, experts, rounds, exclusions, ratings>"
        )

    @cached_property
    def rules(self) -> pd.DataFrame:
        return rules_table(self.rule_base)

    @cached_property
    def experts(self) -> pd.DataFrame:
        return pd.DataFrame(self.statistics["experts"])

    @cached_property
    def rounds(self) -> pd.DataFrame:
        return pd.DataFrame(map(asdict, self.evidence.rounds))

    @cached_property
    def exclusions(self) -> pd.DataFrame:
        experts = self.evidence.exclusions.experts if self.evidence.exclusions else ()
        return pd.DataFrame(map(asdict, experts), columns=[field.name for field in fields(Exclusion)])

    @cached_property
    def ratings(self) -> pd.DataFrame:
        return ratings_table(self._store, real_names=self._real_names)

    def write(self, folder: AnyPath) -> None:
        """Writes rules.csv, panel.json, rules.json and rules.fis. No table of ratings is replaced."""
        table, statistics, document, fis = paths = [Path(folder, name) for name in FILE_NAMES]
        check_outputs(paths)
        write_table(table, self.rules)
        write_text(statistics, json.dumps(self.statistics, indent=2, ensure_ascii=False) + "\n")
        write_text(document, self.document.to_json())
        write_text(fis, fis_text(self.rule_base, self._store.study.profile.variables))


def consensus(
    ratings: AnyPath | Study | Iterable[AnyPath],
    quantifier: str | tuple[float, float] | Quantifier | None = None,
    *,
    profile: AnyPath | Profile | None = None,
    real_names: bool = False,
    on_refusal: OnRefusal = warn_of_refusal,
) -> Consensus:
    """Merges a panel's ratings into a rule base, as `roadjury consensus` does. No input is changed.

    Args:
        ratings: A study, expert packs, rating tables, or folders of packs and tables.
        quantifier: A preset such as "most", or two shares such as (0.3, 0.8). The default is the study's, or
            "at least half".
        profile: The profile that rating tables were filled in under. The default is "road". A study or a
            pack brings its own.
        real_names: Whether `experts`, `ratings` and `statistics` name the experts. `rules.json` never does.
        on_refusal: Called with the `InputError` of each file that is left out. The default warns.

    Raises:
        InputError: If an option is wrong, or nobody has rated anything.
    """
    if isinstance(quantifier, str):
        quantifier = parse_quantifier(quantifier)
    elif quantifier is not None and not isinstance(quantifier, Quantifier):
        quantifier = Quantifier(*map(float, quantifier))
    if profile is not None and not isinstance(profile, Profile):
        profile = load_profile(str(profile))
    paths = as_paths(ratings.path if isinstance(ratings, Study) else ratings)
    gathered = gather_ratings(paths, profile)
    for refusal in gathered.refusals:
        on_refusal(refusal)
    if not gathered.store.panel().has_ratings:
        raise InputError(Message("panel.nothing_rated"), ", ".join(map(str, paths)))
    if quantifier:
        gathered.store.quantifier = quantifier
    return Consensus(gathered, real_names=real_names)
