"""A sweep on a real scheduler and two workers, all on loopback."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client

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

    def shared_events(dask_worker):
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

    assert list(client.run(shared_events).values()) == [1, 1]

    def kill_one(step, done, total):
        if (step, done) == ("Running cells", 3):
            workers[0].kill()

    campaign.sweep("s.yaml", "killed", scheduler=client.scheduler.address, progress=kill_one)
    assert workers[0].poll() is not None
    for name in ("sweep.csv", "report.md", "manifest.json"):
        assert len({Path(out, name).read_bytes() for out in ("local", "remote", "killed")}) == 1


def test_the_scheduler_needs_a_sweep_and_its_extra(cli, tiny, write, monkeypatch):
    assert (
        "no `sweep`" in cli("run", tiny / "campaign.yaml", "--scheduler", "127.0.0.1:1", code=2).err
    )
    monkeypatch.setitem(sys.modules, "distributed", None)
    config = write("s.yaml", "sweep: {seeds: [1]}\ntracks: [{runs: {synthetic: {}}}]")
    assert '".[dask]"' in cli("run", config, "--scheduler", "127.0.0.1:1", code=1).err
