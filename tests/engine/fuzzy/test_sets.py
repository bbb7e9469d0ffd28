import numpy as np
import pytest

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.sets import Term, Variable
from roadjury.engine.fuzzy.styles import AGGRESSIVE, CALM, MODERATE, NO_STYLE, STYLE, classify


def test_style_centroids_have_their_known_values():
    expected = [(0.109950, 0.164595), (0.450287, 0.549713), (0.835405, 0.890050)]
    np.testing.assert_allclose([term.centroid for term in STYLE.terms], expected, atol=1e-6)


def test_a_value_belongs_to_the_set_with_the_highest_mean_membership():
    values = np.linspace(0.0005, 0.9995, 1000)
    assert (classify(values) == STYLE.memberships(values).mean(axis=0).argmax(axis=0)).all()


def test_a_tie_goes_to_the_calmer_style():
    values = np.array([0.1 + 0.2, 0.7 + 1e-12, 0.700001, np.nan])
    assert classify(values).tolist() == [CALM, MODERATE, AGGRESSIVE, NO_STYLE]


@pytest.mark.parametrize(
    "lower", [(0.5, 2, 3, 4), (1, 1.5, 3, 4), (1, 2, 3, 4.5), (2, 1, 3, 4), (1, 2, 3, np.nan)]
)
def test_a_lower_set_must_be_a_trapezoid_inside_the_upper(lower):
    with pytest.raises(InputError, match="'medium'"):
        Term("medium", (1, 2, 3, 4), lower)


def test_every_value_of_a_scale_must_be_covered():
    touching = (Term("small", (0, 0, 1, 2), (0, 0, 1, 2)), Term("large", (2, 3, 4, 4), (2, 3, 4, 4)))
    with pytest.raises(InputError, match="no term covers 2"):
        Variable("jerk", "", touching)
