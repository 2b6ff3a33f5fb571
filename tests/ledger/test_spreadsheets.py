"""Sheets that go through a spreadsheet program and come back."""

import io
import json
import zipfile
from datetime import datetime, time

import pytest
from helpers import ranked
from libreoffice import running_calc
from openpyxl import Workbook, load_workbook
from people import make_campaign, records_of

from campaign.formats.source import SIZE_SETTING

# A spreadsheet would like to read these as numbers, dates, formulas and truth values.
FRAGILE_IN_CSV = ["1E5", "1.10", "12345678901234567890", "2030-01-02", "3/4"]
SAFE_IN_CSV = sorted(["007", "TRUE", "=1+1", "-x", "@home", "+1", "a,b;c", "文書é", "a_x0041_b"])
AWKWARD_IDS = sorted(FRAGILE_IN_CSV + SAFE_IN_CSV)
NOTES = ['"good', 'so-so"', "café, 潮; مد", "two\nlines", "- a list", "it's 5\" wide", "", "#1"]
GRADES = [("0", 0), ("3", 3), ("?", None), ("Relevant", 2), ("=3-2", 1), ("2.0", 2)]
HEADER = ["topic", "docid", "grade", "note"]


@pytest.fixture(scope="module")
def calc(tmp_path_factory):
    with running_calc(tmp_path_factory.mktemp("profile")) as fill:
        yield fill


@pytest.fixture
def config(tmp_path):
    return make_campaign(tmp_path, topics=1, docs=4, runs=1)


@pytest.fixture
def export(cli, config, tmp_path):
    def sheet(suffix, texts=None):
        """With `texts`, those are the pooled documents."""
        if texts:
            (tmp_path / "runs" / "system0").write_text(ranked(" ".join(texts)), encoding="utf-8")
            lines = (json.dumps({"id": doc, "text": text}) + "\n" for doc, text in texts.items())
            (tmp_path / "docs.jsonl").write_text("".join(lines))
            config.write_text(config.read_text().replace("docs.tsv", "docs.jsonl"))
        file = tmp_path / f"sheet{suffix}"
        cli("judgments", "export", config, "--sheet", "--assessor", "first", "-o", file)
        return file

    return sheet


@pytest.fixture
def bring(cli, config):
    def in_file(file):
        return cli("judgments", "import", config, file, "--assessor", "first")

    return in_file


@pytest.fixture
def refused(cli, config):
    def message(file):
        outcome = cli("judgments", "import", config, file, "--assessor", "first", code=1)
        assert records_of(config) == []
        return " ".join(outcome.err.split())

    return message


def workbook(*rows, worksheets=1):
    book, file = Workbook(), io.BytesIO()
    for _ in range(worksheets):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def answers(config):
    return [(record.docid, record.grade, record.note) for record in records_of(config)]


@pytest.mark.parametrize("saved_as", [".csv", ".semicolons.csv", ".xlsx"])
@pytest.mark.parametrize(("sent_as", "ids"), [(".xlsx", AWKWARD_IDS), (".csv", SAFE_IN_CSV)])
def test_a_sheet_filled_in_libreoffice_imports(calc, export, bring, config, sent_as, ids, saved_as):
    sheet = export(sent_as, dict.fromkeys(ids, '=A1, "quoted"; and\x0cmore'))
    typed, expected = {}, []
    for at, doc in enumerate(ids):
        (text, grade), note = GRADES[at % len(GRADES)], NOTES[at % len(NOTES)]
        typed |= {f"C{at + 2}": text, f"D{at + 2}": note}
        expected.append((doc, grade, note))
    calc(sheet, typed, filled := sheet.with_name(f"filled{saved_as}"))
    assert bring(filled).err == ""
    assert answers(config) == expected
    assert "Imported 0" in bring(filled).out


def test_libreoffice_shows_ids_and_text_as_they_are_and_offers_the_grades(calc, export):
    sheet = export(".xlsx", {doc: f"={doc} _x000A_" for doc in AWKWARD_IDS})
    shown = calc(sheet, {}, sheet.with_name("saved.xlsx"))
    assert [(row[1], row[7]) for row in shown["rows"][1:]] == [
        (doc, f"={doc} _x000A_") for doc in AWKWARD_IDS
    ]
    assert shown["offered"].replace('"', "").split(";") == ["0", "1", "2", "3", "?"]


