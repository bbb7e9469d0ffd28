"""Notes, findings and the causes of errors as data: a code and its values.

A message becomes a sentence only where it is shown. Its wording is in `resources/messages/AREA.toml`, where
AREA is the part of the code before the dot. Studies store codes and values, so a released code must stay.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from string import Formatter
from typing import Any

from roadjury import resources
from roadjury.engine.text import counted

_WITHHELD = "…"


@dataclass(frozen=True, init=False)
class Message:
    """Values are numbers, texts, paths, other messages, or tuples of those.

    A template formats them as `str.format` does, and has these formats besides:

    - `{count:#row}` gives "1 row" or "2,000 rows".
    - `{line:private}` marks a path or an excerpt of a user's file, which `public` leaves out.
    - `{parts}` joins a tuple with commas, and `{parts:join= or }` with the text after the equals sign.
    """

    code: str
    values: Mapping[str, Any]

    def __init__(self, code: str, /, **values: Any) -> None:
        object.__setattr__(self, "code", code)
        object.__setattr__(self, "values", {name: _plain(value) for name, value in values.items()})

    def __hash__(self) -> int:
        return hash((self.code, *sorted(self.values.items())))

    def __str__(self) -> str:
        return _Wording(is_public=False).sentence(self)

    @property
    def public(self) -> str:
        """The sentence for reports and exports, which leave the user's PC."""
        return _Wording(is_public=True).sentence(self)

    def to_json(self) -> dict[str, Any]:
        return {"code": self.code, "values": {name: _to_json(value) for name, value in self.values.items()}}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Message":
        return cls(stored["code"], **{name: _from_json(value) for name, value in stored["values"].items()})


def verbatim(text: str) -> Message:
    """A sentence that was worded elsewhere, such as by a library or an earlier release."""
    return Message("general.verbatim", text=text)


class _Wording(Formatter):
    def __init__(self, *, is_public: bool) -> None:
        self._is_public = is_public

    def sentence(self, message: Message) -> str:
        area, name = message.code.split(".")
        return self.vformat(_templates(area)[name], (), message.values)

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "private":
            return _WITHHELD if self._is_public else self.format_field(value, "")
        if isinstance(value, Message):
            return self.sentence(value)
        if isinstance(value, tuple):
            separator = format_spec.removeprefix("join=") or ", "
            return separator.join(self.format_field(each, "") for each in value)
        return counted(value, format_spec[1:]) if format_spec.startswith("#") else format(value, format_spec)


@cache
def _templates(area: str) -> dict[str, str]:
    return tomllib.loads((resources.FOLDER / "messages" / f"{area}.toml").read_text(encoding="utf-8"))


def _plain(value: Any) -> Any:
    """The value in a type that JSON can hold."""
    if isinstance(value, list | tuple):
        return tuple(map(_plain, value))
    if hasattr(value, "item"):
        return value.item()
    return value if isinstance(value, Message | int | float) else str(value)


def _to_json(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_to_json(each) for each in value]
    return value.to_json() if isinstance(value, Message) else value


def _from_json(value: Any) -> Any:
    if isinstance(value, list):
        return [_from_json(each) for each in value]
    return Message.from_json(value) if isinstance(value, dict) else value
