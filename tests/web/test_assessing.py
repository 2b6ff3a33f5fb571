"""The assessor's page, in real browsers."""

import json
import time
from contextlib import ExitStack, closing

import pytest
from browsers import press, saved, showing
from helpers import ranked
from people import assignments_of, make_campaign, named, records_of, serving

OVERLAP = {"assessors": named("first", "second"), "panel": {"overlap": 1}}
LONG = " ".join(["The tide rises twice a day, and the harbour fills."] * 150)


class Site:
    """A served campaign of one topic, whose documents come in the order d00, d01 and so on."""

    def __init__(self, folder, servers, docs=6, texts=None, topic=None, **settings):
        self.config = make_campaign(folder, topics=1, docs=docs, runs=1, **settings)
        names = [f"d{number:02}" for number in range(docs)]
        (folder / "runs/system0").write_text(ranked(" ".join(names), tag="system0"))
        if texts:
            lines = (json.dumps({"id": d, "text": texts.get(d, "Text.")}) + "\n" for d in names)
            (folder / "docs.tsv").write_text("".join(lines))
        if topic:
            (folder / "topics.txt").write_text(f"<top>\n<num> 1\n{topic}\n</top>\n", "utf-8")
        _, self.links = servers.enter_context(serving(self.config))
        self.link = self.links.get("assessor") or self.links["first"]

    def standing(self, name="assessor"):
        """Each document's grade and note."""
        with closing(assignments_of(self.config)) as assignments:
            records = [answer.record for answer in assignments.history(name, 100)]
        return {record.docid: f"{record.grade} {record.note}".strip() for record in records}

    def seconds(self, doc):
        return sum(each.seconds or 0 for each in records_of(self.config) if each.docid == doc)


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as servers:
        yield lambda **settings: Site(tmp_path, servers, **settings)


def note(page, doc, text):
    press(page, doc, "n")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(text + "\n")


def revise(page, doc):
    page.keyboard.press("h")
    page.locator("#answers button", has_text=f"· {doc}").click()
    showing(page, doc)


def cut_off(page):
    """For good. Playwright's offline mode lets a request through while the page closes."""
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError('offline')); }")


def key_down(page, *keys):
    """All in one moment, and as any layout would send them."""
    send = "(all) => all.forEach((each) => dispatchEvent(new KeyboardEvent('keydown', each)))"
    page.evaluate(send, list(keys))


