import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadjury.engine.fuzzy.editing import Corner, boundary, boundary_corners, corners, shift, top_corners
from roadjury.engine.fuzzy.sets import Term, Variable
from roadjury.engine.style.profile import load_profile

VARIABLES = load_profile("published").variables
SPEED, ACCELERATION = VARIABLES[:2]


def test_a_corner_goes_where_it_is_sent_and_the_rest_stay():
    moved, obstacle = shift(SPEED, [Corner(1, "upper", 3)], 2.5)
    assert (moved.terms[1].upper, obstacle) == ((15, 25, 35, 47.5), "")
    assert moved.terms[1].lower == SPEED.terms[1].lower
    assert moved.terms[2:] == SPEED.terms[2:]


def test_a_lower_corner_stops_at_the_upper_set_and_says_why():
    moved, obstacle = shift(SPEED, [Corner(1, "lower", 0)], -12)
    assert moved.terms[1].lower[0] == 15
    assert "inside the upper set" in obstacle


def test_neighbours_cannot_be_pulled_apart():
    apart, _ = shift(SPEED, [Corner(0, "upper", 3)], -5)
    apart, obstacle = shift(apart, [Corner(1, "upper", 0)], 5)
    assert apart.terms[1].upper[0] == 19.9
    assert "no term covers 20" in obstacle


def test_a_boundary_takes_both_terms_edges_along():
    assert boundary(ACCELERATION, 0) == 2.75
    moved, _ = shift(ACCELERATION, boundary_corners(0), -1)
    assert boundary(moved, 0) == pytest.approx(1.75)
    assert moved.terms[0].lower == (0, 0, 0.5, 1.7)


def test_the_scale_can_be_lengthened():
    assert shift(SPEED, top_corners(SPEED), 50)[0].top == 150


@given(st.sampled_from(VARIABLES), st.lists(st.tuples(st.integers(0, 999), st.floats(-1, 1)), max_size=12))
def test_any_edits_leave_every_value_covered_and_lower_sets_inside_upper_ones(variable, moves):
    for pick, share in moves:
        corner = corners(variable)[pick % len(corners(variable))]
        variable, _ = shift(variable, [corner], share * variable.top)
    lower, upper = variable.memberships(np.linspace(0, variable.top, 2001))
    assert (lower <= upper + 1e-9).all()
    assert (upper.max(axis=0) > 0).all()


def test_a_corner_pushes_its_neighbours_ahead_but_not_the_scales_end():
    assert shift(SPEED, [Corner(2, "lower", 1)], 6)[0].terms[2].lower == (40, 54, 54, 60)
    low, high = (0, 0, 20, 40), (20, 40, 100, 100)
    two_terms = Variable("speed", "km/h", (Term("low", low, low), Term("high", high, high)))
    moved, obstacle = shift(two_terms, boundary_corners(0), 90)
    assert (moved.top, obstacle) == (100, "the scale ends at 100")


def test_a_term_cannot_be_pushed_under_its_neighbour():
    sets = [(0, 0, 30, 40), (30, 40, 60, 70), (60, 70, 100, 100)]
    variable = Variable("speed", "km/h", tuple(Term(str(each), each, each) for each in sets))
    moved, obstacle = shift(variable, boundary_corners(1), -50)
    assert moved.terms[1].upper == (30, 30.1, 30.1, 40.1)
    assert "a stretch of its own" in obstacle
