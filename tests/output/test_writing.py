"""A command replaces only what it wrote, and leaves nothing half done."""

import json
import ntpath
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from helpers import ROOT, SMALL, graded, ranked
from people import COMMAND, assignments_of, make_campaign, records_of

import campaign
from campaign.core.paths import portable
from campaign.formats.links import issue_secrets
from campaign.formats.writing import write_file

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX links, modes or signals")
CONFIG = "tiny/campaign.yaml"
SINGLE_FILES = {
    "pool": ("pool", "--table", "tiny/runs.tsv", "-k", 2, "-o"),
    "plan": ("plan", CONFIG, "-o"),
    "page": ("plan", CONFIG, "--html"),
    "calibrate": ("calibrate", CONFIG, "-o"),
    "export": ("judgments", "export", "people/c.yaml", "-o"),
    "sheet": ("judgments", "export", "people/c.yaml", "--sheet", "-o"),
}
FOLDERS = {
    "run": ("run", CONFIG, "--out"),
    "sweep": ("run", "sweep.yaml", "--jobs", 1, "--out"),
    "generate": ("generate", CONFIG, "--out"),
    "demo": ("demo", "--out"),
}


def state(folder):
    """Each file's bytes, mode and inode."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.lstat().st_mode, path.lstat().st_ino) for path in files}


def scratch(folder):
    return list(Path(folder).rglob(".campaign-*"))


@pytest.fixture
def project(cli, tiny, write, tmp_path):
    make_campaign(tmp_path / "people")
    write("sweep.yaml", json.dumps({"sweep": {"seeds": [1, 2]}, "tracks": [{"runs": SMALL}]}))
    return tmp_path


def users_files(write, folder):
    texts = {
        "groups.txt": "north-bm25 north\nsouth-dense south\n",
        "index.html": "<!doctype html>\n<title>Pool plan</title>\n",
        "mine.yaml": "tracks: []\n",
        "sheet.csv": "topic,docid,grade\n1,a,2\n",
        "tiny/notes.txt": "mine\n",
        ".campaign-notes/keep": "mine\n",
    }
    for name, text in texts.items():
        write(f"{folder}/{name}", text).chmod(0o600)
    found = state(folder)
    return {Path(folder, name): found[Path(folder, name)] for name in texts}


@pytest.mark.parametrize("command", [*SINGLE_FILES, *FOLDERS, "init", "save"])
def test_every_writer_leaves_a_users_files_untouched(cli, project, write, command):
    def save(folder):
        campaign.run(CONFIG).save(folder)

    before = users_files(write, "mine")
    if command in SINGLE_FILES:
        for path in before:
            if command != "page" or path.suffix == ".html":
                assert "--force" in cli(*SINGLE_FILES[command], path, code=1).err
        cli(*SINGLE_FILES[command], "mine/new.html")
    elif command == "init":
        shutil.copytree("tiny/runs", "mine/runs")
        cli("init", "mine")
    else:
        into = save if command == "save" else lambda out: cli(*FOLDERS[command], out)
        if command == "save":
            with pytest.raises(campaign.InputError, match="did not write"):
                save("mine")
        else:
            assert "did not write" in cli(*FOLDERS[command], "mine", code=1).err
        into("out")
        before |= users_files(write, "out")
        into("out")
    assert before.items() <= (state("mine") | state("out")).items()
    assert [path.name for path in scratch(project) if path.name != ".campaign-notes"] == []


@posix
@pytest.mark.parametrize("command", SINGLE_FILES)
def test_force_replaces_a_file_but_keeps_its_mode(cli, project, write, command):
    (mine := write("mine.html", "mine\n")).chmod(0o640)
    cli(*SINGLE_FILES[command], mine, "--force")
    assert mine.read_text() != "mine\n"
    assert mine.stat().st_mode & 0o777 == 0o640


@posix
@pytest.mark.parametrize("command", SINGLE_FILES)
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_force_never_replaces_an_input_through_a_link(cli, project, command, link):
    used = "people/runs/system1" if command in ("export", "sheet") else "tiny/runs/north-rm3.txt"
    link(project / used, "other.html")
    before = state(project)
    assert "an input" in cli(*SINGLE_FILES[command], "other.html", "--force", code=1).err
    assert state(project) == before


@pytest.mark.parametrize(
    "name",
    [
        *("c.yaml", "topics.txt", "docs.tsv", "runs/system0", "nowhere/../runs/system0"),
        *("judgments.db", "judgments.db.links", "judgments.db.leases", "judgments.db-journal"),
    ],
)
def test_all_that_a_config_names_is_an_input(cli, project, name):
    before = state(project)
    for command in (("plan",), ("calibrate",), ("judgments", "export")):
        said = cli(*command, "people/c.yaml", "-o", f"people/{name}", "--force", code=1)
        assert "an input" in said.err
    assert state(project) == before


def test_a_plugin_the_excluded_qrels_and_a_sweeps_files_are_inputs(cli, project, write):
    pool, plugin = SINGLE_FILES["pool"], write("mine.py", "")
    assert "an input" in cli("--plugin", plugin, *pool, plugin, "--force", code=1).err
    qrels = write("other", graded("a=1 b=0"))
    assert "an input" in cli(*pool, qrels, "--exclude", qrels, "--force", code=1).err
    config = write(
        "s.yaml",
        "sweep: {vary: {judging.truth: [other]}}\n"
        "tracks: [{runs: tiny/runs, judging: {truth: tiny/qrels.txt}}]",
    )
    assert "an input" in cli("plan", config, "-o", qrels, "--force", code=1).err


def test_a_path_through_a_missing_folder_is_the_same_file(cli, project, write):
    before = users_files(write, "mine")
    cli(*SINGLE_FILES["pool"], "nowhere/../mine/groups.txt", code=1)
    cli(*FOLDERS["run"], "nowhere/../mine", code=1)
    assert state("mine") == before


def test_a_commands_own_file_needs_no_force(cli, project):
    cli("pool", "tiny/runs", "-k", 5, "-o", "next.txt")
    deep = Path("next.txt").read_text()
    cli("pool", "tiny/runs", "-k", 1, "-o", "next.txt")
    assert 0 < len(Path("next.txt").read_text()) < len(deep)
    for _ in range(2):
        cli("plan", CONFIG, "-o", "next.txt", "--html", "plan.html")
    Path("next.txt").write_text(deep + "1 another-tracks-document\n")
    for command in ("pool", "plan"):
        assert "pool of these runs" in cli(*SINGLE_FILES[command], "next.txt", code=1).err
    cli(*FOLDERS["run"], "out")
    cli(*SINGLE_FILES["page"], "out/report.html", code=1)
    cli("plan", CONFIG, "-o", "both.html", "--html", "./both.html", code=2)


def test_a_bad_place_is_refused_before_the_work(cli, project, monkeypatch):
    monkeypatch.setattr("campaign.api.planning.plan_campaign", pytest.fail)
    monkeypatch.setattr("campaign.api.campaigns.run_campaign", pytest.fail)
    monkeypatch.setattr("campaign.api.campaigns.run_sweep", pytest.fail)
    assert "is a folder" in cli(*SINGLE_FILES["plan"], "people", code=1).err
    assert "not a folder" in cli(*SINGLE_FILES["plan"], "sweep.yaml/next", code=1).err
    assert "not a folder" in cli(*FOLDERS["run"], "sweep.yaml/out", code=1).err
    with pytest.raises(campaign.InputError, match="did not write"):
        campaign.sweep("sweep.yaml", "people")


def test_a_file_that_appears_during_the_work_is_kept(cli, project, monkeypatch):
    def page(plans):
        Path("plan.html").write_text("mine")
        return "page"

    monkeypatch.setattr("campaign.api.planning.plan_page", page)
    assert "while this command ran" in cli(*SINGLE_FILES["page"], "plan.html", code=1).err
    assert Path("plan.html").read_text() == "mine"


def test_a_full_disk_leaves_a_file_as_it_was(write, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    old = write("old", "old")
    monkeypatch.setattr(os, "fsync", full)
    for path in (old, tmp_path / "new" / "file"):
        with pytest.raises(campaign.InputError, match="No space left"):
            write_file(path, "new")
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "old")


@posix
def test_the_ledgers_side_files_are_only_ever_its_own(project, write):
    ledger, links = project / "people/judgments.db", project / "people/judgments.db.links"
    issue_secrets(ledger, ["first"])
    assert links.stat().st_mode & 0o777 == 0o600
    links.chmod(0o640)
    issue_secrets(ledger, ["second"])
    assert links.stat().st_mode & 0o777 == 0o640
    mine = write("people/judgments.db.leases", "the flat's lease")
    with pytest.raises(campaign.InputError, match="Move or delete"):
        assignments_of(project / "people/c.yaml").hand("first")
    assert mine.read_text() == "the flat's lease"


# The output folder


@pytest.mark.parametrize("first", ["run", "sweep", "generate"])
@pytest.mark.parametrize("second", ["run", "sweep", "generate"])
def test_one_command_does_not_delete_anothers_output(cli, project, first, second):
    cli(*FOLDERS[first], "out")
    before = {path: each[0] for path, each in state("out").items()}
    cli(*FOLDERS[second], "out", code=int(first != second))
    assert {path: each[0] for path, each in state("out").items()} == before


def test_stale_files_go_when_a_config_changes(cli, project):
    cli(*FOLDERS["run"], "out", "--export", "svg")
    cli(*FOLDERS["run"], "out")
    assert not Path("out/tiny/charts").exists()
    Path(CONFIG).write_text(Path(CONFIG).read_text() + "sweep: {seeds: [1]}\n")
    cli(*FOLDERS["run"], "out")
    assert {path.name for path in Path("out").iterdir()} == {
        "manifest.json",
        "report.md",
        "sweep.csv",
    }


def test_an_answer_given_while_the_folder_is_written_is_kept(cli, tmp_path, write, monkeypatch):
    config = make_campaign(tmp_path, judging={"ledger": "out/judgments.db"})
    assignments, replace = assignments_of(config), Path.replace

    def answer():
        assignments.answer("first", assignments.hand("first")[0], 1, 30)

    def judging_meanwhile(path, target):
        if target.name == "report.md":
            answer()
        return replace(path, target)

    answer()
    monkeypatch.setattr(Path, "replace", judging_meanwhile)
    for _ in range(2):
        cli("run", config, "--out", "out")
    answer()
    assert len(records_of(tmp_path / "out/c.yaml")) == 4


def test_the_log_may_go_into_the_folder(project):
    Path("out").mkdir()
    for _ in range(2):
        with Path("out/run.log").open("w") as log:
            subprocess.run([*COMMAND, *FOLDERS["run"], "out"], stdout=log, stderr=log, check=True)
        assert "Leaderboard" in Path("out/run.log").read_text("utf-8")


@posix
def test_a_file_of_the_folder_keeps_its_mode(cli, project):
    cli(*FOLDERS["run"], "out")
    Path("out/report.html").chmod(0o600)
    cli(*FOLDERS["run"], "out")
    assert Path("out/report.html").stat().st_mode & 0o777 == 0o600


@posix
def test_links_and_a_manifest_lead_nowhere_outside(cli, project, write):
    cli(*FOLDERS["run"], "out")
    manifest = json.loads(Path("out/manifest.json").read_text())
    outside = Path(shutil.copy("out/report.md", project / "copy.md"))
    manifest["outputs"] |= dict.fromkeys(
        ["../copy.md", str(outside)], manifest["outputs"]["report.md"]
    )
    write("out/manifest.json", json.dumps(manifest))
    cli(*FOLDERS["run"], "out")
    assert outside.exists()
    Path("out/tiny").rename("moved")
    Path("out/tiny").symlink_to(project / "moved")
    before = state("moved")
    assert "the link tiny" in cli(*FOLDERS["run"], "out", code=1).err
    assert state("moved") == before


@pytest.mark.parametrize("name", ["tiny/charts", "tiny/tables/leaderboard-1.md/inside"])
def test_a_users_file_in_the_way_is_refused(cli, project, write, name):
    cli(*FOLDERS["run"], "out")
    write(f"out/{name}", "mine")
    before = state("out")
    said = cli(*FOLDERS["run"], "out", "--export", "svg", "--export", "markdown", code=1)
    assert "would replace your" in said.err
    assert state("out") == before


@pytest.mark.filterwarnings("ignore::campaign.InputNotice")
def test_save_knows_its_inputs_from_anywhere(cli, project, write, monkeypatch):
    cli(*FOLDERS["run"], "out")
    write("c.yaml", "tracks: [{runs: tiny/runs, judging: {recorded: out/tiny/qrels.txt}}]")
    results = campaign.run("c.yaml"), campaign.study("tiny/runs", recorded="out/tiny/qrels.txt")
    monkeypatch.chdir("people")
    for result in results:
        with pytest.raises(campaign.InputError, match="replace the input"):
            result.save("../out")


@pytest.mark.parametrize("name", ["report.html", "scores.csv", "manifest.json"])
def test_a_file_that_cannot_be_replaced_leaves_the_old_output(cli, project, monkeypatch, name):
    def in_use(path, target):
        if target.name == name:
            raise PermissionError(13, "The file is in use")
        return replace(path, target)

    cli(*FOLDERS["run"], "out", "--export", "svg")
    before, replace = state("out"), Path.replace
    monkeypatch.setattr(Path, "replace", in_use)
    for out in ("out", "new"):
        assert "in use" in cli(*FOLDERS["run"], out, "--seed", 9, "--export", "latex", code=1).err
    assert state("out") == before
    assert not Path("new").exists()


def test_a_sweep_clears_only_its_own_cells(cli, project, write):
    write(".out.cells/prison.cell", "mine")
    before = state(".out.cells")
    cli(*FOLDERS["sweep"], "out")
    assert state(".out.cells") == before


# Pipes and signals

SIGNAL_AT = """
import os, signal, sys
from campaign.cli import main

