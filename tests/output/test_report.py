"""report.html, the groups' sheets and the exports."""

import re
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import ROOT, SMALL, table
from playwright.sync_api import sync_playwright

import campaign
from campaign.render.figures import Axis, Chart, Point, Series
from campaign.render.svg import to_svg

pytestmark = pytest.mark.filterwarnings("ignore::campaign.InputNotice")

HOSTILE = '</title><script>alert(1)</script>&"{0}_%\\input'
EVERY_STUDY = [
    "depth",
    "reduction",
    "leave_out",
    "strategies",
    "assessor_noise",
    "groups",
    "bias",
    "unpooled",
    "significance",
]


@pytest.fixture(scope="module")
def opened():
    """Opens a file in Chromium, and fails on any console message or any other request."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=quiet)
        events = []

        def open_file(path):
            page, address = browser.new_page(), Path(path).resolve().as_uri()
            for kind in ("console", "pageerror", "dialog"):
                page.on(kind, lambda event: events.append(event))
            page.on("request", lambda sent: sent.url == address or events.append(sent))
            page.goto(address)
            assert events == []
            return page

        yield open_file
        browser.close()
    assert events == []


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    out = tmp_path_factory.mktemp("full")
    field = SMALL["synthetic"] | {"pooled": 6}
    campaign.study(synthetic=field, depth=20, studies=EVERY_STUDY).save(
        out, ["svg", "pdf", "latex", "markdown"]
    )
    return out


def test_every_chart_draws_with_tooltips(opened, full):
    page = opened(full / "report.html")
    charts = page.locator("svg").all()
    assert len(charts) == len(list(full.glob("main/charts/*.svg"))) == 15
    for chart in charts:
        assert chart.bounding_box()["height"] > 150
        assert chart.locator("title").count() >= 4
    page.locator("svg[aria-label='τ by depth'] path:has(title)").last.hover(force=True)
    assert re.match(r"\S+ at 20: τ 0\.\d+ \(", page.locator("#tip").inner_text())


def test_the_leaderboard_sorts(opened, full):
    board = opened(full / "report.html").locator("table").first
    assert board.locator("th").last.inner_text() == "judged@10"
    for order in (True, False):
        board.get_by_role("button", name="bpref").click()
        values = board.locator("td:nth-child(5)").all_inner_texts()
        assert values == sorted(values, reverse=order)


def test_users_text_stays_text_in_every_form(opened, tmp_path):
    runs = {name: {"1": {"a": 1, "b": at}} for at, name in enumerate([HOSTILE, "A/b", "a_b"])}
    result = campaign.study(runs, recorded={"1": {"a": 1, "b": 0}}, topics={"1": HOSTILE})
    result.save(tmp_path / "out", ["svg", "latex"])
    assert opened(tmp_path / "out/report.html").locator("td", has_text=HOSTILE).count() >= 2
    assert len(list((tmp_path / "out/main/sheets").iterdir())) == 3
    for chart in tmp_path.glob("out/main/charts/*.svg"):
        assert not ElementTree.parse(chart).findall(".//{*}script")
    latex = (tmp_path / "out/main/tables/leaderboard-1.tex").read_text()
    assert r'\textgreater{}\&"\{0\}\_\%\textbackslash{}input' in latex


def test_a_sheet_holds_its_groups_runs_and_names_no_other(opened, full):
    sheet = full / "main/sheets/group2.html"
    assert set(re.findall(r"group\d+", sheet.read_text())) == {"group2"}
    values = sorted(
        float(row["value"])
        for row in table(full / "main/topic-scores.csv", topic="1", measure="map")
    )
    cells = (
        opened(sheet)
        .locator("table")
        .nth(1)
        .locator("tbody tr")
        .first.locator("td")
        .all_inner_texts()
    )
    assert cells[-3:] == [
        f"{value:.4f}" for value in (values[-1], (values[3] + values[4]) / 2, values[0])
    ]


def test_exports(full):
    assert all(pdf.read_bytes().startswith(b"%PDF") for pdf in full.glob("main/charts/*.pdf"))
    assert len(list(full.glob("main/charts/*.pdf"))) == 15
    markdown, latex = (
        (full / f"main/tables/leaderboard-1.{kind}").read_text() for kind in ("md", "tex")
    )
    assert markdown in (full / "report.md").read_text()
    assert latex.count(r"\\") == 9


def test_points_land_where_the_axes_say():
    points = [Point(1, 0.25, "a"), Point(10, 0.5, "b"), Point(100, 1, "c")]
    chart = Chart("c", "t", Axis("x", log=True), Axis("y", from_zero=True), [Series("s", points)])
    svg = ElementTree.fromstring(to_svg(chart))
    label = {(text.text, text.get("text-anchor")): text for text in svg.findall("{*}text")}
    mark = next(path for path in svg.findall("{*}path") if path.findtext("{*}title") == "c")
    x, y = map(float, re.match(r"M([\d.]+) ([\d.]+)", mark.get("d")).groups())
    assert (x, y + 4) == pytest.approx(
        (float(label["100", "middle"].get("x")), float(label["1", "end"].get("y")))
    )
    ends = [float(label[tick, "middle"].get("x")) for tick in ("1", "10", "100")]
    assert ends[1] == pytest.approx((ends[0] + ends[2]) / 2, abs=0.1)


def test_a_missing_extra_is_named_with_its_command(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    config = ROOT / "examples/tiny/campaign.yaml"
    assert 'pip install ".[charts]"' in cli("run", config, "--export", "pdf", code=1).err
