"""The organiser's page, in real browsers."""

import json
from contextlib import ExitStack, closing

import httpx
import pytest
from helpers import graded
from people import assignments_of, make_campaign, named, records_of, serving, work
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
OVERLAP = {"assessors": named("first", "second"), "panel": {"overlap": 1}}


class Site:
    """A served campaign, and a second way into its ledger."""

    def __init__(self, folder, stack, **settings):
        self.config = make_campaign(folder, **{"judging": OVERLAP} | settings)
        self.assignments = stack.enter_context(closing(assignments_of(self.config)))
        _, self.links = stack.enter_context(serving(self.config))
        self.link = self.links["organiser"]

    def bring(self, cli, rows):
        """Imports rows of topic, docid, assessor, grade, seconds, time and note."""
        file = self.config.parent / "answers.csv"
        lines = (",".join(map(str, row)) for row in rows)
        file.write_text("\n".join(["topic,docid,assessor,grade,seconds,time,note", *lines]))
        cli("judgments", "import", self.config, file)

    def disagree(self, docs):
        for doc in docs:
            self.assignments.answer("first", (0, doc), 0, 5, MARKUP)
            self.assignments.answer("second", (0, doc), 2, 5)

    def standing(self, name):
        records = [answer.record for answer in self.assignments.history(name, 1000)]
        return {f"{each.topic} {each.docid}": each.grade for each in records}


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as stack:
        yield lambda **settings: Site(tmp_path, stack, **settings)


def next_load(page):
    """The page that is there must finish loading first, or its own event would be taken."""
    page.wait_for_load_state()
    return page.expect_event("load")


def click(page, name):
    page.wait_for_load_state()  # before that, a button has no script
    page.locator("main").get_by_role("button", name=name, exact=True).click()


def confirm(page, question, outcome):
    expect(page.locator("#question")).to_have_text(question)
    with next_load(page):
        page.click("#confirm")
    expect(page.locator("#outcome")).to_contain_text(outcome)


def rule(page, label):
    with next_load(page):
        click(page, label)


def find(page, found, **fields):
    for name, value in fields.items():
        if name in ("document", "note"):
            page.fill(f"[name={name}]", value)
        else:
            page.select_option(f"[name={name}]", value)
    with next_load(page):
        click(page, "Find")
    expect(page.locator("#found")).to_have_text(found)


def test_the_page_says_what_the_terminal_says(serve, open_page, cli):
    site = serve(topics=2, docs=30, judging=OVERLAP | {"cost": {"hourly_rate": 36}})
    work(site.assignments, "first")
    for key in site.assignments.track.dispatcher.keys[:55]:
        site.assignments.answer("second", key, 0, 1)
    page = open_page(site.link)
    printed = " ".join(cli("judgments", "status", site.config).out.split())
    sentences = page.locator("#summary li, #flags li").all_inner_texts()
    assert [each for each in sentences if each not in printed] == []
    assert "second gave grade 0 in all 55 answers" in page.inner_text("#flags")
    status = json.loads(cli("judgments", "status", site.config, "--format", "json").out)
    second = status["assessors"][1]
    cells = page.locator("[aria-label=Work] tr").last.inner_text().split()
    assert cells[1:7] == ["55", "5", "0", "1.0", f"{second['hours']:.2f}", f"{second['pay']:.2f}"]
    assert " ".join(cells[:7]) in printed


def test_the_page_says_done_only_when_it_is(serve, open_page):
    site = serve(topics=1, docs=2)
    site.disagree(["d00", "d01"])
    page = open_page(site.link)
    assert "Adjudicating" in page.inner_text("#finish")
    assert "%" not in page.inner_text("#progress")
    work(site.assignments, "organiser")
    page.reload()
    assert "Done" in page.inner_text("#finish")


def test_the_page_says_that_the_budget_stopped_the_judging(serve, open_page):
    site = serve(topics=4, docs=16, pool={"budget": {"judgments": 17}}, judging={})
    page = open_page(site.link)
    assert "Budget runs out" in page.inner_text("#finish")
    work(site.assignments, "assessor")
    page.reload()
    tiles = " ".join(page.inner_text(".tiles").split())
    assert "17 of 64" in tiles
    assert "Stopped by the budget, with 47 still wanted" in tiles
    assert "100%" not in tiles