call, left, name = sys.argv.pop(1), int(sys.argv.pop(1)), sys.argv.pop(1)
real = getattr(os, call)
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

def counted(*arguments):
    global left
    left -= 1
    if not left:
        os.kill(os.getpid(), getattr(signal, name))
    return real(*arguments)

setattr(os, call, counted)
main()
"""


def signalled(call, count, name, *words):
    """The command gets the signal just before its `count`th call of that function of `os`."""
    line = [sys.executable, "-c", SIGNAL_AT, call, count, name, *words]
    done = subprocess.run(list(map(str, line)), capture_output=True, text=True)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr


@posix
@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize(("call", "count"), [("fsync", 3), ("replace", 1), ("replace", 7)])
def test_a_killed_run_is_no_bar_to_the_next(cli, project, earlier, call, count):
    if earlier:
        cli(*FOLDERS["run"], "out", "--export", "latex")
    for seed in (5, 6):
        signalled(call, count, "SIGKILL", *FOLDERS["run"], "out", "--seed", seed, "--export", "svg")
    for out in ("out", "clean"):
        cli(*FOLDERS["run"], out)
    found = [{p.relative_to(out): s[0] for p, s in state(out).items()} for out in ("out", "clean")]
    assert found[0] == found[1]
    assert scratch(project) == []


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_while_writing_leaves_all_or_nothing(cli, project, name):
    signalled("fsync", 3, name, *FOLDERS["run"], "none")
    signalled("replace", 3, name, *FOLDERS["run"], "all")
    signalled("fsync", 1, name, *SINGLE_FILES["pool"], "pool.txt")
    assert not Path("none").exists()
    assert cli("replay", "all").err == ""
    assert Path("pool.txt").read_text() == cli(*SINGLE_FILES["pool"][:-1]).out
    assert scratch(project) == []


STALLING = """
import campaign, os, pathlib, time

