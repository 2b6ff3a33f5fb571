import os
import shutil
import sys

import httpx
import pytest
from helpers import graded, near, ranked, table
from people import make_campaign, named, records_of, serving

PAIR = {"assessors": named("first", "second"), "panel": {"overlap": 1}}
MARKUP = "<img src=x onerror=alert(1)><script>document.title='ran'</script>"
_QUIET = "gpu quic background-networking component-update sync"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    config = make_campaign(tmp_path_factory.mktemp("site"), judging=PAIR)
    with serving(config) as (_, links), httpx.Client(trust_env=False) as client:
        yield config, links, client


@pytest.fixture
def open_page():
    """Each page is in a profile of its own, and must raise no error."""
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    flags, errors = ["--no-first-run", *(f"--disable-{name}" for name in _QUIET.split())], []
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=flags)

        def at(link):
            page = chromium.new_page()
            page.set_default_timeout(20_000)
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(link)
            return page

        yield at
        chromium.close()
    assert not errors


def press(page, doc, key):
    page.locator("#docid", has_text=doc).wait_for()
    page.keyboard.press(key)


def saved(page, text):
    page.locator("#saved", has_text=text).wait_for()


def test_two_assessors_judge_a_topic_and_the_organiser_adjudicates(open_page, cli, tmp_path):
    config = make_campaign(tmp_path, topics=1, docs=4, runs=2, judging=PAIR)
    for run, order in enumerate(["d00 d01 d02 d03", "d03 d02 d01 d00"]):
        (tmp_path / "runs" / f"system{run}").write_text(ranked(order, tag=f"system{run}"))
    with (tmp_path / "docs.tsv").open("a") as file:
        file.truncate(file.tell() - 1)
        file.write(MARKUP)
    with serving(config) as (_, links):
        first = open_page(links["first"])
        press(first, "d00", "0")
        press(first, "d01", "u")
        press(first, "d00", "2")
        press(first, "d01", "s")
        press(first, "d02", "0")
        first.locator("#docid", has_text="d03").wait_for()
        assert MARKUP in first.inner_text("#text")
        assert first.locator("mark").all_inner_texts() == ["tide", "rises"]
        press(first, "d03", "n")
        first.keyboard.type("no 1 sure\n?")
        press(first, "d01", "0")
        first.locator("#finished").wait_for()
        first.keyboard.press("h")
        first.locator("#answers button", has_text="d02").press("Enter")
        press(first, "d02", "1")
        saved(first, "d02: Partly")

        second = open_page(links["second"])
        for _ in range(4):
            second.locator("#work").wait_for()
            doc = second.inner_text("#docid")
            second.click(f"[data-grade='{2 * (doc == 'd00')}']")
            saved(second, doc)

        organiser = open_page(links["organiser"])
        assert "first: 1, second: 0" in organiser.inner_text("main")
        organiser.click("#adjudicate")
        press(organiser, "d02", "2")
        saved(organiser, "d02")
    cli("run", config, "--out", "out")
    assert (tmp_path / "out/main/qrels.txt").read_text() == graded("d00=2 d01=0 d02=2 d03=0")
    scores = [float(row["value"]) for row in table(tmp_path / "out/main/scores.csv")]
    assert scores == [near((1 + 2 / 3) / 2), near((1 / 2 + 2 / 4) / 2)]
    assert [record.note for record in records_of(config) if record.note] == ["no 1 sure"]
    written = b"".join(p.read_bytes() for p in (tmp_path / "out").rglob("*") if p.is_file())
    written += (tmp_path / "judgments.db").read_bytes()
    assert not any(link.split("/")[-2].encode() in written for link in links.values())


def test_an_answer_outlives_a_lost_reply_and_idle_time_is_not_billed(open_page, tmp_path):
    config = make_campaign(tmp_path, judging={"idle_seconds": 0.2})
    with serving(config) as (_, links):
        page = open_page(links["assessor"])
        page.on("dialog", lambda dialog: dialog.accept())
        page.route("**/answer", lambda route: (route.fetch(), route.abort()))
        page.locator("#work").wait_for()
        page.wait_for_timeout(700)
        press(page, "d00", "1")
        page.locator("#trouble", has_text="Not saved yet").wait_for()
        press(page, "d01", "2")  # it was loaded already
        page.unroute("**/answer")
        page.reload()
        saved(page, "d01")
    records = records_of(config)
    assert [(record.docid, record.grade) for record in records] == [("d00", 1), ("d01", 2)]
    assert 0.2 <= records[0].seconds < 0.5


def test_a_link_acts_for_its_holder_alone(site):
    config, links, client = site
    assert links["first"].startswith("http://127.0.0.1:")
    assert "Disagreements" not in client.get(links["first"]).text
    wrong = links["first"][:-3] + "/"
    assert client.get(wrong).status_code == client.post(wrong + "hand", json={}).status_code == 404
    said = {"topic": "1", "docid": "d00", "grade": 2, "token": "t", "assessor": "second"}
    for _ in range(2):
        client.post(links["first"] + "answer", json=said).raise_for_status()
    assert [record[:4] for record in records_of(config)] == [("1", "d00", "first", 2)]
    assert client.post(links["second"] + "revisit", json=said).status_code == 404
    shown = client.post(links["second"] + "hand", json={}).text
    assert not any(word in shown for word in ("system", "rank", "first", "grade"))
    for fault in ({"grade": 9}, {"docid": "other"}, {"seconds": -1}, {"grade": "1"}):
        assert client.post(links["first"] + "answer", json=said | fault).status_code == 422
    if os.name == "posix":
        assert (config.parent / "judgments.db.links").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Host": "other.example"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_requests_from_elsewhere_are_refused(site, headers, code):
    _, links, client = site
    response = client.post(links["first"] + "hand", json={}, headers=headers)
    assert response.status_code == code
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_links_last_until_renewed_and_stay_out_of_the_log(site):
    config, links, client = site
    with serving(config, "--renew", "first") as (process, again):
        client.get(again["second"]).raise_for_status()
        process.terminate()
        assert process.stdout.read() == ""
    kept = {name: link.split("/")[-2] == again[name].split("/")[-2] for name, link in links.items()}
    assert kept == {"organiser": True, "first": False, "second": True}


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    assert 'pip install ".[web]"' in cli("serve", "c.yaml", code=1).err
