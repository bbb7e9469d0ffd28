import json

import numpy as np
import pandas as pd
import pytest

from roadjury.sessions.export.study_tables import TABLE_NAMES, Disclosure, table_paths, write_tables
from roadjury.sessions.study import Study
from roadjury.sessions.trips.log_files import ImportRequest, import_file

pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells")
METRES_PER_DEGREE = 111_229


@pytest.fixture
def study(tmp_path):
    """A minute due north from 50° N, 8° E, at 90 km/h where 50 are allowed."""
    time_s = np.arange(61.0)
    log = tmp_path / "private folder" / "north.csv"
    log.parent.mkdir()
    latitude = 50 + 25 * time_s / METRES_PER_DEGREE
    columns = {"time_s": time_s, "latitude": latitude, "longitude": 8, "speed_kmh": 90, "speed_limit_kmh": 50}
    pd.DataFrame(columns).to_csv(log, index=False)
    study = Study.create(tmp_path / "study.roadjury")
    store = study.trips
    store.update(store.put(import_file(ImportRequest(log, study.measure_settings))), driver="=1+1")
    yield study
    study.close()


def read(path):
    if path.suffix == ".xlsx":
        return pd.read_excel(path, None, engine="calamine")
    reader = pd.read_csv if path.suffix == ".csv" else pd.read_parquet
    return dict(zip(TABLE_NAMES, map(reader, table_paths(path)), strict=True))


@pytest.mark.parametrize(("suffix", "driver"), [(".csv", "'=1+1"), (".xlsx", "=1+1"), (".parquet", "=1+1")])
def test_every_format_holds_the_verdicts_with_no_formula_folder_or_place(study, tmp_path, suffix, driver):
    write_tables(study, tmp_path / f"out{suffix}")
    tables = read(tmp_path / f"out{suffix}")
    assert tables["windows"]["style"].tolist() == ["aggressive"] * 12
    assert tables["episodes"][["start_s", "end_s", "cause"]].values.tolist() == [[0, 60, "speed"]]
    assert tables["trips"]["file"].item() == "north.csv"
    assert tables["drivers"]["driver"].item() == driver
    assert tables["drivers"]["distance_km"].item() == pytest.approx(1.5, rel=0.01)
    everything = "".join(table.to_csv() for table in tables.values())
    assert "private folder" not in everything
    assert "latitude" not in everything


def test_coordinates_are_added_when_asked_for(study, tmp_path):
    write_tables(study, tmp_path / "out.csv", Disclosure(coordinates=True))
    tables = read(tmp_path / "out.csv")
    expected = 50 + 25 * tables["windows"]["start_s"].to_numpy() / METRES_PER_DEGREE
    assert tables["windows"]["latitude"].to_numpy() == pytest.approx(expected, abs=1e-6)
    assert tables["episodes"]["longitude"].item() == 8


def test_no_table_needs_the_log_and_places_go_out_as_geojson_too(study, tmp_path):
    (tmp_path / "private folder" / "north.csv").unlink()
    for _ in range(2):  # The second time replaces the first.
        write_tables(study, tmp_path / "out.xlsx", Disclosure(coordinates=True))
    assert read(tmp_path / "out.xlsx")["episodes"]["longitude"].item() == 8
    [feature] = json.loads((tmp_path / "out episodes.geojson").read_text())["features"]
    assert feature["geometry"]["coordinates"][0] == 8