@campaign.measure("stall")
def stall(hits):
    pathlib.Path(f"worker-{os.getpid()}").touch()
    time.sleep(600)
"""


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
@pytest.mark.parametrize("whole_group", [False, True])
def test_a_stopped_sweep_leaves_no_worker_and_no_scratch(write, tmp_path, name, whole_group):
    track = {"runs": SMALL, "measures": "stall"}
    config = write("s.yaml", json.dumps({"sweep": {"seeds": [1, 2, 3]}, "tracks": [track]}))
    line = [*COMMAND, "--plugin", write("p.py", STALLING), "run", config, "--jobs", "2"]
    number, temporary = getattr(signal, name), tmp_path / "temporary"
    temporary.mkdir()
    with subprocess.Popen(
        line,
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(temporary)},
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        try:
            while len(list(tmp_path.glob("worker-*"))) < 2 and process.poll() is None:
                time.sleep(0.02)
            (os.killpg if whole_group else os.kill)(process.pid, number)
            # Every child holds stderr open, so this returns only once all have ended.
            said = process.communicate(timeout=120)[1]
        except BaseException:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
    assert (process.returncode, said) == (128 + number, b"")
    assert list(temporary.iterdir()) == scratch(tmp_path) == []
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize("command", [*SINGLE_FILES, "run", "sweep", "generate"])
def test_a_closed_pipe_loses_no_file(project, write, command):
    write("people/docs.tsv", "d00\ttext\n")  # so that the sheet has a notice to print
    words = [*(SINGLE_FILES | FOLDERS)[command], "made.html"]
    if command == "sheet":
        words.append("--allow-missing")
    reader, writer = os.pipe()
    os.close(reader)
    subprocess.run([*COMMAND, *map(str, words)], stdout=writer, stderr=writer)
    os.close(writer)
    assert Path("made.html").exists()


@posix
def test_a_file_may_be_standard_output(cli, project, write):
    line = [*COMMAND, *map(str, SINGLE_FILES["pool"]), "/dev/stdout"]
    with write("log", "earlier\n").open("a") as log:
        subprocess.run(line, stdout=log, check=True)
    piped = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    assert Path("log").read_text() == f"earlier\n{piped}" != "earlier\n"


# Other systems and other installs


def test_config_and_output_on_two_drives(cli, project, write, monkeypatch):
    write("tiny/runs/north-rm3.txt", ranked("TIDE-1", tag="one-topic"))  # a notice names it
    monkeypatch.setattr(os.path, "relpath", lambda *_: ntpath.relpath("C:\\a", "D:\\b"))
    for command in ("run", "run", "generate"):
        cli(*FOLDERS[command], command)
        said = json.loads(cli("replay", command, "--format", "json").out)
        assert (said["identical"], said["changed_inputs"]) == (True, {})


def test_no_file_has_a_name_that_windows_reserves(cli, write):
    for name in ("NUL", "com1.a", "console"):
        write(f"runs/run-{name}", ranked(f"a {name} b", tag=name))
    write("qrels", graded("a=1 b=0"))
    write("c.yaml", "tracks: [{name: aux, runs: runs, judging: {truth: qrels}}]")
    for command in ("run", "run", "generate"):
        cli(command, "c.yaml", "--out", command)
        assert "identical" in cli("replay", command).out
    sheets = sorted(path.name for path in Path("run/aux@/sheets").iterdir())
    assert sheets == ["NUL@.html", "com1@.a.html", "console.html"]
    cli("run", "generate/campaign.yaml", "--out", "again")
    assert Path("again/aux@/scores.csv").read_text() == Path("run/aux@/scores.csv").read_text()
    assert portable("icon/prn .txt/lpt10") == "icon/prn@ .txt/lpt10"


@pytest.mark.parametrize(
    ("place", "edit", "code"),
    [
        ("site/campaign/demo.yaml", ("", ""), 0),
        ("site/campaign/demo.yaml", ("seed: 7", "seed: 8"), 0),
        ("mine/demo.yaml", ("seed: 7", "seed: 8"), 1),
    ],
)
def test_the_demo_replaces_only_another_installs_demo(cli, write, place, edit, code):
    write("site/campaign/__init__.py", "")
    cli("run", write(place, (ROOT / "configs/demo.yaml").read_text("utf-8").replace(*edit)))
    assert ("another config" in cli("demo", code=code).err) == bool(code)


def test_no_command_relies_on_the_systems_encoding(project, write):
    write("tiny/runs/north-rm3.txt", ranked("TIDE-1 Łódź", tag="東京"))
    strict = [sys.executable, "-X", "warn_default_encoding"]
    windows = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}
    for words in ([*FOLDERS["run"], "out"], SINGLE_FILES["pool"][:-1]):
        line = [*strict, "-m", "campaign", *map(str, words)]
        done = subprocess.run(line, env=windows, capture_output=True, check=True)
        assert b"EncodingWarning" not in done.stderr
    assert "1 Łódź\n".encode() in done.stdout
    assert "東京" in Path("out/report.md").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("make"), reason="there is no make")
def test_the_makefile_knows_windows():
    line = ["make", "--dry-run", "--always-make", "demo", "test", "OS=Windows_NT"]
    steps = subprocess.run(line, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert '".venv/Scripts/python.exe" -m pytest' in steps
    assert ".venv/bin" not in steps
