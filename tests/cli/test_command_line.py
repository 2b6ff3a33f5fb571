"""The command as a process: pipes, signals, colour and completion."""

import json
import os
import signal
import subprocess
import sys
import time

import jsonschema
import pytest
import yaml
from helpers import ROOT, graded, ranked

import campaign

COMMAND = [sys.executable, "-m", "campaign"]
SLOW_MEASURE = """
import campaign, pathlib, time

@campaign.measure("slow")
def slow(hits):
    pathlib.Path("begun").touch()
    time.sleep(0.3)
    return hits.count * 1.0
"""


def output(*words, **variables):
    line = [*COMMAND, *map(str, words)]
    return subprocess.run(
        line, env=os.environ | variables, capture_output=True, text=True, check=True
    ).stdout


def test_version_and_completion():
    assert output("--version") == f"campaign {campaign.__version__}\n"
    assert (
        output(_CAMPAIGN_COMPLETE="complete_bash", COMP_WORDS="campaign ev", COMP_CWORD="1")
        == "eval\n"
    )


def test_help_loads_no_numerical_library():
    lines = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "campaign", "--help"],
        capture_output=True,
        text=True,
        check=True,
    ).stderr
    assert not {"numpy", "pyarrow", "scipy"} & {
        line.split("|")[-1].strip() for line in lines.splitlines()
    }


def test_the_report_fits_80_columns_and_has_no_colour_in_a_pipe(tmp_path):
    printed = output("demo", "--out", tmp_path / "out", COLUMNS="80")
    assert max(map(len, printed.splitlines())) <= 80
    assert "\x1b" not in printed


def test_a_closed_pipe_is_quiet(write):
    run = write("run", ranked(" ".join(f"d{n}" for n in range(50_000))))
    files = write("qrels", graded(" ".join(f"d{n}=1" for n in range(50_000)))), run
    line = [*COMMAND, "curves", *files, "--raw", "--format", "csv"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")
def test_ctrl_c_leaves_no_traceback_and_no_output(write, tmp_path):
    plugin = write("slow.py", SLOW_MEASURE)
    config = write("c.yaml", "tracks: [{runs: {synthetic: {length: 20}}, measures: slow}]")
    line = [*COMMAND, "--plugin", plugin, "run", config, "--out", "out"]
    with subprocess.Popen(
        line,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not (tmp_path / "begun").exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert sorted(path.name for path in tmp_path.iterdir()) == ["begun", "c.yaml", "slow.py"]


def test_the_schema_accepts_the_shipped_configs_and_catches_a_slip(cli):
    schema = jsonschema.Draft202012Validator(json.loads(cli("schema").out))
    for config in [*ROOT.glob("configs/*.yaml"), *ROOT.glob("examples/**/*.yaml")]:
        schema.validate(yaml.safe_load(config.read_text()))
    for track in ({"pool": {"dept": 3}}, {"pool": {"strategy": "best"}}, {"studies": ["deep"]}):
        with pytest.raises(jsonschema.ValidationError):
            schema.validate({"tracks": [{"runs": "runs", **track}]})
