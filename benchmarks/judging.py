"""Judging by people: many at once, a large ledger, kills and a full disk. All data is invented.

python benchmarks/judging.py [crowd] [scale] [kills] [migration] [--small-disk DIR]
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from statistics import mean, median

import httpx

ROOT = Path(__file__).parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from kills import (  # noqa: E402
    is_sound,
    kill_migration,
    kill_server,
    kill_terminal,
    lost_and_doubled,
)
from old_ledgers import many_records, schema_on_disk, write_schema_1  # noqa: E402
from people import COMMAND, make_campaign, named, records_of, serving  # noqa: E402

from campaign.core.records import Record, timestamp  # noqa: E402
from campaign.formats.ledger import Ledger, read_ledger  # noqa: E402


def client_of(link):
    return httpx.Client(base_url=link, trust_env=False, timeout=120)


def judge(client, count):
    """Each answer that was acknowledged, and its seconds until the next document was there."""
    state, done = client.post("hand", json={}).json(), []
    for number in range(count):
        card = state["hand"][0]
        said = {"topic": card["topic"], "docid": card["docid"], "grade": number % 3}
        start = time.perf_counter()
        reply = client.post("answer", json={**said, "token": uuid.uuid4().hex, "seconds": 1})
        state = reply.raise_for_status().json()
        done.append((tuple(said.values()), time.perf_counter() - start))
    return done


def crowd(folder, people=50, each=100):
    names = [f"assessor{number}" for number in range(people)]
    panel = {"assessors": named(*names), "panel": {"overlap": 0.2}}
    config = make_campaign(folder, topics=50, docs=200, pool={"depth": 200}, judging=panel)
    with serving(config) as (_, links), ExitStack() as stack, ThreadPoolExecutor(people) as pool:
        clients = [stack.enter_context(client_of(links[name])) for name in names]
        start = time.perf_counter()
        done = list(pool.map(lambda client: judge(client, each), clients))
        seconds = time.perf_counter() - start
    sent = Counter(
        (topic, doc, name, grade)
        for name, answers in zip(names, done, strict=True)
        for (topic, doc, grade), _ in answers
    )
    kept = Counter(record[:4] for record in records_of(config))
    print(
        f"{people} at once: {sent.total():,} acknowledged, {(sent - kept).total()} lost, "
        f"{(kept - sent).total()} doubled; {sent.total() / seconds:.0f} a second, median wait "
        f"{1000 * median(wait for answers in done for _, wait in answers):.0f} ms"
    )


def filled(folder, records, spare=3):
    """A pool that is judged but for `spare` topics, each record on a pair of its own."""
    topics = records // 1000
    config = make_campaign(folder, topics + spare, docs=1000, runs=1, pool={"depth": 1000})
    now = timestamp()
    with closing(Ledger(folder / "judgments.db")) as ledger, ledger.turn():
        ledger.add(
            Record(str(t + 1), f"d{d:02}", "assessor", d % 3, 30, now, token=uuid.uuid4().hex)
            for t in range(topics)
            for d in range(1000)
        )
    return config


def scale(folder, rounds=5, each=100):
    """The two servers take turns, so that both meet the same load on the machine."""
    with ExitStack() as stack:
        clients, waits = {}, {}
        for size in (1000, 1_000_000):
            config = filled(folder / str(size), size)
            start = time.perf_counter()
            process, links = stack.enter_context(serving(config))
            clients[size], waits[size] = stack.enter_context(client_of(links["assessor"])), []
            started = time.perf_counter()
            clients[size].get(links["organiser"]).raise_for_status()
            status = Path(f"/proc/{process.pid}/status").read_text()
            print(
                f"{size:,} records: start {started - start:.1f} s, organiser's page "
                f"{time.perf_counter() - started:.2f} s, "
                f"{int(status.split('VmHWM:')[1].split()[0]) // 1024} MiB"
            )
        for _ in range(rounds):
            for size, client in clients.items():
                waits[size] += [wait for _, wait in judge(client, each)]
    for average in (median, mean):
        small, large = (1000 * average(times) for times in waits.values())
        print(
            f"{average.__name__} a judgment: {small:.2f} and {large:.2f} ms, {large / small:.2f}×"
        )


def kills(folder, each=50):
    config = make_campaign(folder, topics=100, docs=200, runs=1, pool={"depth": 200})
    draw, acknowledged, unanswered, torn = random.Random(1), [], [], 0
    for _ in range(each):
        for kill, more in ((kill_terminal, ()), (kill_server, (unanswered,))):
            acknowledged += kill(config, draw.uniform(0, 0.15), *more)
            torn += (folder / "judgments.db-journal").exists()
            assert lost_and_doubled(config, acknowledged) == (0, 0)
    lost, doubled = lost_and_doubled(config, acknowledged)
    print(
        f"{2 * each} kills, {torn} leaving a journal: {len(acknowledged):,} acknowledged, {lost} "
        f"lost, {doubled} doubled; sound: {is_sound(folder / 'judgments.db')}"
    )


def migrate(ledger):
    """Its seconds."""
    start = time.perf_counter()
    Ledger(ledger).close()
    return time.perf_counter() - start


def migration(folder, count=50, size=50_000):
    config = make_campaign(folder, topics=size // 1000, docs=1000, runs=1)
    ledger, old, large = (folder / name for name in ("judgments.db", "old.db", "large.db"))
    write_schema_1(old, records := many_records(size))
    seconds = migrate(shutil.copy(old, ledger))
    draw, schemas, whole = random.Random(1), Counter(), 0
    for _ in range(count):
        shutil.copy(old, ledger)
        kill_migration(config, draw.uniform(0, 1.3 * seconds))  # some come after the commit
        read_at_once = records_of(config)
        schemas[schema_on_disk(ledger)] += 1
        migrate(ledger)
        whole += read_at_once == records_of(config) == records and is_sound(ledger)
    print(
        f"{count} kills in the migration of {size:,} records: {schemas[1]} left schema 1 and "
        f"{schemas[2]} schema 2; {whole} sound and whole"
    )
    write_schema_1(large, many_records(1_000_000))
    before, seconds = large.stat().st_size >> 20, migrate(large)
    print(f"1,000,000 records: {seconds:.1f} s, from {before} to {large.stat().st_size >> 20} MiB")


def full_disk_in_migration(folder, disk):
    with tempfile.TemporaryDirectory(dir=disk) as place:
        ledger, ballast = Path(place, "judgments.db"), Path(place, "ballast")
        config = make_campaign(folder, judging={"ledger": str(ledger)})
        command = [*COMMAND, "judge", config, "--assessor", "second"]
        write_schema_1(ledger, records := many_records(100))
        refused = whole = 0
        # The disk starts full, and has one more page free at each try.
        for taken in range(shutil.disk_usage(place).free, -1, -4096):
            ballast.write_bytes(bytes(taken))
            done = subprocess.run(command, input="", capture_output=True, text=True, cwd=ROOT)
            if done.returncode == 0:
                break
            refused += 1
            kept = read_ledger(ledger)[0] == records and is_sound(ledger)
            whole += kept and "If the disk is full" in done.stderr
        print(
            f"migration: refused {refused} times, {whole} with a remedy and the ledger whole; then "
            f"schema {schema_on_disk(ledger)}, whole: {read_ledger(ledger)[0] == records}"
        )


def full_disk(folder, disk):
    """`disk` is a file system of under 200 KiB, which this fills."""
    with tempfile.TemporaryDirectory(dir=disk) as place:
        ledger, ballast = Path(place, "judgments.db"), Path(place, "ballast")
        ballast.write_bytes(bytes(32_768))
        config = make_campaign(folder, topics=50, docs=100, judging={"ledger": str(ledger)})
        command = [*COMMAND, "judge", config, "--assessor", "first"]
        done = subprocess.run(command, input="1\n" * 5000, capture_output=True, text=True, cwd=ROOT)
        saved = done.stdout.count("\nsaved ")
        print(f"terminal: {saved} acknowledged, {len(read_ledger(ledger)[0])} kept. {done.stderr}")
        ballast.unlink()
        with serving(config) as (_, links), client_of(links["assessor"]) as client:
            with suppress(OSError):
                ballast.write_bytes(bytes(200 << 10))
            said = {"topic": "50", "docid": "d00", "grade": 1, "token": "once"}
            for _ in range(2):
                reply = client.post("answer", json=said)
                kept = len(read_ledger(ledger)[0]) - saved
                print(f"server: {reply.status_code}, {kept} kept. {reply.json().get('detail', '')}")
                ballast.unlink(missing_ok=True)
        print(f"sound: {is_sound(ledger)}")


if __name__ == "__main__":
    parts = {"crowd": crowd, "scale": scale, "kills": kills, "migration": migration}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--small-disk", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.small_disk:
            full_disk(Path(scratch, "full"), options.small_disk)
            full_disk_in_migration(Path(scratch, "old"), options.small_disk)
        for name in options.parts or ([] if options.small_disk else parts):
            parts[name](Path(scratch, name))
