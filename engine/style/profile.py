"""A profile: how measured values map on to the rules' terms."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from roadjury import resources
from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import SPEED_TERMS
from roadjury.engine.fuzzy.sets import Variable
from roadjury.engine.style.ordinary import Ordinary
from roadjury.engine.style.profile_file import MAX_CHARACTERS, read_parts, write_parts

BUILT_IN_PROFILES = ("road", "published")
DEFAULT_PROFILE = BUILT_IN_PROFILES[0]
_FAST = SPEED_TERMS.index("fast")


@dataclass(frozen=True)
class Profile:
    name: str
    variables: tuple[Variable, ...]
    """The four inputs' sets, on the scales that `inputs` returns."""
    ordinary: Ordinary | None = None
    """With it, speed is a percentage of the reference speed and the other inputs are multiples of what
    is ordinary at that speed. Without it, the inputs are the features as measured."""

    @property
    def uses_reference_speed(self) -> bool:
        return self.ordinary is not None

    def inputs(self, features: Floats, reference_kmh: Floats) -> Floats:
        """Measured features, shape (n, 4), on the scales of `variables`."""
        if self.ordinary is None:
            return features
        sizes = features[:, 1:] / self.ordinary.at(features[:, 0])
        pace = np.maximum(100 * features[:, 0] / reference_kmh, self._pace_implied_by(sizes))
        return np.column_stack([pace, sizes])

    def measured(self, inputs: Floats, reference_kmh: Floats) -> Floats:
        """The inverse of `inputs`, for sizes up to the centre of "large"."""
        if self.ordinary is None:
            return inputs
        speed_kmh = inputs[:, 0] * reference_kmh / 100
        return np.column_stack([speed_kmh, inputs[:, 1:] * self.ordinary.at(speed_kmh)])

    def _pace_implied_by(self, sizes: Floats) -> Floats:
        """A manoeuvre at the top of its scale shows that the speed was "fast" for the situation.

        A hard stop lowers its own window's mean speed, and would otherwise be excused as slow driving.
        """
        excess = np.zeros(len(sizes))
        for variable, size in zip(self.variables[1:], sizes.T, strict=True):
            large = variable.terms[-1].centre
            excess = np.fmax(excess, (size - large) / max(variable.top - large, 1e-9))
        return np.minimum(excess, 1) * self.variables[0].terms[_FAST].centre

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.to_json().encode()).hexdigest()[:8]

    def to_json(self) -> str:
        return write_parts(self.name, self.variables, self.ordinary)

    @classmethod
    def from_json(cls, text: str) -> "Profile":
        return cls(*read_parts(text))


def load_profile(name_or_path: str | Path) -> Profile:
    """A built-in profile by name, or one from a file."""
    built_in = name_or_path in BUILT_IN_PROFILES
    path = resources.FOLDER / f"{name_or_path}_profile.json" if built_in else Path(name_or_path)
    try:
        with path.open(encoding="utf-8-sig") as file:
            return Profile.from_json(file.read(MAX_CHARACTERS + 1))
    except FileNotFoundError as error:
        raise InputError(f"{path}: no such profile; give {', '.join(BUILT_IN_PROFILES)} or a file") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not a profile: it is not UTF-8 text") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
