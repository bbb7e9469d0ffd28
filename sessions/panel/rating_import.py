"""Brings returned packs and rating tables into a study."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import count
from pathlib import Path
from typing import NamedTuple

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.panel.panel import Panel
from roadjury.engine.style.profile import Profile
from roadjury.sessions.panel.copies import original_author
from roadjury.sessions.panel.judgements import Answer
from roadjury.sessions.panel.packs import Merged, Pack, merge_packs
from roadjury.sessions.panel.rating_sources import Delivery, rating_files, read_delivery
from roadjury.sessions.panel.rating_tables import Submission
from roadjury.sessions.panel.roster import MAX_NAME_LENGTH, Expert
from roadjury.sessions.panel.store import PanelStore
from roadjury.sessions.storage.files import PACK_SUFFIX, STUDY_SUFFIX
from roadjury.sessions.study import Study


class IfDifferent(Enum):
    """What to do with a table whose expert has already answered otherwise in that round."""

    KEEP = auto()
    REPLACE = auto()
    NEW_EXPERT = auto()


class Gathered(NamedTuple):
    """A study, packs and tables together, in memory alone."""

    store: PanelStore
    refusals: list[InputError]
    notes: list[Message]
    knows_profile: bool
    """False for tables alone, which do not say what their terms meant."""


def differences(store: PanelStore, submission: Submission) -> int:
    """On how many rules the table contradicts its expert's answers in the study."""
    if not (expert := _author(store, submission)):
        return 0
    standing = store.log.answers(expert.id, _round_of(store, submission, expert))
    return sum(_contradicts(answer, standing.get(rule)) for rule, answer in submission.answers.items())


def attributed(store: PanelStore, delivery: Delivery, submission: Submission) -> Submission:
    """The submission, under the id of the study's expert whose table it is a copy of, if there is one."""
    if submission.name not in delivery.named_after_file or _author(store, submission):
        return submission
    author = original_author(store, submission)
    return replace(submission, expert_id=author.id) if author else submission


def import_delivery(
    store: PanelStore, delivery: Delivery, decide: Callable[[Submission, int], IfDifferent]
) -> list[Merged]:
    """Imports all or nothing. `decide` hears of each table that contradicts the study, and how often."""
    asked: dict[int, set[int]] = defaultdict(set)
    for submission in delivery.submissions:
        asked[submission.round or 1].update(submission.answers)
    with store.study.transaction():
        merged = merge_packs(store, delivery.packs)
        for given in delivery.submissions:
            submission = attributed(store, delivery, given)
            if submission.round and submission.round not in store.rounds():
                store.open_round(asked[submission.round], submission.round)
            different = differences(store, submission)
            choice = decide(submission, different) if different else IfDifferent.KEEP
            expert, new_count = _import_submission(store, submission, choice)
            is_copy = submission is not given and choice != IfDifferent.NEW_EXPERT
            note = Message("panel.copy_of_table", source=given.source, name=expert.name) if is_copy else None
            merged.append(Merged(submission.source, expert, new_count, note))
    return merged


def gather_ratings(paths: Sequence[Path], profile: Profile | None = None) -> Gathered:
    """The ratings in a study, packs and tables. `profile` is what the tables were filled in under."""
    files, refusals = rating_files(paths), []
    studies = [path for path in files if path.suffix.lower() == STUDY_SUFFIX]
    if len(studies) > 1:
        raise InputError(Message("panel.two_studies", first=studies[0]), studies[1])
    study = Study.read(studies[0]) if studies else _stand_in(files)
    study.tolerate_problems()
    if profile and study.id and profile.label != study.profile.label:
        raise InputError(Message("panel.own_profile", given=profile.label, own=study.profile.label))
    if profile:
        study.profile = profile

    def keep(submission: Submission, different: int) -> IfDifferent:
        name = (_author(study.panel, submission) or submission).name
        refusals.append(
            InputError(Message("panel.answers_differ", count=different, name=name), submission.source)
        )
        return IfDifferent.KEEP

    delivery = read_delivery(study, [path for path in files if path not in studies])
    notes = [each.note for each in import_delivery(study.panel, delivery, keep) if each.note]
    return Gathered(study.panel, delivery.refusals + refusals, notes, bool(study.id or profile))


def read_panel(paths: Sequence[Path]) -> Panel:
    """The panel of a study, packs and tables, all of which must be usable."""
    store, refusals, _, knows_profile = gather_ratings(paths)
    if refusals:
        raise InputError(Message("panel.several", refusals=refusals))
    if not (panel := store.panel()).has_ratings:
        raise InputError(Message("panel.nothing_rated"), ", ".join(map(str, paths)))
    return panel if knows_profile else replace(panel, rated_under=None)


def _import_submission(store: PanelStore, submission: Submission, choice: IfDifferent) -> tuple[Expert, int]:
    """Returns the expert, and the number of answers that were new."""
    expert = None if choice == IfDifferent.NEW_EXPERT else _author(store, submission)
    expert = expert or store.add_expert(_free_name(store, submission.name))
    round_ = _round_of(store, submission, expert)
    standing = store.log.answers(expert.id, round_)
    # A table that names no round may be an old one again, which answers nothing anew.
    repeated = {} if submission.round else store.log.answers(expert.id, 1)
    answers = {}
    for rule, answer in submission.answers.items():
        before = standing.get(rule) or repeated.get(rule) or Answer()
        if choice == IfDifferent.KEEP and _contradicts(answer, standing.get(rule)):
            continue
        kind, term = answer[:2] if answer.kind and _verdict(answer) != _verdict(before) else before[:2]
        if (merged := Answer(kind, term, answer.comment or before.comment)) != before:
            answers[rule] = merged
    store.log.record(expert.id, round_, answers)
    if answers and submission.origin and store.study.id:
        store.note_profile_of_cards()
    return expert, len(answers)


def _stand_in(files: Sequence[Path]) -> Study:
    """An empty study that the first sound pack belongs to; without one, a study that accepts any sheet."""
    study = Study.untitled(Path("ratings"))
    study.keep_in_memory()
    study.set_setting("id", None)
    for path in files:
        if path.suffix.lower() == PACK_SUFFIX:
            try:
                pack = Pack.read(path)
            except InputError:
                continue  # `read_delivery` reports it.
            study.database.path, study.profile = Path(f"{pack.study_name}{STUDY_SUFFIX}"), pack.profile
            study.set_setting("id", pack.id)
            study.panel.card_settings = pack.panel.card_settings
            break
    return study


def _free_name(store: PanelStore, name: str) -> str:
    names = (f"{name[: MAX_NAME_LENGTH - 8]} ({n})" if n > 1 else name[:MAX_NAME_LENGTH] for n in count(1))
    return next(each for each in names if not store.expert_named(each))


def _author(store: PanelStore, submission: Submission) -> Expert | None:
    return store.expert(submission.expert_id) or store.expert_named(submission.name)


def _round_of(store: PanelStore, submission: Submission, expert: Expert) -> int:
    return submission.round or (store.last_round() if expert.invited_round > 1 else 1)


def _verdict(answer: Answer) -> tuple[bool, int]:
    """An accepted proposal and a rating of the same term say the same."""
    return bool(answer.kind), answer.term


def _contradicts(new: Answer, old: Answer | None) -> bool:
    if old is None:
        return False
    other_verdict = bool(new.kind and old.kind) and new.term != old.term
    return other_verdict or bool(new.comment and old.comment and new.comment != old.comment)
