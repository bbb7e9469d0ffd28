"""The type-1 system as a `.fis` file, which MATLAB's Fuzzy Logic Toolbox and Octave's toolkit read."""

import re
from collections.abc import Iterator, Sequence

from roadjury.engine.fuzzy.rules import RULE_LEVELS, RuleBase
from roadjury.engine.fuzzy.sets import Term, Variable
from roadjury.engine.fuzzy.styles import NO_STYLE, STYLE

_UPRIGHT_SHARE = 1e-6
"""Octave refuses an upright edge, so one leans outwards by this share of the scale."""


def fis_text(rule_base: RuleBase, variables: Sequence[Variable]) -> str:
    """The Mamdani system of `infer_type1`: upper sets, minimum, maximum and centroid.

    Rules that nobody has rated are left out.
    """
    rules = [
        f"{' '.join(str(level + 1) for level in levels)}, {style + 1} (1) : 1"
        for levels, style in zip(RULE_LEVELS.tolist(), rule_base.styles.tolist(), strict=True)
        if style != NO_STYLE
    ]
    lines = [
        "[System]",
        f"Name='{re.sub('[^A-Za-z0-9]+', '_', f'RoadJury {rule_base.label}').strip('_')}'",
        "Type='mamdani'",
        "Version=2.0",
        f"NumInputs={len(variables)}",
        "NumOutputs=1",
        f"NumRules={len(rules)}",
        "AndMethod='min'",
        "OrMethod='max'",
        "ImpMethod='min'",
        "AggMethod='max'",
        "DefuzzMethod='centroid'",
    ]
    for number, variable in enumerate(variables, start=1):
        lines += _variable_lines(f"Input{number}", variable)
    return "\n".join([*lines, *_variable_lines("Output1", STYLE), "", "[Rules]", *rules, ""])


def _variable_lines(section: str, variable: Variable) -> Iterator[str]:
    yield from ("", f"[{section}]", f"Name='{variable.name}'", f"Range=[0 {variable.top:.10g}]")
    yield f"NumMFs={len(variable.terms)}"
    for number, term in enumerate(variable.terms, start=1):
        yield f"MF{number}='{term.name}':'trapmf',[{_corners(term, variable.top)}]"


def _corners(term: Term, top: float) -> str:
    (a, b, c, d), lean = term.upper, _UPRIGHT_SHARE * top
    return " ".join(f"{corner:.10g}" for corner in (min(a, b - lean), b, c, max(d, c + lean)))
