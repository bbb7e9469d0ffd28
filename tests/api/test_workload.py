import pandas as pd
import pytest

from roadjury.api.reading import RefusalWarning
from roadjury.api.workload import workload
from roadjury.engine.errors import InputError
from tests.workload_samples import write_log

QUICK = {"model": "context", "max_levels": 3}


def test_a_dataframe_gives_the_tables_of_its_file(tmp_path):
    log = write_log(tmp_path / "ann.csv")
    of_file, of_frame = workload(log, **QUICK), workload({"ann": pd.read_csv(log)}, **QUICK)
    pd.testing.assert_frame_equal(of_file.predictions, of_frame.predictions)
    pd.testing.assert_frame_equal(of_file.levels, of_frame.levels)
    own = of_file.scores.iloc[0]
    assert own.correlation_low < own.correlation < own.correlation_high
    assert own.accuracy_low < own.accuracy < own.accuracy_high


def test_a_driver_with_unusable_ratings_is_warned_of_and_gets_no_trusted_estimate(tmp_path):
    flat = write_log(tmp_path / "flat.csv", 1, 200, change=lambda _, rating: 0 * rating + 5)
    with pytest.warns(RefusalWarning, match="flat: every rating is 5"):
        predictions = workload([write_log(tmp_path / "ann.csv"), flat], **QUICK).predictions
    assert predictions.groupby("driver").trusted.any().to_dict() == {"ann": True, "flat": False}
    assert predictions.groupby("driver").workload.count().to_dict() == {"ann": 601, "flat": 201}


def test_ratings_never_land_on_the_second_trip_when_the_first_is_refused(tmp_path):
    (broken := tmp_path / "broken.csv").write_text("nothing")
    (ratings := tmp_path / "ratings.csv").write_text("time_s,rating\n0,1\n100,5\n")
    with pytest.raises(InputError, match="first trip"):
        workload([broken, write_log(tmp_path / "bo.csv", 1, 200)], ratings=ratings, on_refusal=print)


@pytest.mark.parametrize(
    "option", [{"model": "forest"}, {"levels": 1}, {"max_levels": 10}, {"protocol": "drivers"}]
)
def test_a_wrong_option_is_named(option):
    with pytest.raises(InputError, match=str(*option.values())):
        workload("log.csv", **option)
