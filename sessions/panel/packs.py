"""Expert packs: one expert's cards and answers, in a file that travels to another PC and back."""

import re
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import RULE_COUNT
from roadjury.engine.messages import Message
from roadjury.engine.panel.check.drawing import MOST_CLIPS
from roadjury.engine.panel.scale import TERM_COUNT
from roadjury.sessions.panel.judgements import MAX_ROUNDS, Judgement
from roadjury.sessions.panel.roster import MAX_EXPERTS, Expert
from roadjury.sessions.panel.store import PanelStore, Sitting
from roadjury.sessions.storage.database import Database
from roadjury.sessions.storage.file_format import FileFormat, Topic
from roadjury.sessions.storage.files import unused_path
from roadjury.sessions.storage.migrations import PACK_MIGRATIONS
from roadjury.sessions.study_file import StudyFile


class Pack(StudyFile):
    """A study cut down to one expert. It has its study's id and profile."""

    FORMAT = FileFormat(
        "expert pack", int.from_bytes(b"RJpk"), 2, (Topic.SETTINGS, Topic.PANEL), PACK_MIGRATIONS, 32 * 2**20
    )

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self.panel = PanelStore(self)

    @property
    def study_name(self) -> str:
        return self.setting("study_name")

    @property
    def expert(self) -> Expert:
        (expert,) = self.panel.experts()
        return expert

    def _verify(self) -> None:
        try:
            store, expert = self.panel, self.expert
            feedback = store.feedback(expert.invited_round).values()
            is_sound = (
                all(isinstance(text, str) for text in (self.id, self.study_name, self.profile.name))
                and store.last_round() == expert.invited_round
                and 0 < expert.number <= MAX_EXPERTS
                and all(each.id == each.content_id and _is_in_range(each) for each in store.log.select())
                and all(len(f.votes) == TERM_COUNT and min(f.votes) >= 0 for f in feedback)
                and all(isinstance(text, str) for f in feedback for text in f.comments)
                and all(max(each.deck) < RULE_COUNT for each in _sittings(store, expert).values())
                and store.check.showing_count() <= 2 * MOST_CLIPS
                and len(store.check.showings(expert)) == store.check.showing_count()
                and isinstance(store.card_settings.requires_full_form, bool)
            )
        except (sqlite3.Error, InputError, ValueError, TypeError, LookupError, AttributeError):
            is_sound = False
        if not is_sound:
            raise InputError(Message("panel.pack_damaged"), self.path)


@dataclass(frozen=True)
class Merged:
    source: str
    expert: Expert
    new_count: int
    """Rules and clips on which the file brought something that the study did not have."""
    note: Message | None = None


def file_for(expert: Expert, store: PanelStore, folder: Path, suffix: str) -> Path:
    """A free name that any file system accepts. An older file may hold work, so none is replaced."""
    title = f"{store.study.name[:30]} - {expert.name[:40]} - round {store.round_for(expert)}"
    return unused_path(folder / (re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", title).lstrip(".") + suffix))


def export_pack(store: PanelStore, expert: Expert, path: Path) -> None:
    """Writes the expert's own answers, a further round's anonymous feedback, and the check round's clips."""
    study, round_ = store.study, store.round_for(expert)
    pack = Pack.untitled(path)
    inside = pack.panel
    with pack.transaction():
        pack.profile = replace(study.profile, fleet=None)
        pack.set_setting("id", study.id)
        pack.set_setting("study_name", study.name)
        inside.card_settings = store.card_settings
        inside.admit(expert, round_)
        inside.add_feedback(round_, store.feedback(round_))
        inside.log.absorb(store.log.history(expert.id))
        for each_round, sitting in _sittings(store, expert).items():
            inside.save_sitting(expert, each_round, sitting)
        store.check.hand_out(expert, inside.check)
    pack.close()


def check_origin(study: StudyFile, source: object, study_id: str, study_name: str, profile: str) -> None:
    """Refuses answers that were given to other cards than this study's. `profile` is a `profile_label`."""
    if study_id != study.id:
        raise InputError(Message("panel.other_study", theirs=study_name, ours=study.name), source)
    if profile != profile_label(study):
        raise InputError(Message("panel.other_cards", theirs=profile, ours=profile_label(study)), source)


def profile_label(study: StudyFile) -> str:
    """What decides the figures on the cards: the profile, and the road's limit if one is set."""
    limit_kmh = PanelStore(study).card_settings.road_limit_kmh
    return study.profile.label + (f" on a {limit_kmh:.0f} km/h road" if limit_kmh else "")


def read_returned_pack(study: StudyFile, path: Path) -> Pack:
    pack = Pack.read(path)
    check_origin(study, path, pack.id, pack.study_name, profile_label(pack))
    return pack


def merge_packs(store: PanelStore, packs: Sequence[Pack]) -> list[Merged]:
    """Merges all or none. Nothing in the study is overwritten, so repeats and order make no difference."""
    merged = []
    with store.study.transaction():
        for pack in packs:
            sender, unseen = pack.expert, _unseen_judgements(store, pack)
            expert = store.expert(sender.id) or store.admit(sender)
            if sender.invited_round not in store.rounds():
                store.add_feedback(sender.invited_round, pack.panel.feedback(sender.invited_round))
            store.log.absorb(unseen)
            if unseen:
                store.note_profile_of_cards()
            store.check.absorb(clip_ratings := store.check.unseen(pack.panel.check))
            new_count = len({(j.round, j.rule) for j in unseen}) + len({row[:3] for row in clip_ratings})
            is_whole = store.check.knows_clips_of(pack.panel.check)
            note = None if is_whole else Message("panel.unknown_clips", source=pack.path)
            merged.append(Merged(str(pack.path), expert, new_count, note))
    return merged


def _unseen_judgements(store: PanelStore, pack: Pack) -> list[Judgement]:
    known = {judgement.id for judgement in store.log.history(pack.expert.id)}
    return [judgement for judgement in pack.panel.log.select() if judgement.id not in known]


def _sittings(store: PanelStore, expert: Expert) -> dict[int, Sitting]:
    return {round_: each for round_ in store.rounds() if (each := store.sitting(expert, round_))}


def _is_in_range(judgement: Judgement) -> bool:
    return 0 <= judgement.rule < RULE_COUNT and 0 < judgement.round <= MAX_ROUNDS
