import csv
import json
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError

import openpyxl
import pytest
from playwright.sync_api import expect
from support.browser import chromium, open_page  # noqa: F401
from support.cases import read_rows, value
from support.reviews import call, reviewing, study_of_every_kind
from support.studies import run_private, run_rare

import hoofbeats
from hoofbeats.study import Study


def labels():
    with Study("hoofbeats-study") as study:
        return study.labels.history()


def test_two_raters_all_four_kinds_a_disagreement_and_its_adjudication(cli, open_page):  # noqa: F811
    study_of_every_kind()
    hoofbeats.review(raters="ann,bob", overlap=1)
    with reviewing("--cases", "built") as (server, links):
        for name, relation in (("ann", "1"), ("bob", "4")):
            visit = open_page(links[name])
            page, sent = visit.page, []
            page.on("response", lambda response, sent=sent: "image/" in response.url or sent.append(response))
            expect(page.locator("#progress")).to_have_text("0 of 4 done")
            page.wait_for_function("() => document.images[0].naturalWidth === 96")
            page.keyboard.press("2")
            expect(page.locator("#progress")).to_have_text("1 of 4 done")
            page.keyboard.press("u")
            expect(page.locator("#progress")).to_have_text("0 of 4 done")
            for done, keys in enumerate([relation, "112\n", None, "1211\n"], 1):
                if keys is None:
                    asked = page.locator("legend").all_inner_texts()
                    assert sum("reasoning" in text for text in asked) == 1 and not any("tool" in text for text in asked)
                    page.get_by_label("A better reply").fill("Fabry disease.")
                    page.keyboard.press("Escape")
                page.keyboard.type(keys or "154321\n")
                expect(page.locator("#progress")).to_have_text(f"{done} of 4 done")
            assert not any(
                secret in response.text()
                for response in sent
                for secret in ("hiddenone", "hiddentwo", "stratum", "verdict")
            )
            page.reload()
            expect(page.locator("#finished")).to_contain_text("All done")
            assert visit.errors == []
        assert value(cli("list", "--json").json["results"][0]) == 0
        page = open_page(links["adjudicator"]).page
        expect(page.locator(".others")).to_contain_text("The same disease / Different")
        page.get_by_role("button", name="The same disease").click()
        expect(page.locator("#finished")).to_be_visible()
        server.send_signal(signal.SIGINT)
        assert server.wait() == 0
    results = {(one["task"], one["model"]): one for one in cli("list", "--json").json["results"]}
    assert value(results["open", "hiddenone"]) == value(results["consult", "hiddentwo"]) == 1
    assert "Clinicians' labels override" in cli("compare").stdout
    assert read_rows("built/cases.jsonl") == [] and "no leak" in read_rows("built/excluded.jsonl")[0]["reason"]
    assert [label.marking and label.marking.answers["relation"] for label in labels()[:3]] == ["broader", None, "same"]
    cli("report")
    assert "Arena ratings" in Path("hoofbeats-report.html").read_text()


def test_killing_the_server_loses_no_acknowledged_label():
    run_rare({"one": 0.5, "two": 0.5}, 200)
    acknowledged = set()

    def work(name):
        with suppress(OSError, HTTPException):
            screen = call(links[name] + "screen")
            while item := screen.get("item"):
                screen = call(links[name] + "label", {"id": item["id"], "marking": {"answers": {"winner": "A"}}})
                acknowledged.add((name, item["id"]))
                if len(acknowledged) >= 40:
                    server.kill()

    with (
        reviewing("--raters", "a,b,c,d", "--kind", "arena", "--size", 200) as (server, links),
        ThreadPoolExecutor(4) as raters,
    ):
        list(raters.map(work, "abcd"))
    assert len(acknowledged) >= 40 and acknowledged <= {(label.rater.name, label.subject) for label in labels()}
    with reviewing() as (_, again):
        assert again["a"].split("/r/")[1] == links["a"].split("/r/")[1]
        assert sum(call(again[name] + "screen")["done"] for name in "abcd") == len(labels())


def test_the_server_refuses_what_is_not_a_raters_own_request():
    run_rare({"one": 0.5}, 12)
    with reviewing("--raters", "a,b", "--overlap", 0) as (_, links):
        own, others = (call(links[name] + "screen")["item"]["id"] for name in "ab")
        label = {"id": own, "marking": {"answers": {"relation": "same"}}}
        refused = [
            (links["a"][:-2] + "x/label", label, {}),
            (links["a"] + "label", label, {"Host": "other.invalid"}),
            (links["a"] + "label", label, {"Origin": "http://other.invalid"}),
            (links["a"] + "label", label, {"Sec-Fetch-Site": "cross-site"}),
            (links["a"] + "label", label, {"Content-Type": "text/plain"}),
            (links["a"] + "label", label | {"id": others}, {}),
            (links["a"] + "label", {"id": own, "marking": {"answers": {"relation": "maybe"}}}, {}),
        ]
        for url, body, headers in refused:
            with pytest.raises(HTTPError, match="Error 4"):
                call(url, body, **headers)
        assert labels() == [] and links["a"].startswith("http://127.0.0.1:")


def test_the_sample_is_seeded_overlaps_as_chosen_and_only_grows():
    def queues(study, **options):
        hoofbeats.review(raters="a,b", kind="arena", study=study, **options)
        with Study(study) as opened:
            return [set(opened.labels.sample.queue(name)) for name in "ab"]

    for study in ("one", "same", "other"):
        run_rare({"one": 0.5, "two": 0.5}, study=study)
    first, second = queues("one", size=40, overlap=0.25)
    assert (len(first | second), len(first & second), len(first)) == (40, 10, 25)
    assert queues("same", size=40) == [first, second] != queues("other", size=40, seed=1)
    assert all(earlier < later for earlier, later in zip((first, second), queues("one", size=60), strict=True))


@pytest.mark.parametrize("saved_as", ["back.xlsx", "back.csv"])
def test_a_sheet_goes_out_blinded_and_comes_back(cli, saved_as):
    run_rare({"hiddenone": 0.5}, 12)
    cli("review", "--sheet", "sheet.xlsx", "--size", 4)
    sheet = openpyxl.load_workbook("sheet.xlsx").active
    assert "same,broader" in sheet.data_validations.dataValidation[0].formula1
    assert "hiddenone" not in str(list(sheet.values))
    for row, said in zip((2, 3, 4), (" Same ", "BROADER", "cannot tell"), strict=True):
        sheet.cell(row, 5, said)
    sheet.parent.save("back.xlsx")
    header, *rows = sheet.values
    with Path("back.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows([["My review"], header, *rows[::-1], []])
    assert [cli("review", "--import", saved_as, "--json").json["imported"] for _ in range(2)] == [3, 0]
    assert sorted(json.dumps(label.marking.answers) for label in labels()) == [
        '{"relation": "broader"}',
        '{"relation": "same"}',
        "{}",
    ]
    sheet.cell(5, 5, "perhaps")
    sheet.parent.save("back.xlsx")
    assert "row 5" in cli("review", "--import", "back.xlsx").stderr
    assert "may hold labels" in cli("review", "--sheet", "sheet.xlsx").stderr


def test_private_cases_reach_no_sheet_or_network_unasked(cli):
    run_private()
    for options in (["--sheet", "sheet.xlsx"], ["--public-name", "ward.invalid"]):
        assert "--include-cases" in cli("review", *options).stderr
    assert not Path("sheet.xlsx").exists() and cli("review", "--sheet", "sheet.xlsx", "--include-cases").status == 0