def test_answers_are_withdrawn_by_topic_and_time_and_taken_back(serve, open_page, cli):
    site = serve()
    days = [(1, "d00", 1), (1, "d01", 3), (1, "d02", 4), (2, "d00", 4)]
    site.bring(cli, [(t, d, "first", 0, 9, f"2024-01-0{n}T12:00:00Z", "") for t, d, n in days])
    page = open_page(site.link)
    page.get_by_role("link", name="first", exact=True).first.click()
    click(page, "Withdraw")
    expect(page.locator("#question")).to_have_text("Withdraw 4 answers?")
    page.click("#close")
    assert len(records_of(site.config)) == 4

    page.click("summary")
    page.check("[name=topics][value='1']")
    page.fill("[name=since]", "2024-02-01T00:00")
    click(page, "Withdraw")
    expect(page.locator("#detail")).to_contain_text("there are no standing answers")
    page.click("#close")
    page.fill("[name=since]", "2024-01-02T00:00")
    click(page, "Withdraw")
    confirm(page, "Withdraw 2 answers?", "This is withdrawal 1")
    assert set(site.standing("first")) == {"1 d00", "2 d00"}

    page.get_by_role("link", name="Corrections").click()
    click(page, "Take back")
    confirm(page, "Take withdrawal 1 back, for 2 answers?", "is taken back")
    assert len(site.standing("first")) == 4


def test_an_import_under_a_mistyped_name_is_withdrawn(serve, open_page, cli, write):
    site = serve(judging={})
    file = write("sheet.txt", graded("d00=1 d01=0"))
    cli("judgments", "import", site.config, file, "--assessor", "frist")
    page = open_page(site.link + "corrections")
    click(page, "Withdraw")
    confirm(page, "Withdraw import 1, with 2 answers?", "Withdrew 2 answers")
    assert "withdrawn" in page.inner_text("#imports")
    page.get_by_role("link", name="Overview").click()
    expect(page.locator("#spend .figure")).to_have_text("0.00 hours")


def test_sheets_are_recalled(serve, open_page):
    site = serve(judging={"assessors": named("first", "second")})
    site.assignments.hold_for_sheet("first", topics=[0, 1, 2])
    assert site.assignments.hand("second") == []
    page = open_page(site.link + "person?name=first")
    click(page, "Recall sheets")
    confirm(page, "Return the pairs on the sheets of first to the queue?", "Returned 36 pairs")
    assert site.assignments.hand("second")


def test_a_link_is_copied_renewed_and_revoked_while_the_server_runs(serve, open_page):
    site = serve()

    def saves(link, doc):
        said = {"topic": "1", "docid": doc, "grade": 1, "token": doc}
        return httpx.post(link + "answer", json=said, trust_env=False).is_success

    def shown_link():
        expect(page.locator("#link")).to_be_visible()
        link = page.input_value("#link")
        with next_load(page):
            page.click("#close")
        return link

    clipboard = ["clipboard-read", "clipboard-write"]
    page = open_page(site.link + "person?name=first", permissions=clipboard)
    click(page, "Show and copy")
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == shown_link() == site.links["first"]

    click(page, "Renew")
    assert saves(site.links["first"], "d00")
    page.click("#confirm")
    new = shown_link()
    assert (saves(site.links["first"], "d01"), saves(new, "d02")) == (False, True)
    click(page, "Revoke")
    confirm(page, "Revoke the link of first?", "is revoked")
    assert not saves(new, "d03")
    assert set(site.standing("first")) == {"1 d00", "1 d02"}

    page.goto(site.link)
    click(page, "Renew my link")
    page.click("#confirm")
    assert shown_link() == page.url != site.link
    assert page.goto(site.link).status == 404