@pytest.mark.parametrize("saved_as", [".csv", ".xlsx"])
def test_a_note_in_a_workbook_stays_as_typed(calc, export, bring, config, saved_as):
    sheet, notes = export(".xlsx"), ["=see d01", "1/2", "007", "_x0041_"]
    typed = {f"C{row}": "1" for row in range(2, 6)}
    typed |= {f"D{row}": note for row, note in enumerate(notes, 2)}
    calc(sheet, typed, filled := sheet.with_name(f"filled{saved_as}"))
    bring(filled)
    assert [record.note for record in records_of(config)] == notes


@pytest.mark.parametrize("saved_as", [".csv", ".xlsx"])
def test_an_id_that_libreoffice_changed_is_refused(calc, export, refused, saved_as):
    sheet = export(".csv", {"12345678901234567890": "long", "d1": "plain"})
    calc(sheet, {"C2": "1", "C3": "1"}, filled := sheet.with_name(f"filled{saved_as}"))
    message = refused(filled)
    assert f"filled{saved_as}:2" in message
    assert "A spreadsheet may have changed the id" in message


@pytest.mark.parametrize("doc", [*FRAGILE_IN_CSV, "007", "d1"])
def test_a_csv_sheet_warns_of_ids_that_may_be_changed(cli, export, config, doc):
    export(".xlsx", {doc: "text"})
    said = cli("judgments", "export", config, "--sheet", "--assessor", "first").err
    assert ("`-o sheet.xlsx` keeps ids" in said) == (doc in FRAGILE_IN_CSV)


def test_a_formula_that_shows_nothing_is_no_grade(calc, export, bring, config):
    sheet = export(".xlsx")
    typed = {"C2": "1", "C3": '=IF(C2=1;"";2)', "C4": "=C2+1"}
    calc(sheet, typed, filled := sheet.with_name("filled.xlsx"))
    bring(filled)
    assert answers(config) == [("d00", 1, ""), ("d02", 2, "")]


@pytest.mark.parametrize("saved_as", [".csv", ".xlsx"])
def test_a_long_text_is_whole_and_is_graded_once(calc, export, bring, config, saved_as):
    text = " ".join(f"word{number}" for number in range(1000))
    sheet = export(".xlsx", {"long": text, "short": "brief"})
    rows = calc(sheet, {"C2": "2"}, filled := sheet.with_name(f"filled{saved_as}"))["rows"]
    assert len(parts := [row[7] for row in rows if row[1] == "long"]) > 1
    assert " ".join(parts) == text
    assert f"filled{saved_as}:{len(rows)}: the row has no grade" in bring(filled).err
    assert answers(config) == [("long", 2, "")]


@pytest.mark.parametrize("saved_as", [".csv", ".xlsx"])
def test_grades_typed_into_the_notes_are_refused(calc, export, refused, saved_as):
    sheet = export(".xlsx")
    calc(sheet, {"C2": "1", "D3": "0", "D4": "?"}, filled := sheet.with_name(f"filled{saved_as}"))
    message = refused(filled)
    assert f"filled{saved_as}:3" in message
    assert "Move it to the `grade` column" in message


@pytest.mark.parametrize("saved_as", [".xls", ".ods"])
def test_other_workbooks_are_refused_with_a_remedy(calc, export, refused, saved_as):
    sheet = export(".xlsx")
    calc(sheet, {"C2": "1"}, filled := sheet.with_name(f"filled{saved_as}"))
    assert "save it as .xlsx or as CSV" in refused(filled)


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "notes",
    [['"good', "", "", ""], ['"good', "", 'bad"', ""], ['"good', '"bad"', "", ""]],
    ids=["never closed", "closed two rows down", "before a quoted note"],
)
def test_an_unclosed_quote_hides_no_row(write, bring, refused, config, delimiter, notes):
    rows = [HEADER, *(["1", f"d0{at}", "1", note] for at, note in enumerate(notes))]
    file = write("filled.csv", "".join(delimiter.join(row) + "\n" for row in rows))
    if delimiter == "\t":  # between tabs, a quote is text
        assert "Imported 4" in bring(file).out
        assert records_of(config)[0].note == '"good'
    else:
        assert "filled.csv:2: a quote opens" in refused(file)


