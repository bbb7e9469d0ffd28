"""Our sets and rules, built in other type-2 libraries."""

from collections.abc import Callable, Sequence

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.rules import RULE_LEVELS
from roadjury.engine.fuzzy.sets import LOWER_HEIGHT, Corners, Term, Variable
from roadjury.engine.fuzzy.styles import STYLE


def _sloped(corners: Corners) -> list[float]:
    """Both libraries divide by the width of an edge."""
    a, b, c, d = corners
    return [min(a, b - 1e-9), b, c, max(d, c + 1e-9)]


def pyit2fls_system(
    variables: Sequence[Variable], styles: Ints, method: str = "CoSet"
) -> Callable[[Floats], tuple[float, float]]:
    """One window's bounds."""
    from pyit2fls import IT2FS, IT2Mamdani, max_s_norm, min_t_norm, trapezoid_mf

    def fuzzy_set(term: Term, top: float) -> IT2FS:
        upper, lower = [*_sloped(term.upper), 1.0], [*_sloped(term.lower), LOWER_HEIGHT]
        return IT2FS(np.linspace(0, top, 1001), trapezoid_mf, upper, trapezoid_mf, lower)

    system = IT2Mamdani(min_t_norm, max_s_norm, method=method, algorithm="EIASC")
    sets = [[fuzzy_set(term, variable.top) for term in variable.terms] for variable in (*variables, STYLE)]
    names = [variable.name for variable in variables]
    for name in names:
        system.add_input_variable(name)
    system.add_output_variable("style")
    for levels, style in zip(RULE_LEVELS, styles, strict=True):
        antecedent = [(names[i], sets[i][level]) for i, level in enumerate(levels)]
        system.add_rule(antecedent, [("style", sets[-1][style])])

    def evaluate(row: Floats) -> tuple[float, float]:
        result = system.evaluate(dict(zip(names, row, strict=True)))
        low, high = (result[1] if isinstance(result, tuple) else result)["style"]
        return float(low), float(high)

    return evaluate


def ex_fuzzy_system(variables: Sequence[Variable], styles: Ints) -> Callable[[Floats], Floats]:
    """Many windows' bounds. It does not return for some inputs."""
    from ex_fuzzy.fuzzy_sets import IVFS, fuzzyVariable
    from ex_fuzzy.rules import RuleBaseT2, RuleSimple

    def converted(variable: Variable) -> fuzzyVariable:
        domain = [0, variable.top]
        sets = [IVFS(t.name, list(t.lower), list(t.upper), domain, LOWER_HEIGHT) for t in variable.terms]
        return fuzzyVariable(variable.name, sets)

    # Its type reduction assumes rules in the order of their consequents.
    rules = [RuleSimple(RULE_LEVELS[rule].tolist(), int(styles[rule])) for rule in np.argsort(styles)]
    return RuleBaseT2([converted(v) for v in variables], rules, converted(STYLE), tnorm=np.min).inference
