"""Moving the corners of a variable's sets, without ever making it invalid."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, product
from math import ceil, copysign, floor, log10
from typing import NamedTuple

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.sets import Corners, Term, Variable
from roadjury.engine.messages import Message

BOUNDS = ("upper", "lower")


class Corner(NamedTuple):
    term: int
    bound: str
    position: int
    """0 to 3, from left to right."""

    def value(self, variable: Variable) -> float:
        return getattr(variable.terms[self.term], self.bound)[self.position]


def decimals(variable: Variable) -> int:
    """Dragged corners move in steps of this many decimals: some hundreds of steps to a scale."""
    return max(0, 2 - floor(log10(variable.top / 2)))


def corners(variable: Variable) -> list[Corner]:
    return [Corner(*each) for each in product(range(len(variable.terms)), BOUNDS, range(4))]


def is_origin(corner: Corner) -> bool:
    """The first term holds down the scale's start, so its left corners stay."""
    return corner.term == 0 and corner.position < 2


def top_corners(variable: Variable) -> list[Corner]:
    """The last term's right corners, which move together as the scale's top."""
    return _edge(len(variable.terms) - 1, (2, 3))


def boundary_corners(term: int) -> list[Corner]:
    """The falling edges of `term` and the rising edges of the next."""
    return [*_edge(term, (2, 3)), *_edge(term + 1, (0, 1))]


def boundary(variable: Variable, term: int) -> float:
    """Where the upper sets of `term` and the next cross."""
    (*_, c, d), (a, b, *_) = variable.terms[term].upper, variable.terms[term + 1].upper
    widths = b - a + d - c
    return a + (b - a) * (d - a) / widths if widths else (a + d) / 2


def shift(variable: Variable, moved: Sequence[Corner], distance: float) -> tuple[Variable, str]:
    """Moves corners together, as far towards `distance` as the sets stay valid.

    They push their own trapezoid's other corners ahead of them. Also returns what stopped them, if anything.
    """
    try:
        return _shifted(variable, moved, distance), ""
    except InputError as error:
        obstacle = error
    step = copysign(10.0 ** -decimals(variable), distance)
    result, valid, invalid = variable, 0, ceil(distance / step)
    while invalid - valid > 1:
        middle = (valid + invalid) // 2
        try:
            result, valid = _shifted(variable, moved, middle * step), middle
        except InputError as error:
            obstacle, invalid = error, middle
    return result, str(obstacle.cause.values.get("reason", obstacle.cause))


def _edge(term: int, positions: tuple[int, int]) -> list[Corner]:
    return [Corner(term, bound, position) for bound in BOUNDS for position in positions]


def _shifted(variable: Variable, moved: Sequence[Corner], distance: float) -> Variable:
    def bound_of(term: int, bound: str) -> Corners:
        four = (Corner(term, bound, position) for position in range(4))
        values = [round(each.value(variable) + distance * (each in moved), 9) for each in four]
        a, b, c, d = accumulate(values, max) if distance > 0 else [*accumulate(values[::-1], min)][::-1]
        return a, b, c, d

    terms = list(variable.terms)
    for index in {corner.term for corner in moved}:
        terms[index] = Term(terms[index].name, bound_of(index, "upper"), bound_of(index, "lower"))
    result = replace(variable, terms=tuple(terms))
    if result.top != variable.top and top_corners(variable)[0] not in moved:
        raise InputError(Message("profile.scale_end", top=variable.top))
    if _each_term_leads_somewhere(variable) and not _each_term_leads_somewhere(result):
        raise InputError(Message("profile.own_stretch"))
    return result


def _each_term_leads_somewhere(variable: Variable) -> bool:
    return all(left.upper[2] < right.upper[1] for left, right in pairwise(variable.terms))
