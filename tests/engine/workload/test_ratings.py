import numpy as np
import pytest
from numpy.testing import assert_array_equal

from roadjury.engine.errors import InputError
from roadjury.engine.workload.rating_file import read_ratings
from roadjury.engine.workload.ratings import Ratings
from roadjury.engine.workload.recording import Recording, scale_top

NAN = np.nan


def at(ratings, *times_s):
    return ratings.at(np.array(times_s, float))


def test_a_blanked_stretch_of_a_log_is_unrated_and_a_held_rating_is_not():
    time_s = np.r_[0:100, 160:200].astype(float)
    ratings = Ratings.sampled(time_s, np.full(len(time_s), 7.0))
    assert_array_equal(
        at(ratings, -1, 0, 99.9, 100, 159.9, 160, 199.9, 200), [NAN, 7, 7, NAN, NAN, 7, 7, NAN]
    )
    assert ratings.rated_s(1000) == 140
    assert ratings.first_unrated_s(1000) == 100


def test_a_rating_given_every_half_minute_stands_for_that_long():
    assert_array_equal(
        at(Ratings.sampled(np.array([0.0, 30, 60]), np.array([1.0, 2, 3])), 29, 59, 89, 90), [1, 2, 3, NAN]
    )


def test_a_recording_replaces_only_the_stretch_that_it_covers():
    take = Recording(10.0, 1)
    take.rate(8.0, 2)  # during the countdown
    take.rate(15.0, 3)
    ratings = take.onto(Ratings.until(np.array([0.0]), np.array([9.0]), 30), 20.0)
    assert_array_equal(at(ratings, 9, 10, 15, 19.9, 20, 30), [9, 2, 3, 3, 9, NAN])


@pytest.mark.parametrize(("highest", "top"), [(0, 1000), (7, 10), (100, 100), (812, 1000)])
def test_the_slider_takes_the_scale_of_earlier_ratings(highest, top):
    assert scale_top(Ratings.until(np.zeros(1), np.array([float(highest)]), 9), None) == top


@pytest.mark.parametrize(
    "text",
    [
        "time_s,workload\n0,1.5\n10,3\n20,\n30,2\n",
        "My ratings\n\nRATING;Time\n1,5;0\n3;10\n\n;20\n2;30\n",
        "time_ms,workload\n0,1.5\n10000,3\n20000,\n30000,2\n",
        "time,effort\n0:00,1.5\n0:10,3\n0:20,\n0:30,2\n",
        "time,rating\n17:19:50,1.5\n17:20:00,3\n17:20:10,\n17:20:20,2\n",
        "time,rating\n2024-05-01T17:19:50Z,1.5\n2024-05-01T17:20:00Z,3\n2024-05-01T17:20:10Z,\n2024-05-01T17:20:20Z,2\n",
        "time,rating\n1714583990000,1.5\n1714584000000,3\n1714584010000,\n1714584020000,2\n",
        "time,rating\n45413.5,1.5\n45413.50011574,3\n45413.50023148,\n45413.50034722,2\n",
        "time_s,workload\n30,2\n20,\n10,8\n10,3\n0,1.5\n",
    ],
)
def test_a_ratings_file_reads_the_same_however_it_is_written(tmp_path, text):
    (path := tmp_path / "ratings.csv").write_text(text)
    assert_array_equal(
        at(read_ratings(path, 5, 600), 4, 5, 14, 15, 25, 35, 45), [NAN, 1.5, 1.5, 3, NAN, 2, NAN]
    )


def test_in_a_list_of_changes_each_rating_stands_until_the_next(tmp_path):
    (path := tmp_path / "ratings.csv").write_text("time,rating\n0,1\n2,2\n3,-4\n200,5\n204,6\n")
    assert_array_equal(at(read_ratings(path, 0, 600), 1, 199, 203), [1, -4, 5])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,rating\n0,1\n1,2\n2,high\n", 'row 4, column "rating"'),
        ("time,rating\n0,1\n1,1\n,2\n", "row 4.*no time"),
        ("time,rating\n0,\n1,\n", "holds no rating"),
        ("a,b,c\n0,1,2\n", "needs a header with a time and a rating"),
        ("time,rating\n700,1\n701,2\n", "Check the offset"),
        ("time,rating\n0,1\n500000,2\n", "time_ms"),
    ],
)
def test_an_unusable_ratings_file_is_refused_with_its_cause(tmp_path, text, cause):
    (path := tmp_path / "ratings.csv").write_text(text)
    with pytest.raises(InputError, match=f"ratings.csv.*{cause}"):
        read_ratings(path, 0, 600)
