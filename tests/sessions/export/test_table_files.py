import csv
import zipfile

import numpy as np
import pandas as pd
import pytest

from roadjury.engine.errors import InputError
from roadjury.sessions.export.table_files import write_table
from roadjury.sessions.storage.files import replacing

NAMES = ["=1+1", "{=2}", "@x", "<b>", 'a, "b"', "Åsa 研究"]


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "trips.csv"
    path.write_text("old")
    with pytest.raises(InputError, match="cannot be written: No space left"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left")
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_csv_has_empty_cells_for_nan_and_no_formulas(tmp_path):
    write_table(tmp_path / "t.csv", {"name": NAMES, "value": np.array([-1.5, np.nan, 0, 1, 2, 3])})
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[:3] == [["name", "value"], ["'=1+1", "-1.5"], ["{=2}", ""]]
    assert [row[0] for row in rows[3:]] == ["'@x", *NAMES[3:]]


def test_text_stays_text_in_excel_and_parquet(tmp_path):
    for name in ("t.xlsx", "t.parquet"):
        write_table(tmp_path / name, {"name": NAMES})
    assert b"<f" not in zipfile.ZipFile(tmp_path / "t.xlsx").read("xl/worksheets/sheet1.xml")
    assert pd.read_excel(tmp_path / "t.xlsx", engine="calamine").name.tolist() == NAMES
    assert pd.read_parquet(tmp_path / "t.parquet").name.tolist() == NAMES
