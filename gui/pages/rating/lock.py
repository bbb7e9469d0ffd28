"""Rating mode with a PIN. It is kept with this PC's preferences, so it outlasts the program."""

import hashlib
import hmac
import secrets
from pathlib import Path
from typing import NamedTuple

from roadjury.gui.widgets import preferences
from roadjury.sessions.study import Study

_PREFERENCE = "rating_locks"
_HASH_ROUNDS = 100_000


class Lock(NamedTuple):
    """The PIN itself is stored nowhere."""

    study_path: str
    expert_id: str
    salt: str
    pin_hash: str

    def opens_with(self, pin: str) -> bool:
        return hmac.compare_digest(_hashed(pin, self.salt), self.pin_hash)


def lock_of(study: Study) -> Lock | None:
    """A lock goes by the study's id, so it holds for its copies and backups too."""
    return _locks().get(study.id)


def locked_studies() -> list[Path]:
    """The latest locked first."""
    return [path for lock in reversed(_locks().values()) if (path := Path(lock.study_path)).is_file()]


def set_lock(study: Study, expert_id: str, pin: str) -> None:
    salt = secrets.token_hex(16)
    lock = Lock(str(study.path.absolute()), expert_id, salt, _hashed(pin, salt))
    preferences.put(_PREFERENCE, _locks() | {study.id: lock})


def remove_lock(study: Study) -> None:
    preferences.put(_PREFERENCE, {key: lock for key, lock in _locks().items() if key != study.id})


def _locks() -> dict[str, Lock]:
    return {study_id: Lock(*fields) for study_id, fields in preferences.get(_PREFERENCE, {}).items()}


def _hashed(pin: str, salt: str) -> str:
    return hashlib.pbkdf2_hmac("sha256", pin.encode(), salt.encode(), _HASH_ROUNDS).hex()