def set_hidden(page, hidden):
    """A headless browser never hides a page of its own accord."""
    page.evaluate(
        """(value) => {
            Object.defineProperty(document, "hidden", { value, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


# Input counts only for a document that was seen


def test_a_doubled_key_or_click_is_one_action(serve, open_page):
    site = serve()
    page = open_page(site.link)
    showing(page, "d00")
    page.keyboard.type("11", delay=100)
    showing(page, "d01")
    key_down(page, {"key": "2"}, {"key": "3"})
    showing(page, "d02")
    page.dblclick("[data-grade='0']", delay=250)  # slower than the wait for sight
    showing(page, "d03")
    page.dblclick("#undo")
    showing(page, "d02")
    page.dblclick("#skip")
    showing(page, "d03")
    page.keyboard.type("ss")
    showing(page, "d04")
    saved(page, "Skipped d03")
    assert site.standing() == {"d00": "1", "d01": "2"}


def test_a_held_key_or_button_is_one_action(serve, open_page):
    site = serve()
    page = open_page(site.link)
    showing(page, "d00")
    page.keyboard.down("1")
    showing(page, "d01")
    page.keyboard.down("1")  # a repeat
    page.keyboard.up("1")
    page.hover("[data-grade='3']")
    page.mouse.down()
    page.keyboard.press("2")
    showing(page, "d02")
    page.mouse.up()  # pressed while d01 was in view
    saved(page, "Saved d01")
    assert site.standing() == {"d00": "1", "d01": "2"}


def test_a_hidden_or_covered_document_is_not_graded(serve, open_page):
    site = serve()
    page = open_page(site.link)
    showing(page, "d00")
    set_hidden(page, True)
    page.wait_for_timeout(1000)
    page.keyboard.press("1")
    set_hidden(page, False)
    page.keyboard.press("1")
    press(page, "d00", "h")
    page.wait_for_timeout(400)
    page.keyboard.type("1h1")  # behind History, and just after it
    press(page, "d00", "2")
    saved(page, "Saved d00")
    assert site.standing() == {"d00": "2"}


def test_keys_work_on_other_layouts(serve, open_page):
    site = serve()
    page = open_page(site.link)
    presses = [
        ("d00", {"key": "é", "code": "Digit2"}),  # AZERTY
        ("d01", {"key": "1", "code": "Digit1", "shiftKey": True}),
        ("d02", {"key": "3", "code": "Numpad3"}),
        ("d03", {"key": "ы", "code": "KeyS"}),  # Russian
        ("d04", {"key": "г", "code": "KeyU"}),  # noqa: RUF001
        ("d03", {"key": "?", "code": "Digit7", "shiftKey": True}),
        ("d04", {"key": "ArrowDown", "code": "Numpad2"}),  # these three are no key of the page
        ("d04", {"key": "!", "code": "Digit1", "shiftKey": True}),
        ("d04", {"key": "r", "code": "KeyS"}),  # Colemak
        ("d04", {"key": "٠", "code": "Digit0"}),  # Arabic  # noqa: RUF001
    ]
    for doc, key in presses:
        showing(page, doc)
        key_down(page, key)
    saved(page, "Saved d04")
    assert site.standing() == {"d00": "2", "d01": "1", "d02": "3", "d03": "None", "d04": "0"}


# Undo


@pytest.mark.parametrize("between", ["nothing", "offline", "reload"])
def test_undo_reverses_each_action_in_turn(serve, open_page, between):
    site = serve()
    page = open_page(site.link)
    note(page, "d00", "at first")
    press(page, "d00", "1")
    note(page, "d01", "hard")
    press(page, "d01", "s")
    press(page, "d02", "2")
    revise(page, "d00")
    note(page, "d00", "later")
    press(page, "d00", "3")
    saved(page, "Saved d00")
    page.context.set_offline(between == "offline")
    if between == "reload":
        page.reload()
    press(page, "d03", "u")
    showing(page, "d00")
    assert "You said: Partly relevant" in page.inner_text("#context")
    assert page.input_value("#note") == "later"
    press(page, "d00", "u")
    press(page, "d02", "u")
    showing(page, "d01")
    assert page.input_value("#note") == "hard"
    press(page, "d01", "0")
    page.context.set_offline(False)
    saved(page, "Saved d01")
    assert site.standing() == {"d00": "1 at first", "d01": "0 hard"}
    assert page.is_hidden("#notice")


def test_a_new_browser_undoes_the_latest_answers(serve, open_page):
    site = serve(docs=2)
    page = open_page(site.link)
    note(page, "d00", "unsure")
    press(page, "d00", "1")
    press(page, "d01", "2")
    page.locator("#end-done").wait_for()
    page = open_page(site.link)
    page.click("#undo")
    press(page, "d01", "u")
    showing(page, "d00")
    assert page.input_value("#note") == "unsure"
    assert page.is_disabled("#undo")
    assert site.standing() == {}


def test_undo_brings_back_a_pair_that_another_assessor_holds(serve, open_page):
    site = serve(judging=OVERLAP)
    first = open_page(site.link)
    press(first, "d00", "1")
    saved(first, "Saved d00")
    showing(open_page(site.links["second"]), "d00")
    first.reload()
    press(first, "d01", "u")
    press(first, "d00", "3")
    saved(first, "Saved d00")
    assert site.standing("first") == {"d00": "3"}


def test_waiting_actions_keep_their_order_when_the_clock_goes_back(serve, open_page):
    site = serve()
    page = open_page(site.link)
    showing(page, "d00")
    page.evaluate("() => { let now = 2e12; Date.now = () => (now -= 1e6); }")
    cut_off(page)
    for doc, key in [("d00", "1"), ("d01", "u"), ("d00", "2"), ("d01", "u"), ("d00", "3")]:
        press(page, doc, key)
    page.close()
    saved(open_page(site.link, beside=page), "Saved d00: Highly")
    assert site.standing() == {"d00": "3"}


# Two tabs, and two browsers


def test_an_old_offline_answer_does_not_replace_a_newer(serve, open_page):
    site = serve()
    old = open_page(site.link)
    showing(old, "d00")
    cut_off(old)
    press(old, "d00", "0")
    old.close()
    new = open_page(site.link)
    press(new, "d00", "3")
    saved(new, "Saved d00")
    reopened = open_page(site.link, beside=old)
    warning = reopened.locator("#warnings p").inner_text()
    assert "“Not relevant” for d00 does not count" in warning
    assert "“Highly relevant” stands" in warning
    assert site.standing() == {"d00": "3"}
    assert sorted(record.grade for record in records_of(site.config)) == [0, 3]


def test_a_second_tab_moves_on_and_cannot_undo_a_newer_answer(serve, open_page):
    site = serve()
    one = open_page(site.link)
    two = open_page(site.link, beside=one)
    showing(two, "d00")
    press(one, "d00", "1")
    showing(two, "d01")
    revise(two, "d00")
    note(two, "d00", "newer")
    press(two, "d00", "2")
    saved(two, "Saved d00")
    press(one, "d01", "u")
    assert "Nothing was undone" in one.locator("#warnings p").inner_text()
    assert "You said: Relevant" in one.inner_text("#context")
    assert one.input_value("#note") == "newer"
    assert site.standing() == {"d00": "2 newer"}


def test_a_tab_does_not_move_on_in_the_middle_of_a_note(serve, open_page):
    site = serve()
    one = open_page(site.link)
    two = open_page(site.link, beside=one)
    press(two, "d00", "n")
    press(one, "d00", "1")
    saved(one, "Saved d00")
    two.keyboard.type("see 2 or 3\n", delay=100)
    press(two, "d00", "0")
    assert "does not count" in two.locator("#warnings p").inner_text()
    assert site.standing() == {"d00": "1"}
    assert records_of(site.config)[-1].note == "see 2 or 3"


def test_an_answer_filed_under_a_whole_secret_is_sent(serve, open_page):
    site = serve()
    page = open_page(site.link)
    body = {"topic": "1", "docid": "d03", "grade": 2, "token": "t"}
    item = json.dumps({"action": "answer", "body": body, "at": 1.7e12})
    key = f"outbox {site.link.split('/')[-2]} t"
    page.evaluate("([key, item]) => localStorage.setItem(key, item)", [key, item])
    page.reload()
    saved(page, "Saved d03")
    assert site.standing() == {"d03": "2"}
    assert page.evaluate("(key) => localStorage.getItem(key)", key) is None


# Notes and reading time


def test_notes_and_time_stay_with_their_pair(serve, open_page):
    site = serve()
    page = open_page(site.link)
    press(page, "d00", "1")
    note(page, "d01", "long")
    page.wait_for_timeout(3000)
    revise(page, "d00")
    assert page.input_value("#note") == ""
    press(page, "d00", "2")
    saved(page, "Saved d00: Relevant")
    page.reload()
    showing(page, "d01")
    assert page.input_value("#note") == "long"
    press(page, "d01", "s")
    saved(page, "Skipped d01")
    read = site.seconds("d01")
    press(page, "d02", "u")
    press(page, "d01", "3")
    saved(page, "Saved d01")
    assert site.standing() == {"d00": "2", "d01": "3 long"}
    assert site.seconds("d00") < 3 < read < site.seconds("d01") < read + 3


def test_two_tabs_count_time_once_and_a_hidden_one_not_at_all(serve, open_page):
    site, start = serve(), time.monotonic()
    one = open_page(site.link)
    two = open_page(site.link, beside=one)
    showing(two, "d00")
    two.wait_for_timeout(3000)
    press(two, "d00", "1")
    visible = time.monotonic() - start
    set_hidden(two, True)
    two.wait_for_timeout(2000)
    set_hidden(two, False)
    press(two, "d01", "1")
    saved(two, "Saved d01")
    assert 3 <= site.seconds("d00") <= visible
    assert site.seconds("d01") < 2


def test_judging_works_without_storage(serve, open_page):
    site = serve()
    page = open_page(site.link)
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    page.reload()
    note(page, "d00", "kept")
    press(page, "d00", "s")
    press(page, "d01", "u")
    press(page, "d00", "2")
    saved(page, "Saved d00")
    assert site.standing() == {"d00": "2 kept"}


# What the page says


def test_guidelines_come_first_and_stay_a_key_away(serve, open_page, write):
    text = "# Rules\n\nJudge **the text**, <i>not</i> its source.\n\n| a |\n|--:|\n| 1 |"
    site = serve(judging={"guidelines": write("guidelines.md", text).name})
    page = open_page(site.link)
    assert page.inner_text("#guidance strong") == "the text"
    assert "<i>not</i>" in page.inner_text("#guidance")
    page.wait_for_timeout(2000)
    page.keyboard.press("1")
    page.keyboard.press("Escape")
    press(page, "d00", "2")
    saved(page, "Saved d00")
    assert site.standing() == {"d00": "2"}
    assert site.seconds("d00") < 2
    page.reload()
    showing(page, "d01")
    assert page.is_hidden("#guidelines")
    page.keyboard.press("g")
    assert page.is_visible("#guidelines")


def test_without_guidelines_a_line_names_the_keys_and_history_shows_text(serve, open_page):
    page = open_page(serve(texts={"d00": "<p>Spring <b>tides</b></p><p>come twice.</p>"}).link)
    showing(page, "d00")
    assert page.is_visible("#hint")
    press(page, "d00", "1")
    press(page, "d01", "1")
    page.keyboard.press("h")
    page.locator("#answers button").first.wait_for()
    assert page.is_hidden("#hint")
    page.keyboard.type("fspring")
    assert page.locator("#answers .line:visible").all_inner_texts() == ["Spring tides come twice."]


@pytest.mark.parametrize(
    ("settings", "ending"),
    [
        ({"docs": 1}, "You are done"),
        ({"docs": 1, "judging": OVERLAP}, "You are done"),
        ({"pool": {"budget": {"judgments": 1}}}, "The budget is used up"),
    ],
)
def test_the_end_says_why(serve, open_page, settings, ending):
    page = open_page(serve(**settings).link)
    press(page, "d00", "1")
    assert page.locator("#finished h1:visible").inner_text() == ending


def test_work_that_others_bring_appears_after_a_wait(serve, open_page):
    site = serve(docs=1, judging=OVERLAP)
    first = open_page(site.link)
    showing(first, "d00")
    second = open_page(site.links["second"])
    assert second.locator("#finished h1:visible").inner_text() == "More may come"
    press(first, "d00", "1")
    saved(first, "Saved d00")
    set_hidden(second, False)  # coming back to the tab asks at once
    press(second, "d00", "1")
    assert second.locator("#finished h1:visible").inner_text() == "You are done"


def test_documents_are_readable_in_any_script(serve, open_page):
    source = "<html><script>document.title='ran'</script><p>气候变化的影响</p>\n\n\n<p>Two</html>"
    texts = {"d00": source, "d01": "BBC يزداد تلوث الهواء في المدن\n\n\n\n\nIn English."}
    page = open_page(serve(texts=texts, topic="<title> 气候的影响 التلوث في المدن").link)
    showing(page, "d00")
    assert page.locator("#text p").all_inner_texts() == ["气候变化的影响", "Two"]
    assert page.locator("mark").all_inner_texts() == ["气候", "影响"]
    page.keyboard.press("o")
    assert page.text_content("#text") == source
    assert page.title() != "ran"
    press(page, "d00", "1")
    showing(page, "d01")
    assert page.locator("mark").all_inner_texts() == ["تلوث", "المدن"]
    assert [p.get_attribute("dir") for p in page.locator("#text p").all()] == ["rtl", "ltr"]


def test_on_a_phone_the_document_has_most_of_the_screen(serve, open_page):
    site = serve(texts={"d00": LONG, "d01": LONG}, topic=f"<title> {LONG[:400]}\n<narr> {LONG}")
    for doc, width, height in [("d00", 390, 664), ("d01", 375, 553)]:
        screen = {"width": width, "height": height}
        page = open_page(site.link, viewport=screen, is_mobile=True, has_touch=True)
        showing(page, doc)
        assert page.locator("#document").bounding_box()["height"] > 0.6 * height
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.is_hidden("#narrative")
        page.tap("#open-topic")
        assert page.is_visible("#narrative")
        page.tap("[data-grade='2']")
        saved(page, f"Saved {doc}")


def test_the_main_flows_in_firefox(serve, firefox, write):
    site = serve(judging={"guidelines": write("guidelines.txt", "Judge the text.").name})

    def find(path):
        return firefox.find_element("xpath", path)

    def type_at(doc, keys):
        find(f"//*[@id='page'][.//*[@id='docid']='{doc}']//*[@id='skip'][@aria-disabled='false']")
        firefox.actions.sequence("key", "keyboard").send_keys(keys).perform()

    firefox.navigate(site.link)
    assert "Judge the text." in find("//*[@id='guidance']").text
    find("//*[@id='close-guidelines']").click()
    type_at("d00", "11")
    assert find("//mark").text == "tide"
    type_at("d01", "nunsure\ue006s")  # Enter ends the note
    type_at("d02", "u")
    find("//*[@id='saved'][.='Back to d01']")
    firefox.refresh()
    type_at("d01", "2")
    type_at("d02", "h")
    find("//*[@id='answers']/button[contains(., 'd00')]").click()
    type_at("d00", "3")
    type_at("d02", "0")
    type_at("d03", "u")
    find("//*[@id='saved'][.='Undone d02']")
    assert site.standing() == {"d00": "3", "d01": "2 unsure"}


def test_a_note_that_is_added_to_a_kept_grade_is_saved(open_page, serve):
    site = serve()
    page = open_page(site.link)
    press(page, "d00", "2")
    saved(page, "d00")
    showing(page, "d01")
    revise(page, "d00")
    note(page, "d00", "see the table")
    with page.expect_response("**/answer"):
        press(page, "d00", "s")
    assert site.standing() == {"d00": "2 see the table"}


def test_an_adjudicator_is_told_of_a_later_ruling(open_page, serve):
    panel = {"overlap": 1, "adjudicator": "third"}
    site = serve(judging={"assessors": named("first", "second", "third"), "panel": panel})
    with closing(assignments_of(site.config)) as assignments:
        for name, grade in (("first", 0), ("second", 1), ("third", 3), ("organiser", 0)):
            assignments.answer(name, (0, "d00"), grade, 1)
    page = open_page(site.links["third"])
    page.locator("#finished").wait_for()
    revise(page, "d00")
    assert "A later ruling stands: Not relevant" in page.inner_text("#context")
