"""The short form: an expert rates 45 rules, and the other 90 are proposed from those answers alone.

The ratings are modelled as a Gaussian process over the four ordinal inputs. Experts differ in how they
combine the inputs, so several kernels are averaged, each weighted by how well it explains the answers.
"""

from functools import cache
from itertools import product

import numpy as np

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.fuzzy.rules import RULE_COUNT, RULE_LEVELS
from roadjury.engine.fuzzy.styles import STYLE_CUTS
from roadjury.engine.panel.scale import TERM_COUNT, UNRATED

CARD_COUNT = 45
OPENING_COUNT = 30

_PLACES = RULE_LEVELS / RULE_LEVELS.max(axis=0) - 0.5
_PRIOR_MEAN = 5 + 2 * _PLACES.sum(axis=1)
_BOUNDARY_WIDTH_STEPS = 1.5
_CENSORING_PASSES = 5


@cache
def opening_rules() -> tuple[int, ...]:
    """The rules that everybody starts with: together they say most about the whole grid."""
    covariance, chosen = _kernels().mean(axis=0), list[int]()
    for _ in range(OPENING_COUNT):
        chosen.append(_most_informative(covariance, chosen, np.ones(RULE_COUNT), chosen))
    return tuple(chosen)


def next_rule(ratings: Ints, passed_over: list[int]) -> int:
    """The rule that says most about those which this expert seems to put near a class boundary."""
    rated = np.flatnonzero(ratings).tolist()
    estimate, covariance = _fit(ratings)
    steps_off = (estimate[:, None] - TERM_COUNT * np.array(STYLE_CUTS)) / _BOUNDARY_WIDTH_STEPS
    return _most_informative(covariance, rated, np.exp(-(steps_off**2) / 2).sum(axis=1), rated + passed_over)


def propose(ratings: Ints) -> Ints:
    """One expert's ratings, shape (135,), with a proposed term for each unrated rule."""
    proposed = np.clip(np.rint(_fit(ratings)[0]), 1, TERM_COUNT).astype(ratings.dtype)
    return np.where(ratings == UNRATED, proposed, ratings)


def replay(full_ratings: Ints) -> Ints:
    """The part of an expert's 135 ratings that the short form would have asked for."""
    answered, opening = np.zeros_like(full_ratings), list(opening_rules())
    answered[opening] = full_ratings[opening]
    for _ in range(CARD_COUNT - OPENING_COUNT):
        rule = next_rule(answered, [])
        answered[rule] = full_ratings[rule]
    return answered


def _fit(ratings: Ints) -> tuple[Floats, Floats]:
    """The estimate for every rule, and the prior covariance that suits this expert."""
    rated = np.flatnonzero(ratings)
    terms, prior = ratings[rated], _PRIOR_MEAN[rated]
    to_rated = _kernels()[:, :, rated]
    precision = np.linalg.inv(to_rated[:, rated])

    # The log marginal likelihood, with the kernel's overall scale at its best value.
    misfit = 1 + (precision @ (terms - prior)) @ (terms - prior)
    evidence = (np.linalg.slogdet(precision)[1] - len(rated) * np.log(misfit)) / 2
    weights = np.exp(evidence - evidence.max())
    weights /= weights.sum()

    # An answer at an end of the scale means "this or beyond", so it may follow what the others predict.
    least, most = np.where(terms == 1, -np.inf, terms), np.where(terms == TERM_COUNT, np.inf, terms)
    residuals = np.tile(terms - prior, (len(weights), 1))
    for _ in range(_CENSORING_PASSES):
        surprise = np.einsum("kij,kj->ki", precision, residuals) / np.einsum("kii->ki", precision)
        residuals = np.clip(prior + residuals - surprise, least, most) - prior

    estimates = (to_rated @ (precision @ residuals[:, :, None]))[:, :, 0]
    return _PRIOR_MEAN + weights @ estimates, np.einsum("k,kij->ij", weights, _kernels())


def _most_informative(covariance: Floats, known: list[int], importance: Floats, barred: list[int]) -> int:
    """The rule whose answer would remove most of the remaining variance, weighted by `importance`."""
    to_known = covariance[:, known]
    remaining = covariance - to_known @ np.linalg.solve(to_known[known], to_known.T)
    gain = importance @ remaining**2 / np.maximum(np.diag(remaining), 1e-6)
    gain[barred] = -1
    # Mirror-image rules tie; rounding makes every computer pick the same one.
    return int(np.argmax(gain.round(6)))


@cache
def _kernels() -> Floats:
    """Shape (kernels, 135, 135): a trend, a curve per input, their interplay, and the expert's own noise."""
    speed, sizes = _PLACES[:, :1], _PLACES[:, 1:]
    pedals_alike = np.hstack([speed, np.sort(sizes[:, :2]), sizes[:, 2:]])
    manoeuvres_alike = np.hstack([speed, np.sort(sizes)])
    trend = 4 + 2 * _PLACES @ _PLACES.T
    kernels = []
    for speed_length in (1.5, 0.6):
        lengths = np.array([speed_length, 1.5, 1.5, 1.5])
        curves = sum(_matern(column[:, None]) for column in (_PLACES / lengths).T)
        base = trend + 0.2 * _matern(_PLACES / lengths)
        for places in (_PLACES, pedals_alike, manoeuvres_alike):
            interplay = _matern(places / lengths)
            kernels += [
                base + additive * curves + joint * interplay + noise * np.eye(RULE_COUNT)
                for additive, joint, noise in product((0.3, 2), (1, 4), (0.03, 0.3))
            ]
    return np.array(kernels)


def _matern(points: Floats) -> Floats:
    """Matérn 3/2 correlation between every two rows."""
    squares = (points**2).sum(axis=1)
    distance = np.sqrt(3 * np.maximum(squares[:, None] + squares - 2 * points @ points.T, 0))
    return (1 + distance) * np.exp(-distance)
