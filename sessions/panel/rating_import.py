"""Brings returned packs and rating tables into a study."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import Enum, auto
from itertools import count
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.panel.panel import Panel
from roadjury.sessions.panel.judgements import Answer
from roadjury.sessions.panel.packs import Merged, Pack, merge_packs
from roadjury.sessions.panel.rating_sources import Delivery, rating_files, read_delivery
from roadjury.sessions.panel.rating_tables import Submission
from roadjury.sessions.panel.store import MAX_NAME_LENGTH, Expert, PanelStore
from roadjury.sessions.storage.files import PACK_SUFFIX, STUDY_SUFFIX
from roadjury.sessions.study import Study


class IfDifferent(Enum):
    """What to do with a table whose expert has already answered otherwise in that round."""

    KEEP = auto()
    REPLACE = auto()
    NEW_EXPERT = auto()


def differences(store: PanelStore, submission: Submission) -> int:
    """On how many rules the table contradicts its expert's answers in the study."""
    if not (expert := _author(store, submission)):
        return 0
    standing = _standing(store, expert, _round_of(store, submission, expert))
    return sum(_contradicts(answer, standing.get(rule)) for rule, answer in submission.answers.items())


def import_delivery(
    store: PanelStore, delivery: Delivery, decide: Callable[[Submission, int], IfDifferent]
) -> list[Merged]:
    """All or nothing. `decide` hears of each table that contradicts the study, and on how many rules."""
    asked: dict[int, set[int]] = defaultdict(set)
    for submission in delivery.submissions:
        asked[submission.round or 1].update(submission.answers)
    with store.study.transaction():
        merged = merge_packs(store, delivery.packs)
        for submission in delivery.submissions:
            if submission.round and submission.round not in store.rounds():
                store.open_round(asked[submission.round], submission.round)
            different = differences(store, submission)
            choice = decide(submission, different) if different else IfDifferent.KEEP
            merged.append(Merged(submission.source, *_import_submission(store, submission, choice)))
    return merged


def gather_ratings(paths: Sequence[Path]) -> tuple[PanelStore, list[str]]:
    """A study, packs and tables together, in memory alone; and a message for each refusal."""
    files, refusals = rating_files(paths), []
    studies = [path for path in files if path.suffix.lower() == STUDY_SUFFIX]
    if len(studies) > 1:
        raise InputError(f"{studies[1]}: give one study at a time; {studies[0]} came first.")
    study = Study.read(studies[0]) if studies else _stand_in(files)
    study.tolerate_problems()
    store = study.panel

    def keep(submission: Submission, different: int) -> IfDifferent:
        refusals.append(
            f"{submission.source}: {different} of its answers differ from those that {submission.name} "
            "gives in another file, and were left out."
        )
        return IfDifferent.KEEP

    delivery = read_delivery(study, [path for path in files if path not in studies])
    import_delivery(store, delivery, keep)
    return store, delivery.refusals + refusals


def read_panel(paths: Sequence[Path]) -> Panel:
    """The panel of a study, packs and tables, all of which must be usable."""
    store, refusals = gather_ratings(paths)
    if not refusals and not store.panel().has_ratings:
        refusals.append(f"{', '.join(map(str, paths))}: nobody has rated anything yet.")
    if refusals:
        raise InputError("\n".join(refusals))
    return store.panel()


def _import_submission(store: PanelStore, submission: Submission, choice: IfDifferent) -> tuple[Expert, int]:
    """Returns the expert, and the number of answers that were new."""
    expert = None if choice == IfDifferent.NEW_EXPERT else _author(store, submission)
    expert = expert or store.add_expert(_free_name(store, submission.name))
    round_ = _round_of(store, submission, expert)
    standing = _standing(store, expert, round_)
    # A table that names no round may be an old one again, which answers nothing anew.
    repeated = {} if submission.round else _standing(store, expert, 1)
    answers = {}
    for rule, answer in submission.answers.items():
        before = standing.get(rule) or repeated.get(rule) or Answer()
        if choice == IfDifferent.KEEP and _contradicts(answer, standing.get(rule)):
            continue
        kind, term = answer[:2] if answer.kind and _verdict(answer) != _verdict(before) else before[:2]
        if (merged := Answer(kind, term, answer.comment or before.comment)) != before:
            answers[rule] = merged
    store.log.record(expert.id, round_, answers)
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
            break
    return study


def _free_name(store: PanelStore, name: str) -> str:
    names = (f"{name[: MAX_NAME_LENGTH - 8]} ({n})" if n > 1 else name[:MAX_NAME_LENGTH] for n in count(1))
    return next(each for each in names if not store.expert_named(each))


def _author(store: PanelStore, submission: Submission) -> Expert | None:
    return store.expert(submission.expert_id) or store.expert_named(submission.name)


def _round_of(store: PanelStore, submission: Submission, expert: Expert) -> int:
    return submission.round or (store.last_round() if expert.invited_round > 1 else 1)


def _standing(store: PanelStore, expert: Expert, round_: int) -> dict[int, Answer]:
    return {j.rule: j.answer for j in store.log.standing("expert = ? AND round = ?", expert.id, round_)}


def _verdict(answer: Answer) -> tuple[bool, int]:
    """An accepted proposal and a rating of the same term say the same."""
    return bool(answer.kind), answer.term


def _contradicts(new: Answer, old: Answer | None) -> bool:
    if old is None:
        return False
    other_verdict = bool(new.kind and old.kind) and new.term != old.term
    return other_verdict or bool(new.comment and old.comment and new.comment != old.comment)