@pytest.mark.parametrize(
    ("row", "remedy"),
    [
        ("1,d01,,2", "Move it to the `grade` column"),
        ("1,d01,,relevant", "Move it to the `grade` column"),
        ("1,d01,,2,my note", "Move it to the `grade` column"),
        ("1,2,,", "Move it to the `grade` column"),
        (",1,d01,2", "Check the id"),
        ("1,d01,fine,2", "Write 0, 1, 2, 3"),
        ("1,d01,2,fine,but,long", "Put quotes around"),
    ],
)
def test_a_grade_in_another_column_is_refused(write, refused, row, remedy):
    message = refused(write("filled.csv", f"topic,docid,grade,note,title\n1,d00,1,\n{row}\n"))
    assert "filled.csv:3" in message
    assert remedy in message


def test_a_grade_beyond_the_last_column_of_a_workbook_is_refused(write, refused):
    file = write("filled.xlsx", workbook(HEADER[:3], [1, "d00", 1], [1, "d01", None, 2]))
    assert "filled.xlsx:3: the grade is empty" in refused(file)


def test_a_grade_further_off_leaves_a_row_that_is_reported(write, bring):
    outcome = bring(write("filled.csv", "topic,docid,grade,note,title\n1,d00,1\n1,d01,,,2\n"))
    assert "filled.csv:3: the row has no grade" in outcome.err


def test_a_note_without_a_grade_is_reported(write, bring):
    outcome = bring(write("filled.csv", "topic,docid,grade,note\n1,d00,1,\n1,d01,,unsure\n"))
    assert "filled.csv:3: the row has a note but no grade" in outcome.err


def test_cells_are_read_as_a_person_meant_them(write, bring, config):
    rows = [
        ["Round 1"],
        [],
        [*HEADER, "seconds", "time"],
        [1.0, "d00", 2.0, 0.1 + 0.2, time(0, 1, 30), datetime(2020, 1, 2, 9, 30)],
        ["1", " d01 ", "?", datetime(2020, 1, 2), 12.5, datetime(2020, 1, 3)],
    ]
    bring(write("filled.xlsx", workbook(*rows)))
    assert [(*record[:2], *record[3:6], record.note) for record in records_of(config)] == [
        ("1", "d00", 2, 90, "2020-01-02T09:30:00.000+00:00", "0.3"),
        ("1", "d01", None, 12.5, "2020-01-03T00:00:00.000+00:00", "2020-01-02"),
    ]


@pytest.mark.parametrize("grade", [7, 1.5, True, "=1+1", "#N/A", datetime(2030, 1, 2)])
def test_a_bad_grade_is_named_by_its_row(write, refused, grade):
    rows = [HEADER, [1, "d00", 1, "two\nlines"], [], [1, "d01", grade]]
    message = refused(write("filled.xlsx", workbook(*rows)))
    assert "filled.xlsx:4" in message
    assert "is no grade" in message


def test_a_workbook_that_cannot_be_used_says_why(write, refused):
    rows = HEADER, [1, "d00", 1]
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as zipped:
        zipped.writestr("sheet.csv", "topic,docid,grade\n")
    causes = {
        "damaged or cut short": workbook(*rows)[:-200],
        "2 worksheets could hold the grades": workbook(*rows, worksheets=2),
        "no worksheet has columns named": workbook(*rows[1:]),
        "no .xlsx workbook": archive.getvalue(),
    }
    for cause, content in causes.items():
        assert cause in refused(write("filled.xlsx", content))


def test_the_size_limit_is_on_the_unpacked_workbook(write, refused, monkeypatch):
    monkeypatch.setenv(SIZE_SETTING, "1")
    content = workbook(HEADER, *([1, "d00", 1, f"{row}" + "x" * 30_000] for row in range(50)))
    assert len(content) < 2**20
    assert "more than the limit of 1 MiB" in refused(write("filled.xlsx", content))


def test_a_workbook_keeps_its_ids_in_view_and_explains_the_grades(export):
    book = load_workbook(export(".xlsx"))
    assert book["Judge"].freeze_panes == "D2"
    assert book["Judge"]["H2"].alignment.wrap_text
    assert ("3: Highly relevant",) in book["Guidelines"].values


@pytest.mark.parametrize("options", [["-o", "all.xlsx"], ["--sheet", "-o", "sheet.ods"]])
def test_only_a_sheet_is_written_as_a_workbook(cli, config, options):
    assert "name a .csv file" in cli("judgments", "export", config, *options, code=2).err