def test_only_the_organisers_link_opens_the_pages_and_acts(serve):
    site = serve()
    site.disagree(["d00"])
    site.assignments.withdraw_answers("second")
    before = records_of(site.config)
    said = {"confirmed": True, "name": "first", "number": 1, "change": "revoke"}
    said |= {"topic": "1", "docid": "d00", "grade": 1, "token": "a"}
    views = ["person?name=first", "pairs", "pair?of=1&docid=d00", "corrections"]
    actions = [
        "withdraw-answers",
        "withdraw-import",
        "take-back",
        "recall",
        "link",
        "rule",
        "undo-ruling",
    ]
    with httpx.Client(trust_env=False) as client:
        own = site.links["first"]
        assert {client.get(site.link + view).status_code for view in views} == {200}
        assert {client.get(own + view).status_code for view in views} == {404}
        assert {client.post(own + each, json=said).status_code for each in actions} == {404}
        assert records_of(site.config) == before
        assert client.get(own).is_success
        for view in ("pairs?show=other", "pairs?page=x", "pair", "pair?of=9&docid=x"):
            assert "does not work</h1>" in client.get(site.link + view).text


def test_any_of_many_disagreements_and_rulings_is_found_and_changed(serve, open_page, cli):
    site = serve(topics=15, docs=100, runs=1)
    pairs = [(topic, f"d{doc:02}") for topic in range(1, 16) for doc in range(100)]
    notes, time = {(12, "d34"): "A Map Only"}, "2024-01-01T00:00:00Z"
    rows = [(*pair, "first", 0, 5, time, notes.get(pair, "")) for pair in pairs]
    site.bring(cli, rows + [(*pair, "second", 1 + pair[0] % 2, 5, time, "") for pair in pairs])
    page = open_page(site.link + "pairs")
    expect(page.locator("#found")).to_have_text("1,500 pairs")
    page.get_by_role("link", name="Last").first.click()
    expect(page.locator(".pairs > li").last).to_contain_text("Topic 15")
    find(page, "800 pairs", assessor="second", grade="2")
    find(page, "10 pairs", topic="3", document="D4")
    find(page, "1 pair", topic="", document="", assessor="", grade="", note="a map")
    assert "A Map Only" in page.inner_text(".pairs")

    site.bring(cli, [(*pair, "organiser", 1, 5, time, "") for pair in pairs[:250]])
    find(page, "250 pairs", show="settled", note="")
    page.locator(".pairs a").first.click()
    rule(page, "3 · Highly relevant")
    assert site.standing("organiser")["1 d00"] == 3


def test_a_pair_is_ruled_on_changed_and_reopened(serve, open_page, cli, tmp_path):
    site = serve(topics=1, docs=2)
    site.disagree(["d00", "d01"])
    page = open_page(site.link + "pairs")
    page.get_by_role("link", name="d00").click()
    expect(page.locator(".answers li")).to_contain_text([MARKUP, "second: 2 · Relevant"])
    page.fill("#note", "On the topic")
    rule(page, "2 · Relevant")
    assert "On the topic" in page.inner_text(".answers")

    other_tab = open_page(page.url, beside=page)
    rule(page, "Cannot judge")
    click(other_tab, "0 · Not relevant")
    expect(other_tab.locator("#detail")).to_contain_text("changed in another tab")
    site.assignments.answer("organiser", (0, "d01"), 2, 5)
    cli("run", site.config, "--out", "out")
    assert "1 0 d00 -1" in next((tmp_path / "out").rglob("qrels.txt")).read_text()

    rule(page, "Undo my ruling")
    assert site.standing("organiser")["1 d00"] == 2
    rule(page, "Undo my ruling")
    expect(page.locator(".tag.open")).to_be_visible()


def test_every_view_fits_a_phone_and_keeps_text_as_text(serve, open_page, cli):
    name = MARKUP + "w" * 60
    site = serve(judging={"panel": {"overlap": 1}})
    site.disagree(["d00"])
    site.bring(cli, [(1, "d00", name, 1, 5, "2024-01-01T00:00:00Z", MARKUP)])
    page = open_page(site.link, viewport={"width": 360, "height": 640})
    person = page.locator("#assessors a", has_text=MARKUP).first.get_attribute("href")
    for view in ("", person, "pairs", "pair?of=1&docid=d00", "corrections"):
        page.goto(site.link + view)
        assert MARKUP in page.inner_text("main")
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view


def test_a_withdrawal_in_firefox(serve, firefox):
    site = serve()
    site.disagree(["d00"])
    firefox.navigate(site.link + "person?name=first")
    for selector in ("form button", "dialog[open] #confirm"):
        firefox.find_element("css selector", selector).click()
    outcome = firefox.find_element("css selector", "#outcome:not([hidden])")
    assert "Withdrew 1 answer" in outcome.text
    assert site.standing("first") == {}
