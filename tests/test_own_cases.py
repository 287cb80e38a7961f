"""Reading the user's own cases, keeping them private, and auditing them."""

import csv
import json
from pathlib import Path

import openpyxl
import polars
import pytest
from support.cases import GOLDS, cup_row, gold_of, value, write_rows
from support.studies import run_private

from hoofbeats.models.hosted.transport import HostedModel

ROWS = [{"Vignette": f"Patient {at}, Zoë; with signs.", "Final Dx": GOLDS[at], "Site": "NS"[at % 2]} for at in range(4)]


def delimited(path, separator):
    with Path(path).open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=separator).writerows(
            [["Our cases"], [], [*ROWS[0]], *(row.values() for row in ROWS), ["", ""]]
        )


def workbook(path):
    book = openpyxl.Workbook()
    for row in [["Our cases"], [], [*ROWS[0]], *([*row.values()] for row in ROWS)]:
        book.active.append(row)
    book.save(path)


def chat(row):
    return {
        "messages": [{"role": "user", "content": row["Vignette"]}, {"role": "assistant", "content": row["Final Dx"]}],
        "metadata": {"Site": row["Site"]},
    }


WRITERS = {
    "a.csv": lambda path: delimited(path, ";"),
    "a.tsv": lambda path: delimited(path, "\t"),
    "a.xlsx": workbook,
    "a.json": lambda path: Path(path).write_text(json.dumps({"cases": ROWS}, indent=1)),
    "a.jsonl": lambda path: write_rows(path, ROWS),
    "chat.jsonl": lambda path: write_rows(path, map(chat, ROWS)),
    "a.parquet": polars.DataFrame(ROWS).write_parquet,
    "a.arrow": polars.DataFrame(ROWS).write_ipc,
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_cases(cli, serve, name):
    WRITERS[name](name)
    server = serve(lambda seen: gold_of(seen.prompt))
    result = cli("run", "cases:open", "--data", name, "--model", server.spec, "--by", "site", "--json").json["results"][
        0
    ]
    assert (value(result), [group["n"] for group in result["subgroups"]["Site"].values()]) == (1, [2, 2])
    assert all("Zoë; with" in seen.prompt and gold_of(seen.prompt) not in seen.prompt for seen in server.posts)


def test_unusual_columns_are_mapped_and_several_diagnoses_accepted(cli, serve):
    data = write_rows("a.jsonl", [{"Verlauf": "A story.", "Befund": "Gout", "accepted": ["Pseudogout"]}])
    command = ["run", "cases:open", "--data", data, "--model", serve("Pseudogout").spec, "--json"]
    assert "--column case=YOURS" in cli(*command).stderr
    assert value(cli(*command, "--column", "case=Verlauf", "--column", "diagnosis=Befund").json["results"][0]) == 1


def test_a_phenopackets_excluded_findings_stay_excluded(cli, serve):
    features = [
        {"type": {"id": "HP:1", "label": "Seizure"}},
        {"type": {"id": "HP:2", "label": "Ataxia"}, "excluded": True},
    ]
    diseases = [
        {"term": {"id": "X:1", "label": "Gout"}, "excluded": True},
        {"term": {"id": "X:2", "label": "Dravet syndrome"}},
    ]
    packet = {"id": "p", "subject": {"id": "s", "sex": "FEMALE"}, "phenotypicFeatures": features, "diseases": diseases}
    server = serve("Dravet syndrome")
    ran = cli("run", "cases:open", "--data", write_rows("p.json", [packet]), "--model", server.spec, "--json")
    present, _, absent = server.posts[0].prompt.lower().partition("excluded")
    assert (
        value(ran.json["results"][0]) == 1
        and "seizure" in present
        and "ataxia" in absent
        and "dravet" not in present + absent
    )


REMOTE = "openai:m@http://ward.invalid/v1"


@pytest.mark.parametrize(
    "command",
    [
        ["run", "cases:open", "--data", "a.jsonl", "--model", REMOTE],
        ["run", "cases:open", "--data", "a.jsonl", "--model", REMOTE, "--batch", "--allow-host", "other.invalid"],
        [
            "run",
            "cases:open",
            "--data",
            "a.jsonl",
            "--model",
            "openai:m@http://127.0.0.1:1,replicas=http://ward.invalid",
        ],
        ["run", "cases:open", "--data", "a.jsonl", "--model", "baseline:random", "--judge", REMOTE],
        ["run", "cases:open", "--data", "a.jsonl", "--model", "baseline:random", "--ray", "ward.invalid:6379"],
        ["score", "cases:open", "--data", "a.jsonl", "--predictions", "a.jsonl", "--judge", REMOTE],
        ["build", "a.jsonl", "--out", "set", "--encoder", "lexical", "--model", REMOTE],
    ],
)
def test_own_cases_go_to_no_host_that_is_not_named(cli, command, monkeypatch):
    monkeypatch.setattr(HostedModel, "_request", lambda *_: pytest.fail("a request was made"))
    monkeypatch.setattr("hoofbeats.neural.cluster.Cluster.__init__", lambda *_: pytest.fail("a cluster was joined"))
    write_rows("a.jsonl", ROWS)
    ran = cli(*command)
    assert ran.status == 2 and "--allow-host ward.invalid" in ran.stderr


def test_a_named_host_is_allowed_and_a_study_is_its_owners_alone(cli):
    options = ["--data", write_rows("a.jsonl", ROWS), "--model", REMOTE, "--allow-host", "ward.invalid", "--dry-run"]
    assert cli("run", "cases:open", *options).status == 0
    run_private()
    assert {Path(path).stat().st_mode & 0o077 for path in ("hoofbeats-study", "hoofbeats-study/study.sqlite")} == {0}


def test_the_audit_names_the_rows(cli):
    rows = [cup_row(number, correct_diagnosis=f"{GOLDS[number % 6]}.") for number in range(60)]
    story = "clean_case_presentation"
    rows[1][story] += " It was Takayasu's arteritis."
    rows[2]["distractor2"] = "Whipple disease, unspecified"
    rows[9][story] = rows[3][story] + " Again."
    rows[9]["correct_diagnosis"] = rows[3]["correct_diagnosis"]
    rows[5]["correct_diagnosis"] = "Not specified."
    rows[6][story] += " There was an upward tr"
    rows[10][story] += " The trend was flat."
    rows[7][story] += " <p>Seen&nbsp;again.</p> Well."
    train = write_rows("train.jsonl", [{"text": rows[8][story]}])
    audit = cli("audit", "cupcase", "--data", write_rows("cup.jsonl", rows), "--train", train, "--json").json
    found = {finding["check"]: finding["ids"] for finding in audit["findings"]}
    expected = {
        "leak": ["1"],
        "distractor_equals_gold": ["2"],
        "bad_gold": ["5"],
        "cut_off": ["6"],
        "scraping_debris": ["7"],
    }
    assert {check: found.get(check) for check in expected} == expected and ["8"] in found.values()
    assert audit["blind_accuracy"] > 0.95 and len(found["cue_punctuation"]) == 60 and "answer_position" in found


def test_the_audit_works_on_every_benchmark_and_finds_nothing_in_the_sample(cli):
    from support.cases import rare_row
    from support.npcbench import write_release

    assert not {"leak", "duplicate", "bad_gold"} & {
        one["check"] for one in cli("audit", "sample", "--json").json["findings"]
    }
    assert (
        cli("audit", "rarearena:rds", "--data", write_rows("r.jsonl", map(rare_row, range(9))), "--json").json["n"] == 9
    )
    assert cli("audit", "npcbench", "--data", write_release("release"), "--json").json["n"] >= 28
