"""What a check round shows of each expert.

A finding is an accusation, so it needs both a size that matters and a margin of `_SURE` standard errors.
All are relative to the other experts, and so need at least `_FEWEST_OTHERS` of them.
"""

from statistics import median
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.rules import GRID_SHAPE, INPUTS, RULE_LEVELS
from roadjury.engine.panel.agreement import vote_quantile
from roadjury.engine.panel.check.ratings import FEWEST_RATED_CLIPS, ClipRatings
from roadjury.engine.panel.check.result import ExpertCheck
from roadjury.engine.panel.panel import Panel
from roadjury.engine.panel.scale import TERM_COUNT, UNRATED, one_hot

_SURE = 2.5
_FEWEST_OTHERS = 2
_ERRATIC_RATIO, _ERRATIC_STEPS = 1.4, 0.9
"""Scatter is erratic above this multiple of the others', and above this many steps."""
_FLAT_RATIO = 0.25
"""Ratings that vary less than this share of the others' do not follow the clips."""
_EXTREME_STEPS = 1.25
_CONTRADICTION_STEPS = 0.5
"""By which the gap between cards and clips must exceed the others' gap."""
_IGNORED_RATIO = 0.3
"""An input is ignored if it moves the expert by less than this share of what it moves the others."""
_LEAST_SHORTFALL = 0.2
"""In clips, at least this share of the expected effect must surely be missing."""
_IGNORED_STEPS = 0.5
"""On the cards, an ignored input moves the expert by less than this over its whole range."""
_NOTICEABLE_STEPS = 1.0
"""An input that moves the others by less than this cannot be said to be ignored."""
_ROUNDING_STEPS = 12**-0.5
"""The standard deviation of rounding to whole terms, which no fit can go below."""
_LEAST_SLOPE = 0.5
"""Clip ratings are expected to follow the cards at least this steeply."""
_WITH_GENTLEST_TERM = [
    np.ravel_multi_index((RULE_LEVELS * kept).T, GRID_SHAPE) for kept in 1 - np.eye(4, dtype=int)
]
"""For each input and rule, the rule that differs only in having that input's gentlest term."""


class _Fit(NamedTuple):
    """A least-squares fit."""

    slopes: Floats
    errors: Floats
    """The slopes' standard errors."""
    scatter: float
    freedom: int


def check_experts(ratings: ClipRatings, panel: Panel) -> tuple[ExpertCheck, ...]:
    """The figures and findings of each expert who has rated a clip."""
    first, repeats = _with_nan(ratings.first), _with_nan(ratings.repeats)
    rated = np.isfinite(first).sum(axis=1)
    is_judged = rated >= FEWEST_RATED_CLIPS
    others = np.array([vote_quantile(ratings.votes - own, 0.5) for own in one_hot(ratings.first)])
    above_others = first - others
    cards = _with_nan(panel.ratings) / TERM_COUNT
    by_cards = ratings.on_scale(cards)
    without_input = np.array([ratings.on_scale(cards[:, rules]) for rules in _WITH_GENTLEST_TERM])
    (offsets, offset_errors), (gaps, gap_errors) = (
        _row_means(above_others),
        _row_means(np.abs(first - by_cards)),
    )
    repeat_gaps = _row_means(np.abs(first - repeats))[0]

    # What is left of the ratings once the expert's own severity and weighing of the inputs are allowed for.
    fits = [
        _fit(np.tile(np.column_stack([typical, ratings.levels]), (2, 1)), np.concatenate([once, twice]))
        for typical, once, twice in zip(others, first, repeats, strict=True)
    ]
    scatters = np.array([fit.scatter for fit in fits])
    variations = _row_means(np.abs(first - _row_means(first)[0][:, None]))[0]
    card_fits = [_fit(RULE_LEVELS / RULE_LEVELS.max(axis=0), own) for own in _with_nan(panel.own_ratings)]
    card_effects = np.array([fit.slopes for fit in card_fits])

    checks = []
    for at in np.flatnonzero(rated):
        is_other = np.arange(len(rated)) != at
        peers = is_other & is_judged & is_judged[at]
        least_scatter = scatters[at] / (1 + _SURE / np.sqrt(2 * max(fits[at].freedom, 1)))
        is_erratic = bool(
            least_scatter > np.maximum(_ERRATIC_RATIO * _typical(scatters[peers]), _ERRATIC_STEPS)
            or variations[at] < _FLAT_RATIO * _typical(variations[peers])
        )
        can_compare = peers.sum() >= _FEWEST_OTHERS and not is_erratic
        # Of two others, an extreme one pulls their median halfway, so the nearer one is the yardstick.
        apart = np.abs(offsets[at]) if peers.sum() > _FEWEST_OTHERS else _from_nearest(first, at, peers)
        on_cards = _ignored_on_cards(card_fits[at], card_effects[is_other])
        has_cards, in_clips = np.isfinite(first[at] - by_cards[at]).sum() >= FEWEST_RATED_CLIPS, set()
        # An expert's cards know best: some heed an input only in harsher driving than the clips show.
        if can_compare and has_cards:
            in_clips = _ignored_unlike_cards(by_cards[at], without_input[:, at], first[at], others[at])
        if can_compare and (remaining := on_cards if has_cards else set(range(len(INPUTS)))):
            in_clips |= remaining & _ignored_unlike_others(ratings.levels, first[at], others[at])
        checks.append(
            ExpertCheck(
                panel.pseudonyms[at],
                int(rated[at]),
                float(repeat_gaps[at]),
                float(gaps[at]),
                float(offsets[at]),
                is_erratic,
                bool(can_compare and apart - _SURE * offset_errors[at] > _EXTREME_STEPS),
                bool(
                    can_compare
                    and gaps[at] - _SURE * gap_errors[at] > _typical(gaps[peers]) + _CONTRADICTION_STEPS
                ),
                tuple(sorted(on_cards)),
                tuple(sorted(in_clips)),
            )
        )
    return tuple(checks)


