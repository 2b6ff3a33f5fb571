"""Sweeps and simulations on a real scheduler and two workers, all on loopback."""

import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from distributed import Client
from helpers import SMALL, column, graded, ranked, table

import campaign


@pytest.fixture
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")  # the workers cannot see the config's files

    def start(*words):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *words, *local]
        return subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0", "--scheduler-file", "address")]
    options = ["--scheduler-file", "address", "--no-nanny", "--nthreads", "1"]
    processes += [start("worker", *options) for _ in range(2)]
    try:
        with Client(scheduler_file=folder / "address", timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def deliveries(client):
    """How often each worker has been sent the shared data."""

    def count(dask_worker):
        made = sum(
            e[0].startswith("shared-") and e[1:3] == ("executing", "memory")
            for e in dask_worker.state.log
            if isinstance(e[0], str)
        )
        fetched = sum(
            key.startswith("shared-")
            for each in dask_worker.transfer_incoming_log
            for key in each["keys"]
        )
        return made + fetched

    return list(client.run(count).values())


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_a_sweep_on_dask_gives_the_local_bytes(cluster, cli, write):
    client, workers = cluster
    cli("generate", write("g.yaml", "tracks: [{runs: {synthetic: {length: 100}}}]"), "--out", "g")
    track = {
        "runs": {"table": "g/main/runs.csv"},
        "pool": {"depth": 20, "strategy": "thompson"},
        "judging": {"truth": "g/main/qrels.txt", "assessors": [{"miss": 0.2}]},
        "studies": ["reduction"],
    }
    sweep = {"seeds": [1, 2, 3, 4], "vary": {"pool.budget": [10, 20, 30]}}
    write("s.yaml", json.dumps({"sweep": sweep, "tracks": [track]}))
    cli("run", "s.yaml", "--out", "local", "--jobs", 1)
    cli("run", "s.yaml", "--out", "remote", "--scheduler", client.scheduler.address)

    assert deliveries(client) == [1, 1]

    def kill_one(step, done, total):
        if (step, done) == ("Running cells", 3):
            workers[0].kill()

    campaign.sweep("s.yaml", "killed", scheduler=client.scheduler.address, progress=kill_one)
    assert workers[0].poll() is not None
    assert contents("local") == contents("remote") == contents("killed")


def test_a_campaigns_trials_on_dask_give_the_local_bytes(cluster, cli, write, monkeypatch):
    client, workers = cluster
    monkeypatch.setitem(campaign.strategy.functions, "own", lambda candidates: candidates.total())
    cli("generate", write("g.yaml", "tracks: [{runs: {synthetic: {length: 100}}}]"), "--out", "g")
    names = ["reduction", "assessor_noise", "leave_out", "groups", "significance"]
    strategies = {"names": ["thompson", "active", "own"], "budgets": [5, 10], "trials": 2}
    track = {
        "runs": {"table": "g/main/runs.csv"},
        "pool": {"depth": 20, "strategy": "max-mean", "budget": 15},
        "judging": {"truth": "g/main/qrels.txt", "assessors": [{"miss": 0.2}]},
        "studies": {name: {} for name in names} | {"strategies": strategies},
    }
    write("c.yaml", json.dumps({"tracks": [track]}))
    cli("run", "c.yaml", "--out", "local")
    cli("run", "c.yaml", "--out", "remote", "--scheduler", client.scheduler.address)
    assert deliveries(client) == [1, 1]

    def kill_one(step, done, total):
        if (step, done) == ("Scoring study levels", 3):
            workers[0].kill()

    campaign.run("c.yaml", scheduler=client.scheduler.address, progress=kill_one).save("killed")
    assert workers[0].poll() is not None
    assert contents("local") == contents("remote") == contents("killed")


def test_plans_and_calibration_on_dask_give_the_local_numbers(cluster, cli, write):
    client, on_dask = cluster[0], ("--scheduler", cluster[0].scheduler.address)
    write("topics.tsv", "".join(f"{number}\tquery\n" for number in range(8)))
    field = "{length: 30, groups: 4, runs: 8}"
    write("g.yaml", f"tracks: [{{topics: topics.tsv, runs: {{synthetic: {field}}}}}]")
    cli("generate", "g.yaml", "--out", "g")
    write("pilot", "\n".join(Path("g/main/qrels.txt").read_text().splitlines()[::3]))
    write("pilot.yaml", "tracks: [{runs: {table: g/main/runs.csv}, judging: {recorded: pilot}}]")
    for command in (("plan", "g.yaml"), ("plan", "pilot.yaml"), ("calibrate", "g/campaign.yaml")):
        before = sum(deliveries(client))
        assert cli(*command, "--format", "csv", *on_dask) == cli(*command, "--format", "csv")
        assert sum(deliveries(client)) > before


def test_a_plugin_does_not_stay_on_the_workers(cluster, cli, write, monkeypatch):
    on_dask = "--scheduler", cluster[0].scheduler.address
    studies = "{strategies: {names: take-n, budgets: 5, trials: 8}}"
    write("c.yaml", f"tracks: [{{runs: {{synthetic: {{length: 30}}}}, studies: {studies}}}]")
    with monkeypatch.context() as patch:
        patch.setitem(campaign.strategy.functions, "take-n", lambda each: 1.0 * each.best_rank)
        cli("run", "c.yaml", "--out", "replaced", *on_dask)
    cli("run", "c.yaml", "--out", "remote", *on_dask)
    cli("run", "c.yaml", "--out", "local")
    assert contents("local") == contents("remote") != contents("replaced")


def test_a_workers_own_registries_are_neither_read_nor_changed(cluster, cli, write):
    client = cluster[0]

    def take_the_name():
        campaign.strategy("own")(lambda candidates: 1 / 0)

    def registered():
        from campaign.runtime.plugins import plugins_in_use

        return plugins_in_use()

    client.run(take_the_name)
    before = client.run(registered)
    plugin = """import campaign
campaign.strategy("own")(lambda candidates: candidates.total())
campaign.assessor_model("harsh")(lambda work: work.saying(work.relevant & (work.draw < 0.5)))
campaign.measure("exact")(lambda hits: hits.sum(1 / hits.rank))
campaign.measure("rough", estimates="exact")(lambda hits: 1.0 * hits.count)
"""
    track = {
        "runs": SMALL,
        "pool": {"strategy": "own", "budget": 10},
        "judging": {"assessors": {"model": "harsh"}},
        "measures": "rough@5",
        "studies": ["depth"],
    }
    config = write("s.yaml", json.dumps({"sweep": {"seeds": [1, 2, 3]}, "tracks": [track]}))
    run = "--plugin", write("p.py", plugin), "run", config
    cli(*run, "--out", "local", "--jobs", 1)
    cli(*run, "--out", "remote", "--scheduler", client.scheduler.address)
    assert contents("local") == contents("remote")
    assert client.run(registered) == before


def test_a_sweeps_ledger_is_read_where_the_command_is_typed(cluster, cli, write):
    write("runs/one", ranked("a b c", tag="one"))
    write("runs/two", ranked("c a b", tag="two"))
    track = "{runs: runs, judging: {ledger: ledger.db}}"
    write("s.yaml", f"sweep: {{seeds: [1, 2]}}\ntracks: [{track}]")
    cli("judgments", "import", "s.yaml", write("sheet", graded("a=1 b=0")), "--assessor", "first")
    cli("run", "s.yaml", "--out", "remote", "--scheduler", cluster[0].scheduler.address)
    assert (
        column(table("remote/sweep.csv", study="final", measure="map"), "mean_score") == [0.75] * 2
    )


def test_a_plugin_that_cannot_travel_is_named_as_the_cause(cli, write, monkeypatch):
    lock = threading.Lock()
    monkeypatch.setitem(campaign.strategy.functions, "own", lambda candidates: lock)
    track = "{runs: {synthetic: {}}, pool: {strategy: own}}"
    config = write("s.yaml", f"sweep: {{seeds: [1, 2]}}\ntracks: [{track}]")
    assert "a plugin's function cannot be sent" in cli("run", config, code=1).err


def test_the_scheduler_needs_its_extra(cli, tiny, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    outcome = cli("run", tiny / "campaign.yaml", "--scheduler", "127.0.0.1:1", code=1)
    assert '".[dask]"' in outcome.err
