import os
import sys

import httpx
import pytest
from browsers import free_port, https_proxy, press, program, saved, showing
from helpers import graded, near, ranked, table
from people import make_campaign, named, records_of, serving

from campaign.core.problems import InputError
from campaign.formats.links import tag_of
from campaign.ledger.links import DeadLinkError, Links
from campaign.web.listening import site_url

PAIR = {"assessors": named("first", "second"), "panel": {"overlap": 1}}
MARKUP = "<img src=x onerror=alert(1)><script>document.title='ran'</script>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    config = make_campaign(tmp_path_factory.mktemp("site"), judging=PAIR)
    with serving(config) as (_, links), httpx.Client(trust_env=False) as client:
        yield config, links, client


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
            showing(second, doc)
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


def secret_of(link):
    return link.split("/")[-2]


def test_links_last_until_renewed_and_stay_out_of_the_log(tmp_path):
    config = make_campaign(tmp_path, judging=PAIR)
    with serving(config) as (_, links), serving(config, "--renew", "first") as (process, again):
        assert httpx.get(again["second"], trust_env=False).status_code == 200
        assert httpx.get(links["first"], trust_env=False).status_code == 404
        process.terminate()
        assert process.stdout.read() == ""
    kept = {name: secret_of(link) == secret_of(again[name]) for name, link in links.items()}
    assert kept == {"organiser": True, "first": False, "second": True}


def test_a_revoked_link_stays_so_until_it_is_renewed(tmp_path):
    ledger = tmp_path / "judgments.db"
    links = Links(ledger, ["first", "second"], "https://host")
    old = secret_of(links.url("first"))
    links.revoke("first")
    restarted = Links(ledger, ["first"], "https://host")
    assert restarted.url("first") is None
    for dead in (old, tag_of(old), secret_of(links.url("second")), "", "é"):
        with pytest.raises(DeadLinkError):
            restarted.holder(dead)
    restarted.renew("first")
    new = secret_of(links.url("first"))
    assert (links.holder(new), tag_of(new)) == ("first", tag_of(old))
    with pytest.raises(InputError, match="has no link"):
        links.renew("third")


def test_waiting_answers_go_to_the_renewed_link_and_no_other(open_page, cli, tmp_path):
    config, port = make_campaign(tmp_path / "one", judging=PAIR), free_port()
    other = make_campaign(tmp_path / "other", judging=PAIR)
    with serving(config, "--port", str(port)) as (_, links):
        page = open_page(links["first"])
        showing(page, "d00")
        assert "cannot listen" in cli("serve", config, "--port", port, code=1).err
        name, renewed = cli("serve", config, "--port", port, "--renew", "First").out.split()
        assert name == "first"
        press(page, "d00", "2")
        page.locator("#trouble", has_text="This link no longer works").wait_for()
        assert page.is_disabled("[data-grade='1']")
        assert page.reload().status == 404
        assert page.inner_text("h1") == "This link does not work"
        page.goto(links["second"])
        page.locator("#work").wait_for()
    with serving(other, "--port", str(port)) as (_, others):
        page.goto(others["first"])
        page.locator("#work").wait_for()
    assert records_of(config) == records_of(other) == []
    with serving(config, "--port", str(port)):
        page.goto(renewed)
        saved(page, "Saved d00")
    assert [record[:4] for record in records_of(config)] == [("1", "d00", "first", 2)]


def test_a_damaged_file_of_links_makes_answers_wait(site):
    config, links, client = site
    file = config.parent / "judgments.db.links"
    sound = file.read_bytes()
    file.write_text("[")
    status = client.post(links["first"] + "hand", json={}).status_code
    file.write_bytes(sound)
    assert status == 503


@pytest.mark.parametrize("path", ["/as/wrong/", "/as/wrong", "/as/", "/as/wrong/judge", "/other"])
def test_a_wrong_address_gets_a_page(site, path):
    _, links, client = site
    response = client.get(httpx.URL(links["first"]).join(path))
    assert response.status_code == 404
    assert "<h1>This link does not work</h1>" in response.text


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("https://Host:443", "https://host"),
        ("http://host:80/", "http://host"),
        ("https://host:80", "https://host:80"),
        ("https://[::1]:443", "https://[::1]"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_the_public_url_is_written_as_a_browser_writes_it(given, origin):
    assert site_url("127.0.0.1", 8000, given) == origin


@pytest.mark.parametrize("given", ["host", "https://host/a", "https://host:x", "https://me@host"])
def test_a_public_url_that_is_no_site_is_refused(given):
    with pytest.raises(InputError, match="not the address of a site"):
        site_url("127.0.0.1", 8000, given)


def test_a_public_url_with_the_usual_port_takes_posts(tmp_path):
    port = free_port()
    options = "--port", str(port), "--public-url", "https://judging.example:443"
    with serving(make_campaign(tmp_path), *options) as (_, links):
        url = f"http://127.0.0.1:{port}/as/{secret_of(links['assessor'])}/hand"
        headers = {"Host": "judging.example", "Origin": "https://judging.example"}
        assert httpx.post(url, json={}, headers=headers, trust_env=False).status_code == 200


@pytest.mark.parametrize("keeps_host", [True, False])
def test_judging_through_an_https_proxy(open_page, tmp_path, keeps_host):
    program("caddy")
    config, inner, outer = make_campaign(tmp_path), free_port(), free_port()
    options = "--port", str(inner), "--public-url", f"https://localhost:{outer}"
    with (
        serving(config, *options) as (_, links),
        https_proxy(tmp_path, outer, f"127.0.0.1:{inner}", keeps_host),
    ):
        link = links["assessor"]
        redirect = httpx.get(link.rstrip("/"), verify=False, trust_env=False)
        assert redirect.headers["Location"] == httpx.URL(link).path
        page = open_page(link.rstrip("/"), ignore_https_errors=True)
        press(page, "d00", "2")
        saved(page, "Saved d00")
        assert page.url == link
    assert [record[:4] for record in records_of(config)] == [("1", "d00", "assessor", 2)]


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    monkeypatch.delitem(sys.modules, "campaign.web.app", raising=False)
    assert 'pip install ".[web]"' in cli("serve", "c.yaml", code=1).err
