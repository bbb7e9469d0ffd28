"""Why a window got its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roadjury.engine.arrays import Bools, Floats, blockwise
from roadjury.engine.fuzzy.inference import firing
from roadjury.engine.fuzzy.rules import INPUT_LABELS, SPEED_TERMS, TERM_LABELS
from roadjury.engine.fuzzy.sets import Variable
from roadjury.engine.fuzzy.styles import CALM, STYLE_NAMES, classify
from roadjury.engine.kinematics.windows import Status
from roadjury.engine.style.verdicts import Verdicts

CAUSES = INPUT_LABELS
FEATURE_UNITS = ("km/h", "m/s²", "m/s²", "m/s³")
_MADE_MILD = np.eye(len(CAUSES) + 1, len(CAUSES), -1, bool)[:, None]
"""No feature, and then each alone."""
_CASES_AT_ONCE = 512
_UNSCORED = {
    Status.STOPPED: "Stopped: standing still is not judged.",
    Status.GAP: "Not judged: the log has a gap here.",
    Status.TOO_SPARSE: "Not judged: the log has too few samples here.",
    Status.UNRATED_RULE: "Not judged: this driving fires a rule that nobody has rated yet.",
}


@dataclass(frozen=True)
class FiredRule:
    rule: int
    lower: float
    upper: float


@dataclass(frozen=True)
class Explanation:
    sentence: str
    terms: tuple[str, ...]
    """The word that fits each input best; empty where the input is unknown."""
    fired: tuple[FiredRule, ...]
    """The strongest first."""


def blame(verdicts: Verdicts, chosen: Bools | slice) -> Floats:
    """Shape (chosen windows, 4): how far the panel's value falls when one feature alone is made mild.

    This uses the rules' values and not their classes, which stay "aggressive" when two inputs are harsh.
    """
    profile, features = verdicts.jury.profile, verdicts.windows.features[chosen]
    values = np.nan_to_num(verdicts.jury.rule_base.values, nan=0.5)
    reference_kmh = verdicts.reference_kmh[chosen]

    def panel_value(inputs: Floats) -> Floats:
        strengths = firing(inputs, profile.variables).sum(axis=0)
        return values @ strengths / strengths.sum(axis=0)

    # Nobody is blamed for not crawling: speed is mild when it is normal.
    speed, *others = profile.variables
    mild_inputs = [
        speed.terms[SPEED_TERMS.index("normal")].centre,
        *(each.terms[0].centre for each in others),
    ]
    mild = profile.measured(np.tile(mild_inputs, (len(features), 1)), reference_kmh)
    cases = np.where(_MADE_MILD, np.minimum(features, mild), features)
    inputs = profile.inputs(cases.reshape(-1, len(CAUSES)), np.tile(reference_kmh, len(cases)))
    as_driven, *milder = blockwise(panel_value, inputs, rows=_CASES_AT_ONCE).reshape(len(cases), -1)
    return (as_driven - np.array(milder)).T


def explain(verdicts: Verdicts, window: int) -> Explanation:
    status = Status(verdicts.status[window])
    if status not in (Status.MOVING, Status.UNRATED_RULE):
        return Explanation(_UNSCORED[status], ("",) * len(CAUSES), ())
    inputs, variables = verdicts.inputs[window : window + 1], verdicts.jury.profile.variables
    terms = _best_terms(inputs, variables)
    pace_is_raised = terms[0] != _term_of_speed_alone(verdicts, window)
    lower, upper = firing(inputs, variables)[:, :, 0]
    order = np.argsort(-(lower + upper), kind="stable")
    fired = tuple(
        FiredRule(int(rule), float(lower[rule]), float(upper[rule])) for rule in order if upper[rule] > 0
    )
    sentence = _UNSCORED.get(status) or _sentence(verdicts, window, terms)
    if pace_is_raised:
        sentence += f" So hard a manoeuvre makes the speed count as {terms[0]}."
        terms = (f"as if {terms[0]}", *terms[1:])
    return Explanation(sentence, terms, fired)


def _best_terms(inputs: Floats, variables: Sequence[Variable]) -> tuple[str, ...]:
    """`inputs` has shape (1, 4)."""
    return tuple(
        "" if np.isnan(value[0]) else names[variable.memberships(value).sum(axis=0).argmax()]
        for value, variable, names in zip(inputs.T, variables, TERM_LABELS, strict=True)
    )


def _term_of_speed_alone(verdicts: Verdicts, window: int) -> str:
    profile, smooth = verdicts.jury.profile, np.array([[verdicts.windows.features[window, 0], 0, 0, 0]])
    return _best_terms(profile.inputs(smooth, verdicts.reference_kmh[[window]]), profile.variables)[0]


def _sentence(verdicts: Verdicts, window: int, terms: tuple[str, ...]) -> str:
    style = verdicts.style[window]
    falls = blame(verdicts, slice(window, window + 1))[0]
    cause = int(falls.argmax())
    speed = f"{verdicts.windows.features[window, 0]:.0f} km/h"
    if np.isfinite(reference := verdicts.reference_kmh[window]):
        verb = "is estimated at" if verdicts.reference_is_estimate[window] else "is"
        speed += f" where the limit {verb} {reference:.0f}"
    if style == CALM or falls[cause] < 0.02:
        reason = f"nothing stands out at {speed}"
    elif cause == 0:
        reason = f"mainly for its speed, {speed}"
    else:
        size = f"{verdicts.windows.features[window, cause]:.1f} {FEATURE_UNITS[cause]}"
        reason = f"mainly for its {CAUSES[cause]}, {size} at {speed}"
    sentence = f"{STYLE_NAMES[style].capitalize()}: {reason}."
    if verdicts.uncertain[window]:
        low, high = classify(np.array([verdicts.score_low[window], verdicts.score_high[window]]))
        unknown = "" if terms[3] else ", as the log does not show swerving"
        sentence += f" Uncertain between {STYLE_NAMES[low]} and {STYLE_NAMES[high]}{unknown}."
    return sentence
