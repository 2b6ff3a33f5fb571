import csv
import io

import pytest
from helpers import grades
from people import assignments_of, make_campaign, records_of

import campaign


@pytest.fixture
def config(tmp_path):
    return make_campaign(tmp_path)


@pytest.fixture
def bring(cli, config, write):
    def in_file(content, *options, code=0):
        file = write("file.csv", content)
        return cli("judgments", "import", config, file, *options, code=code)

    return in_file


@pytest.mark.parametrize(
    ("delimiter", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_a_sheet_comes_back_as_excel_saves_it(cli, config, bring, delimiter, encoding):
    rows = cli("judgments", "export", config, "--sheet").rows
    assert (len(rows), rows[0]["text"]) == (36, "The tide rises in d00.")
    for row, grade in zip(rows, ["2", "1.0", "?", "Not relevant"], strict=False):
        row.update(grade=grade, note="café,\nclosed")
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    assert "Imported 4" in bring(text.getvalue().encode(encoding), "--assessor", "first").out
    assert "Imported 0" in bring(text.getvalue(), "--assessor", "first").out
    assert [record.grade for record in records_of(config)] == [2, 1, None, 0]
    assert records_of(config)[0].note == "café,\nclosed"
    assert len(cli("judgments", "export", config, "--sheet").rows) == 32


def test_an_import_is_all_or_nothing_and_names_the_bad_lines(config, bring):
    lines = "topic,docid,grade 1,d00,1 1,d01,7 9,d02,1 1,1E+05,0 1,d00,2 1,d03,yes"
    said = bring(lines.replace(" ", "\n"), "--assessor", "first", code=1).err
    for place in ("csv:3", "3, 7", "csv:4", "csv:5", "csv:6"):
        assert place in said
    assert not (config.parent / "judgments.db").exists()
    assert "--assessor" in bring("1 0 d00 1\n", code=1).err
    assert "csv:2" in bring("1 0 d00 1\n1 0 d01 x\n", "--assessor", "first", code=1).err


def test_a_repeat_does_not_reverse_a_correction(config, bring):
    first, second = "1 0 d00 1\n", "1 0 d00 2\n"
    for text in (first, second, first):
        bring(text, "--assessor", "first")
    assert [record.grade for record in records_of(config)] == [1, 2]
    assignments_of(config).answer("first", (0, "d00"), 0, 1)
    assert "corrected since" in bring(second + "1 0 d01 1\n", "--assessor", "first").err
    assert grades(campaign.run(config).tracks[0]) == {("1", "d00"): 0, ("1", "d01"): 1}


def test_model_labels_are_named_as_such_and_take_no_hours(config, bring, cli):
    bring("01 0 d00 1\n1 0 other 0\n1 0 d01 -1\n", "--assessor", "labeller", "--model-labelled")
    assert campaign.run(config).tracks[0].effort.cost.hours == 0
    assert "Model-labelled: 2 labels" in cli("judgments", "status", config).out
    bring("1 0 d02 1\n", "--assessor", "first")
    said = bring("1 0 d03 1\n1 0 d02 0\n", "--assessor", "first", "--model-labelled", code=1)
    assert "csv:2: a person" in said.err
    assert len(records_of(config)) == 3


def test_an_export_restores_a_ledger_and_holds_no_formula(cli, config, bring):
    cli("judge", config, "--assessor", "=first", stdin=b"1\nu\n2\nnote @cell\n?\n")
    export = cli("judgments", "export", config)
    assert list(export.rows[0]) == ["topic", "docid", "assessor", "grade", "seconds", "time"]
    assert export.rows[0]["assessor"] == "'=first"
    assert "Imported 0" in bring(export.out).out
    (config.parent / "judgments.db").unlink()
    bring(export.out)
    assert cli("judgments", "export", config).out == export.out


def test_a_sheet_never_replaces_a_file(cli, config):
    cli("judgments", "export", config, "--sheet", "-o", "sheet.csv")
    assert "exists" in cli("judgments", "export", config, "--sheet", "-o", "sheet.csv", code=1).err
