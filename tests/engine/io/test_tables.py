import datetime
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter

from roadjury.engine.errors import InputError
from roadjury.engine.io import text
from roadjury.engine.io.cells import parse_numbers, to_texts
from roadjury.engine.io.table_files import open_table


@pytest.fixture
def table(tmp_path):
    def table(content, encoding="utf-8"):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return open_table(path)

    return table


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("name,size\nZoë,1.5\nBo,2\n", "utf-8-sig"),
        ("name;size\r\nZoë;1,5\r\nBo;2", "cp1252"),
        ("name\tsize\rZoë\t1.5\rBo\t2\r", "utf-16"),
        ('name,size\n"Zoë","1,5"\n"Bo","2"\n', "utf-8"),
        ("sep=;\nSizes, by name;\n;\n name ; size \n\nZoë; 1,5\n;\nname;size\nBo;2\n\n", "utf-8"),
        ("Author,Ann\nname,size\n,[m]\nZoë,1.5\nBo,2\n", "utf-8"),
        ("name   size\n Zoë   1.5\n  Bo     2\n", "utf-8"),
        ("name|size|\nZoë|1.5|\nBo|2|\n", "utf-8"),
    ],
)
def test_every_ordinary_form_gives_the_same_table(content, encoding, table):
    opened = table(content, encoding)
    assert opened.names[:2] == ("name", "size")
    assert [row.cells[0] for row in opened.rows] == ["Zoë", "Bo"]
    assert opened.numbers(opened.find("SIZE")).tolist() == [1.5, 2]
    numbers = opened.read([1]).frame[1].to_numpy()
    assert numbers[np.isfinite(numbers)].tolist() == [1.5, 2]


def test_a_table_of_words_has_its_header_below_the_title(table):
    opened = table("Ratings,Ann\nspeed,jerk,style\nslow,small,calm\nslow,large,moderate\n")
    assert opened.names == ("speed", "jerk", "style")


@pytest.mark.parametrize(
    ("cells", "mark", "expected"),
    [
        (["1,234.5", "1,234", "−2"], None, [1234.5, 1234, -2]),
        (["1.234,5", "1.234", "1 234,5"], None, [1234.5, 1234, 1234.5]),
        (["1,234", "0,125"], ".", [1.234, 0.125]),
        (["1,234", "999"], ".", [1234, 999]),
        (["1.234", "999"], ",", [1234, 999]),
        (["1,5E-3", " 2 "], None, [0.0015, 2]),
        (["(1.5)", "2-"], None, [-1.5, -2]),
    ],
)
def test_a_column_shows_which_mark_is_decimal(cells, mark, expected):
    assert parse_numbers(to_texts(cells), mark).tolist() == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\n\na,b\n1,2\n3,x\n5,6\n7,8\n", 'row 5, column "b": "x" is not a number'),
        ('a,b\n1,"1,234"\n', "row 2.*decimals or thousands"),
        ("a,b\n1,2\n3,4,5\n", "row 3.*more cells than the header"),
        ("", "empty"),
        (" \n\n", "empty"),
        (bytes(range(256)) * 9, "binary"),
        (b"PAR1 and no more", "damaged"),
        (b"PK\x03\x04 and no more", "damaged"),
        ("a," * 6000 + "\n" + "1," * 6000, "more than 5,000 columns"),
    ],
)
def test_refusals_name_the_file_the_place_and_the_cause(content, message, table):
    with pytest.raises(InputError, match=f"table.csv.*{message}"):
        table(content).numbers(1)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: it cannot be read"):
        open_table(tmp_path / "absent.csv")


