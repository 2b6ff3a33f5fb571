import json

from helpers import ranked


def test_check_lists_everything_in_one_pass(cli, write):
    good = ranked("D1 D2", "1", "same") + ranked("D1 D2", "2", "same")
    write("runs/a", good)
    write("runs/b", good)
    write(
        "runs/c",
        ranked("D1 D2 D3 oops", "1", "c") + ranked("D1", "9", "c") + "1 Q0 D7 1 x c\n" * 1000,
    )
    write(
        "runs/d",
        "1 Q0 D1 1 1 d\n1 Q0 D2 2 2 d\n2 Q0 D1 1 1 d\n2 Q0 D2 2 1 e\n2 Q0 D1 3 0 d\n2 D3\n",
    )
    write("topics", "1 one\n2 two\n")
    config = "tracks: [{topics: topics, runs: {files: runs, max_documents: 2, id_pattern: 'D\\d'}}]"
    rows = json.loads(cli("check", write("c.yaml", config), "--format", "json", code=1).out)
    assert sorted((row["kind"], (row["file"] or " ")[-1], row["lines"]) for row in rows) == [
        ("duplicate", "d", 1),
        ("fields", "d", 1),
        ("id-pattern", "c", 1),
        ("identical", " ", 0),
        ("missing-topics", "c", 0),
        ("rank-order", "d", 1),
        ("score", "c", 1000),
        ("shared-tag", " ", 0),
        ("tags", "d", 1),
        ("ties", "d", 1),
        ("too-many", "c", 1),
        ("unknown-topics", "c", 0),
    ]


def test_check_passes_sound_files(cli, tiny):
    assert cli("check", tiny / "campaign.yaml").out.startswith(
        "4 run files checked: 0 errors, 0 not"
    )
    assert cli("check", tiny / "runs", "--topics", tiny / "topics.txt").out.startswith(
        "4 run files"
    )


def test_check_goes_on_past_faulty_qrels(cli, tiny, write):
    write("tiny/qrels.txt", "1 0 a maybe\n")
    write("tiny/runs/north-rm3.txt", "1 Q0 a 1 high t\n")
    printed = cli("check", tiny / "campaign.yaml", code=1).out
    assert "`maybe`" in printed
    assert "`high`" in printed


def test_bad_usage_exits_with_2(cli, tiny):
    files = tiny / "qrels.txt", tiny / "runs"
    assert "Did you mean `map`?" in cli("eval", *files, "-m", "mapp", code=2).err
    assert "--depth" in cli("pool", files[1], "--depth", 0, code=2).err
