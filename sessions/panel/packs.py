"""Expert packs: one expert's cards and answers, in a file that travels to another PC and back."""

import re
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import RULE_COUNT
from roadjury.engine.panel.scale import TERM_COUNT
from roadjury.sessions.panel.judgements import MAX_ROUNDS, Judgement
from roadjury.sessions.panel.store import MAX_EXPERTS, Expert, PanelStore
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
                and all(max(deck) < RULE_COUNT for (deck,) in self.database.query("SELECT deck FROM sitting"))
            )
        except (sqlite3.Error, InputError, ValueError, TypeError, LookupError):
            is_sound = False
        if not is_sound:
            raise InputError(f"{self.path}: the pack is damaged. Ask for another copy of it.")


@dataclass(frozen=True)
class Merged:
    source: str
    expert: Expert
    new_count: int
    """Rules on which the file brought something that the study did not have."""


def file_for(expert: Expert, store: PanelStore, folder: Path, suffix: str) -> Path:
    """A free name that any file system accepts. An older file may hold work, so none is replaced."""
    title = f"{store.study.name[:30]} - {expert.name[:40]} - round {store.round_for(expert)}"
    return unused_path(folder / (re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", title).lstrip(".") + suffix))


def export_pack(store: PanelStore, expert: Expert, path: Path) -> None:
    """It holds the expert's own answers, and in a further round the anonymous feedback on its rules."""
    study, round_ = store.study, store.round_for(expert)
    pack = Pack.untitled(path)
    inside = pack.panel
    with pack.database.transaction() as changes:
        pack.profile = study.profile
        pack.set_setting("id", study.id)
        pack.set_setting("study_name", study.name)
        inside.update([inside.admit(expert.id, expert.name, expert.number)], "invited_round", round_)
        inside.add_feedback(round_, store.feedback(round_))
        inside.log.absorb(store.log.select("expert = ?", expert.id))
        sittings = study.database.query("SELECT * FROM sitting WHERE expert = ?", (expert.id,))
        changes.executemany("INSERT INTO sitting VALUES (?, ?, ?, ?, ?)", map(tuple, sittings))
    pack.close()


def check_origin(study: StudyFile, source: object, study_id: str, study_name: str, profile: str) -> None:
    """Refuses answers that were given to other cards than this study's. `profile` is a `profile_label`."""
    if study_id != study.id:
        raise InputError(f"{source}: it belongs to another study, “{study_name}”, not to “{study.name}”.")
    if profile != profile_label(study):
        raise InputError(
            f"{source}: its cards showed the profile {profile}, but the study now has "
            f"{profile_label(study)}. Go back to that profile to merge it, or send the expert new cards."
        )


def profile_label(study: StudyFile) -> str:
    return f"{study.profile.name} ({study.profile.fingerprint})"


def read_returned_pack(study: StudyFile, path: Path) -> Pack:
    pack = Pack.read(path)
    check_origin(study, path, pack.id, pack.study_name, profile_label(pack))
    return pack


def unseen_judgements(store: PanelStore, pack: Pack) -> list[Judgement]:
    known = {judgement.id for judgement in store.log.select("expert = ?", pack.expert.id)}
    return [judgement for judgement in pack.panel.log.select() if judgement.id not in known]


def merge_packs(store: PanelStore, packs: Sequence[Pack]) -> list[Merged]:
    """All or none. Nothing in the study is overwritten, so repeats and order make no difference."""
    merged = []
    with store.study.transaction():
        for pack in packs:
            sender, unseen = pack.expert, unseen_judgements(store, pack)
            expert = store.expert(sender.id) or store.admit(sender.id, sender.name, sender.number)
            if sender.invited_round not in store.rounds():
                store.add_feedback(sender.invited_round, pack.panel.feedback(sender.invited_round))
            store.log.absorb(unseen)
            merged.append(Merged(str(pack.path), expert, len({(each.round, each.rule) for each in unseen})))
    return merged


def _is_in_range(judgement: Judgement) -> bool:
    return 0 <= judgement.rule < RULE_COUNT and 0 < judgement.round <= MAX_ROUNDS
