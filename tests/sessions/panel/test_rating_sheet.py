import csv
import zipfile

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from roadjury.engine.cards.units import KMH, MPH
from roadjury.engine.languages import LANGUAGES
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.sessions.export.table_files import workbook
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.protocol import CardSettings
from roadjury.sessions.panel.rating_import import import_delivery, read_panel
from roadjury.sessions.panel.rating_sheet import export_sheet
from roadjury.sessions.panel.rating_sources import holds_ratings, read_delivery
from roadjury.sessions.study import Study

TRUTH = simulate_ratings(1)[0]


@pytest.fixture
def store(tmp_path):
    return Study.create(tmp_path / "study.roadjury").panel


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sheet.xlsx"


def bring(store, path):
    delivery = read_delivery(store.study, [path])
    assert delivery.refusals == []
    merged = import_delivery(store, delivery, lambda *_: pytest.fail("no difference was expected"))
    return [each.new_count for each in merged]


def read_sheet(path):
    """The rows above the header, the header, and the cards' rows."""
    rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    at = next(at for at, row in enumerate(rows) if "expert_id" in row)
    return rows[:at], rows[at], rows[at + 1 :]


def fill_in(path, column, rating):
    guide, header, cards = read_sheet(path)
    for cells in cards:
        cells[header.index(column)] = rating
    with workbook(path) as book:
        sheet = book.add_worksheet()
        for at, cells in enumerate([*guide, header, *cards]):
            sheet.write_row(at, 0, cells)
    return [dict(zip(header, cells, strict=True)) for cells in cards]


def test_an_experts_sheet_has_drop_downs_and_traces_and_returns_to_its_expert(store, path, tmp_path):
    anna = store.add_expert("Anna")
    export_sheet(store, anna, MPH, path)
    xml = zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert b"<formula1>Choices!$A$1:$A$10" in xml
    assert xml.count(b"<x14:sparkline>") == 135
    assert "the limit is 30 mph" in fill_in(path, "Your rating", "2 more calm than moderate")[0]["Speed"]
    store.rename(anna, "Anna Berg")
    assert bring(store, path) == [135]
    other = Study.create(tmp_path / "other.roadjury")
    assert "another study" in str(read_delivery(other, [path]).refusals[0])


def test_a_further_rounds_sheet_has_a_column_of_votes_for_each_term(store, path):
    anna = store.add_expert("Anna", np.full(135, 2))
    for name in ("Ben", "Cem"):
        ben = store.add_expert(name, np.full(135, 9))
    store.log.record(ben.id, 1, {5: Answer(Kind.RATED, 9, "=Too close")})
    store.open_round([5])
    export_sheet(store, store.expert(anna.id), KMH, path)
    [row] = fill_in(path, "Your rating", 8)
    assert (row["1 calm"], row["2 more calm than moderate"], row["9 aggressive"]) == ("", 1, 2)
    assert (row["Your earlier answer"], row["The panel's comments"]) == (
        "2 more calm than moderate",
        "=Too close",
    )
    assert bring(store, path) == [1]
    assert store.panel().ratings[0, 4:7].tolist() == [2, 8, 2]


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("round_", [1, 2])
def test_a_sheet_in_any_language_reads_back_as_written(store, path, tmp_path, code, round_):
    store.card_settings = CardSettings(briefing="Speed, braking; 1, 2, 3\n\nDry road.")
    anna = store.add_expert("Anna", TRUTH)
    if round_ == 2:
        store.open_round(range(135))
    answers = {rule: Answer(Kind.RATED, int(term)) for rule, term in enumerate(TRUTH)}
    answers |= {3: Answer(Kind.ACCEPTED_PROPOSAL, 5, "Naß"), 4: Answer(Kind.CANNOT_JUDGE)}
    store.log.record(anna.id, round_, answers)
    export_sheet(store, store.expert(anna.id), KMH, path, LANGUAGES[code])
    [submission] = read_delivery(store.study, [path]).submissions
    assert (submission.round, submission.answers) == (round_, answers)
    assert holds_ratings(path)
    assert LANGUAGES[code].provenance in read_sheet(path)[0][0][0]


def test_a_sheet_with_one_answer_gives_one_rating(store, path):
    ratings = np.where(np.arange(135) < 1, TRUTH, 0)
    export_sheet(store, store.add_expert("Anna", ratings), MPH, path)
    assert bring(store, path) == [0]
    assert (read_panel([path]).ratings == ratings).all()


def test_the_sheet_has_the_briefing_and_the_facilitators_limit(store, path):
    store.card_settings = CardSettings(briefing="Dry road.", road_limit_kmh=80)
    export_sheet(store, store.add_expert("Anna"), KMH, path, LANGUAGES["de"])
    guide, _, cards = read_sheet(path)
    assert guide[-1][0].endswith("\nDry road.")
    assert all("erlaubt sind 80 km/h" in cells[0] for cells in cards)


@pytest.mark.parametrize("separator", ",;\t")
def test_a_sheet_that_was_saved_as_csv_gives_the_same_ratings(store, path, separator):
    export_sheet(store, store.add_expert("Anna", TRUTH), KMH, path, LANGUAGES["de"])
    guide, header, cards = read_sheet(path)
    with path.with_suffix(".csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=separator).writerows([*guide, header, *cards])
    assert (read_panel([path.with_suffix(".csv")]).ratings == TRUTH).all()
