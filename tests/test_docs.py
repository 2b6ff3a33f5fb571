"""The manual is true: its commands and programs run, and nothing goes unmentioned."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main
from helpers import ROOT

from campaign.cli.app import application
from campaign.config.loading import load_config
from campaign.config.models import Campaign

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "(?:sh|python)")], ids=lambda p: p.name
)
@pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")
def test_examples_run(page, tmp_path):
    """Blocks marked `console` need a person, a download or minutes, and are not run."""
    for folder in ("configs", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    commands = [["sh", "-ec", block] for block in blocks(page, "sh")]
    for command in commands + [[sys.executable, "-c", block] for block in blocks(page, "python")]:
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("script", ["plan_a_depth", "study_bias", "replay_campaign"])
def test_scripts_run(script, tmp_path):
    command = [sys.executable, ROOT / "examples" / f"{script}.py"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout


@pytest.mark.parametrize("config", sorted(ROOT.glob("configs/*.yaml")), ids=lambda path: path.name)
def test_shipped_configs_load(config):
    assert load_config(config).campaign.tracks


def test_every_command_and_setting_is_documented():
    commands = typer.main.get_command(application()).commands
    assert [name for name in commands if f"campaign {name}" not in MANUAL] == []
    groups = Campaign.model_json_schema()["$defs"].values()
    keys = {key for group in groups for key in group.get("properties", ())} - {"parameters"}
    assert sorted(key for key in keys if not re.search(rf"`[\w.]*\b{key}\b|\b{key}:", MANUAL)) == []


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(
            r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text("utf-8")
        ):
            assert (page.parent / target).exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.M)
                assert anchor in [
                    re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings
                ]


def test_the_generated_tables_are_current(tmp_path):
    docs = shutil.copytree(ROOT / "docs", tmp_path / "docs")
    subprocess.run([sys.executable, docs / "reference.py"], check=True)
    assert [
        page.name for page in PAGES[1:] if page.read_bytes() != (docs / page.name).read_bytes()
    ] == []
