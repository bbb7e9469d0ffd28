"""The type-1 baseline built from scikit-fuzzy's control system, to check and time ours against."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_

import numpy as np
from skfuzzy import control, trapmf

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.rules import INPUTS, RULE_LEVELS
from roadjury.engine.fuzzy.sets import Variable
from roadjury.engine.fuzzy.styles import STYLE, STYLE_NAMES


def control_system(variables: Sequence[Variable], rule_styles: Ints) -> Callable[[Floats], Floats]:
    """Returns the function from inputs, shape (n, 4), to scores. It takes whole arrays, its quickest way."""
    inputs = [_with_terms(control.Antecedent, *each) for each in zip(INPUTS, variables, strict=True)]
    style = _with_terms(control.Consequent, "style", STYLE)
    system = control.ControlSystem()
    for index, name in enumerate(STYLE_NAMES):
        # One rule per style, joined by "or", is the same system, and far quicker to build and run.
        conditions = [
            reduce(
                and_, (each[v.terms[i].name] for each, v, i in zip(inputs, variables, levels, strict=True))
            )
            for levels in RULE_LEVELS[rule_styles == index]
        ]
        system.addrule(control.Rule(reduce(lambda a, b: a | b, conditions), style[name]))
    simulation = control.ControlSystemSimulation(system, cache=False)

    def score(rows: Floats) -> Floats:
        simulation.inputs(dict(zip(INPUTS, rows.T, strict=True)))
        simulation.compute()
        return simulation.output["style"]

    return score


def _with_terms(kind: type, name: str, variable: Variable) -> control.Antecedent | control.Consequent:
    corners = [corner for term in variable.terms for corner in term.upper]
    fuzzy = kind(np.union1d(np.linspace(0, variable.top, 101), corners), name)
    for term in variable.terms:
        fuzzy[term.name] = trapmf(fuzzy.universe, term.upper)
    return fuzzy