def test_untidy_rows_in_a_file_of_many_blocks(table, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_CHARACTERS", 500)
    lines = [f"{n},{n}.5,x" for n in range(1000)]
    lines[700], lines[800], lines[900] = "700,700.5", "800,800,5,x", "900,oops,x"
    read = table("\n".join(["time,speed,note", *lines, "1000,10"])).read([0, 1])
    kept = np.delete(np.arange(1000), 800)
    assert read.frame[0].to_numpy().tolist() == kept.tolist()
    assert read.frame[1].to_numpy() == pytest.approx(np.where(kept == 900, np.nan, kept + 0.5), nan_ok=True)
    assert read.broken_rows == 2


def test_a_repeated_header_may_bring_other_columns(table):
    rows = "".join(f"{n},1.5,2.5\n" for n in range(20))
    read = table(f"time,rpm,speed\n{rows}time,speed,load,rpm\n20,2.5,9,1.5\n").read([1, 2])
    assert (set(read.frame[1].to_numpy()), set(read.frame[2].to_numpy()), len(read.frame[1].to_numpy())) == (
        {1.5},
        {2.5},
        21,
    )


def test_a_sheet_keeps_its_row_numbers(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("empty")
        sheet = book.add_worksheet()
        sheet.write(0, 0, "Title")
        for at, cells in ((2, ["name", "size"]), (3, ["a", 1.5]), (5, ["b", "2,5"])):
            sheet.write_row(at, 0, cells)
    opened = open_table(tmp_path / "book.xlsx")
    assert [row.number for row in opened.rows] == [4, 6]
    assert opened.read([1]).frame[1].to_numpy().tolist() == [1.5, 2.5]


def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_loaded(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "time")
        sheet.write("XFD1000000", 1)
    with pytest.raises(InputError, match="cells on a sheet"):
        open_table(tmp_path / "book.xlsx")


def test_an_archive_that_unpacks_too_far_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "book.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(70 * 2**20))
    with pytest.raises(InputError, match="200 times its size"):
        open_table(tmp_path / "book.xlsx")


def test_parquet_times_read_as_seconds(tmp_path):
    moments = [datetime.datetime(1970, 1, 2), None]
    pyarrow.parquet.write_table(pa.table({"time": moments, "n": [1, None]}), tmp_path / "t.parquet")
    read = open_table(tmp_path / "t.parquet").read([0, 1])
    assert pytest.approx(np.array([[86400, np.nan], [1, np.nan]]), nan_ok=True) == read.frame.to_numpy().T


@pytest.mark.parametrize("word", ["−6.85", "°", "µT", "m/s²", "Łódź", "速度", "Скорость"])
def test_utf8_is_recognised_from_a_single_word(word, table):
    assert table("a,b\n" + f"1.5,{word}\n" * 50).rows[0].cells[1] == word


@pytest.mark.parametrize("count", [8, 3000])
@pytest.mark.parametrize(
    ("note", "lost"),
    [
        ('17" wheel', 0),
        ('"never closed', 0),
        ('"two\nlines"', 0),
        ('"a, b"', 0),
        (' "a, b"', 0),
        ("x,,", 0),
        ("x,y", 2),
    ],
)
def test_an_odd_cell_costs_no_other_row_in_a_file_of_any_size(count, note, lost, table):
    lines = [f"{n},{n}.5,ok" for n in range(count)]
    lines[-5], lines[-3], lines[-2] = f"{count - 5},1.5,{note}", f"{count - 3},1.5,{note}", f"{count - 2},1.5"
    opened = table("\n".join(["time,speed,note", *lines, ""]))
    read = opened.read([0, 1])
    assert read.frame[0].tolist() == [n for n in range(count) if not (lost and count - n in (3, 5))]
    assert read.broken_rows == lost
    if not lost:
        assert [int(row.cells[0]) for row in opened.rows] == list(range(count))
        assert opened.rows[-1].number == count + 1 + 2 * note.count("\n")


@pytest.mark.parametrize("blank_rows", [3, 450, 900])
def test_first_rows_without_values_are_not_the_header(blank_rows, table):
    opened = table("time,speed,lat\n" + "-,-,-\n" * blank_rows + "1,2.5,3\n" * 20)
    assert opened.names == ("time", "speed", "lat")
    assert opened.read([1]).frame[1].sum() == 50


def test_semicolons_within_a_cell_are_not_the_separator(table):
    assert table("n,speed,satellites\n" + "1,2.5,#01-21;#05-25;#07-27;#13-33\n" * 9).names[1] == "speed"


def test_a_row_that_padding_cut_short_is_counted_and_left_out(table):
    read = table("a,b\n" + "1,22.5\n" * 200 + "2,2" + "\0" * 4000 + "3,22.5\n").read([1])
    assert (set(read.frame[1]), read.length, read.broken_rows) == ({22.5}, 201, 1)