def _ignored_on_cards(own: _Fit, others_effects: Floats) -> set[int]:
    """The inputs that move the others' card ratings, and surely not this expert's."""
    usual = np.array([_typical(effects) for effects in others_effects.T])
    is_small = np.abs(own.slopes) < np.minimum(_IGNORED_RATIO * usual, _IGNORED_STEPS)
    is_sure = usual - own.slopes > _SURE * own.errors
    return set(np.flatnonzero(is_small & is_sure & (usual > _NOTICEABLE_STEPS)).tolist())


def _ignored_unlike_others(levels: Floats, own: Floats, expected: Floats) -> set[int]:
    """The inputs that move the others' clip ratings, `expected`, and surely much less the expert's own.

    The expected effects are scaled to the expert's on the remaining inputs, so that somebody who uses only a
    part of the scale is not said to ignore everything.
    """
    both = np.isfinite(own - expected)
    levels, own, expected = levels[both], own[both], expected[both]
    own_effects, expected_effects = _fit(levels, own).slopes, _fit(levels, expected).slopes
    ignored = set()
    for at in range(len(INPUTS)):
        own_rest, expected_rest = (each.sum() - each[at] for each in (own_effects, expected_effects))
        scale = min(max(own_rest / expected_rest, 0), 1) if expected_rest > 0 else 1
        usual = scale * expected_effects[at]
        if usual > _NOTICEABLE_STEPS and own_effects[at] < _IGNORED_RATIO * usual:
            shortfall = _fit(levels, scale * expected - own)
            if shortfall.slopes[at] - _SURE * shortfall.errors[at] > _LEAST_SHORTFALL * usual:
                ignored.add(at)
    return ignored


def _ignored_unlike_cards(by_cards: Floats, without_input: Floats, own: Floats, others: Floats) -> set[int]:
    """The inputs whose part in the expert's cards shows in the others' clip ratings, but not in their own.

    An input's part is what the cards give for a clip, less what they give with that input at its gentlest.
    """
    ignored = set()
    for at, rest in enumerate(without_input):
        parts = np.column_stack([rest, by_cards - rest])
        (rest_slope, slope), (_, error), *_ = _fit(parts, own)
        usual = min(max(rest_slope, _LEAST_SLOPE), 1)
        is_missing = slope < _IGNORED_RATIO * usual and slope + _SURE * error < (1 - _LEAST_SHORTFALL) * usual
        if is_missing and slope < _IGNORED_RATIO * _fit(parts, others).slopes[1]:
            ignored.add(at)
    return ignored


def _fit(predictors: Floats, ratings: Floats) -> _Fit:
    """The linear fit, with an intercept, of the ratings that are known. NaN if there are too few."""
    known = np.isfinite(ratings) & np.isfinite(predictors).all(axis=1)
    if known.sum() < FEWEST_RATED_CLIPS:
        unknown = np.full(predictors.shape[1], np.nan)
        return _Fit(unknown, unknown, np.nan, 0)
    x, y = predictors[known] - predictors[known].mean(axis=0), ratings[known] - ratings[known].mean()
    # The tiny ridge gives an input that never varies a slope of 0 and a huge error.
    inverse = np.linalg.inv(x.T @ x + 1e-9 * np.eye(x.shape[1]))
    slopes, freedom = inverse @ x.T @ y, len(y) - x.shape[1] - 1
    scatter = max(float(np.sqrt(((y - x @ slopes) ** 2).sum() / freedom)), _ROUNDING_STEPS)
    return _Fit(slopes, scatter * np.sqrt(np.abs(np.diag(inverse))), scatter, freedom)


def _row_means(values: Floats) -> tuple[Floats, Floats]:
    """The mean of each row's known values, and its standard error."""
    counts = np.isfinite(values).sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        means = np.nansum(values, axis=1) / counts
        return means, np.sqrt(np.nansum((values - means[:, None]) ** 2, axis=1) / (counts * (counts - 1.0)))


def _from_nearest(terms: Floats, expert: np.intp, peers: np.ndarray) -> float:
    """Steps from the expert's mean rating to the nearest of the peers' means, on the clips they share."""
    return float(np.abs(_row_means(terms[expert] - terms[peers])[0]).min(initial=np.inf))


def _typical(figures: Floats) -> float:
    """The median of the other experts' figures. NaN if too few are known."""
    known = figures[np.isfinite(figures)].tolist()
    return median(known) if len(known) >= _FEWEST_OTHERS else np.nan


def _with_nan(terms: Ints) -> Floats:
    return np.where(terms == UNRATED, np.nan, terms)
