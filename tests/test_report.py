"""The report, in a real browser."""

import base64
import re
import zlib
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.browser import chromium, open_page  # noqa: F401
from support.cases import rare_row, write_rows
from support.npcbench import right_answer, write_release
from support.studies import HOSTILE, diagnostician, is_right, run_private, run_rare

import hoofbeats


@pytest.fixture
def opened(cli, open_page):  # noqa: F811
    visits = []

    def page(*options, **browser):
        assert cli("report", *options).status == 0
        visits.append(open_page(Path("hoofbeats-report.html").resolve().as_uri(), **browser))
        expect(visits[-1].page.locator("#case h3")).to_be_visible()
        return visits[-1].page

    yield page
    for visit in visits:
        assert visit.errors == [] and all(url.startswith(("file:", "data:", "blob:")) for url in visit.requests)


def everything_in_the_file():
    html = Path("hoofbeats-report.html").read_text()
    return html + "".join(
        zlib.decompress(base64.b64decode(data)).decode() for data in re.findall(r'text/plain" id="[^"]+">([^<]+)', html)
    )


def test_the_first_screen_the_charts_and_the_filters(opened):
    run_rare({"strong": 0.9, "weak": 0.4}, 450, reveal="50,100")
    page = opened()
    expect(page.locator("#summary h2")).to_have_text("strong leads")
    titles = page.locator("figure h3").all_inner_texts()
    assert {"Scores", "Pairwise differences", "How much of the case is needed", "Top-k", "By sex"} <= set(titles)
    expect(page.locator(".row.published")).to_contain_text("GPT-4o (published)")
    rights = [(is_right("strong", at, 0.9), is_right("weak", at, 0.4)) for at in range(450)]
    for name, count in {
        "wrong": rights.count((False, False)),
        "disagree": sum(one != other for one, other in rights),
    }.items():
        page.select_option("#filter", name)
        expect(page.locator("#count")).to_contain_text(f"{count} of 450")
    page.select_option("#filter", "all")
    page.fill("#search", "SIGN431x2")
    expect(page.locator("#count")).to_contain_text("1 of 450")
    expect(page.locator("#case .story").first).to_have_text(rare_row(431)["case_report"])
    page.locator("#case summary", has_text="Raw reply").first.click()
    expect(page.locator("#case pre").first).to_contain_text("3. Asthma")


def test_hostile_text_stays_text_and_nothing_overflows_a_phone(opened):
    rows = write_rows(
        "rare.jsonl",
        [rare_row(at, case_report=f"Patient {at} {HOSTILE}", gender=HOSTILE * (at % 2)) for at in range(4)],
    )
    hoofbeats.run(
        "rarearena:rds", [diagnostician(HOSTILE, 0, HOSTILE), diagnostician("x" * 90, 1)], data=rows, quiet=True
    )
    page = opened(viewport={"width": 360, "height": 700}, color_scheme="dark")
    expect(page.locator("#case .story").first).to_contain_text(HOSTILE)
    assert page.evaluate("[window.hacked, document.images.length, document.documentElement.scrollWidth]") == [
        None,
        0,
        360,
    ]


def test_a_pathway_is_a_timeline_with_its_images(opened):
    def model(messages):
        return "B" if "Care 5" in messages[-1]["content"] else right_answer(messages[-1]["content"])

    hoofbeats.run(
        "npcbench:carepath",
        hoofbeats.Model(model, name="m", version="1"),
        data=write_release("release"),
        control="no-images",
        quiet=True,
    )
    page = opened()
    expect(page.locator(".timeline > div")).to_have_count(4)
    assert page.locator("#case img").first.evaluate("image => image.naturalWidth") == 16
    assert (page.locator(".dense td.c1").count(), page.locator(".dense td.c0").count()) == (1, 15)
    assert {"Steps against whole pathways", "Effects of the controls", "Classes of failure"} <= set(
        page.locator("figure h3").all_inner_texts()
    )


def test_private_cases_enter_a_report_only_when_asked_for(opened):
    run_private()
    opened()
    assert "SECRET" not in everything_in_the_file()
    opened("--include-cases")
    assert all(f"SECRET{part}" in everything_in_the_file() for part in ("STORY", "REPLY", "GOLD", "ID"))


def test_the_methods_give_what_was_really_sent_and_what_it_cost(cli, serve, opened):
    cli("run", "sample:choice", "--model", serve("A").spec + ",temperature=0.3,price_in=1000,price_out=0")
    page = opened()
    assert all(
        fact in page.locator("#methods").inner_text()
        for fact in ("served-model", "temperature 0.3", "$2.00", "SHA-256")
    )
    expect(page.locator("figure h3").last).to_have_text("Cost against score")
    assert page.locator("#checklist mark").count() > 15
