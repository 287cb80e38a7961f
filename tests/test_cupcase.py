import csv
import re
from collections import Counter

import pytest
from scipy.stats import binomtest
from support.cases import GOLDS, cup_file, cup_row, gold_of, patient, right_letter, two_in_three, value, write_rows
from support.servers import completion

import hoofbeats


@pytest.fixture
def run(cli):
    def results(task, model, *options, data=None):
        return cli("run", f"cupcase:{task}", "--data", data or cup_file(), "--model", model, "--json", *options)

    return results


def test_misses_stay_in_the_denominator_and_the_interval_is_exact(run, serve):
    ran = run("choice", serve(two_in_three).spec)
    result = ran.json["results"][0]
    assert (ran.status, result["n"], result["outcomes"]) == (0, 12, {"answered": 8, "abstained": 4})
    metric = result["metrics"]["accuracy"]
    ends = [binomtest(8, 12).proportion_ci(method=method) for method in ("wilson", "exact")]
    assert metric["value"] == 8 / 12
    assert ends[1].low - 0.01 <= metric["low"] <= ends[0].low + 0.03
    assert ends[0].high - 0.03 <= metric["high"] <= ends[1].high + 0.01


def test_no_model_sees_the_full_stop_or_the_letter_case(run, serve):
    server = serve("A")
    rows = [cup_row(number, correct_diagnosis="fabry disease.") for number in range(40)]
    run("choice", server.spec, data=write_rows("lower.jsonl", rows))
    options = [re.findall(r"^([A-D])\. (.*)", seen.prompt, re.M) for seen in server.posts]
    assert all(text[0].isupper() and not text.endswith(".") for shown in options for _, text in shown)
    assert len(Counter(letter for shown in options for letter, text in shown if "Fabry" in text)) == 4


def test_the_paper_protocol_keeps_the_cue_and_says_so(run):
    result = run("choice", "baseline:blind", "--protocol", "paper").json["results"][0]
    assert value(result) == 1
    assert "full stop" in " ".join(result["audit"])


def test_unfit_rows_are_set_aside_by_name_except_in_the_paper_protocol(run):
    faults = [{"distractor1": ""}, {"distractor2": "plantar wart"}, {"correct_diagnosis": "Not specified."}, {}]
    data = write_rows("faults.jsonl", [cup_row(number, **fault) for number, fault in enumerate(faults)])
    fair = run("choice", "baseline:random", data=data).json["results"][0]
    assert fair["set_aside"] == {"empty option": ["0"], "repeated option": ["1"], "no real gold": ["2"]}
    assert run("choice", "baseline:random", "--protocol", "paper", data=data).json["results"][0]["n"] == 4


def test_a_leaking_row_is_left_out_of_the_audited_score(run, serve):
    rows = [cup_row(0, clean_case_presentation="Patient 0 has Fabry disease."), cup_row(1), cup_row(2)]
    server = serve(lambda seen: right_letter(seen.prompt) if patient(seen.prompt) < 2 else "Unsure")
    result = run("choice", server.spec, data=write_rows("leak.jsonl", rows)).json["results"][0]
    assert (value(result), value(result, "accuracy_audited")) == (2 / 3, 1 / 2)


def test_the_order_depends_on_the_seed_and_the_case_but_not_on_the_limit(run, serve):
    def prompts(*options):
        server = serve("A")
        run("choice", server.spec, *options)
        return {seen.prompt for seen in server.posts}

    assert prompts("--limit", 5) < prompts() != prompts("--seed", 1)


def test_reveal_cuts_each_case_and_shows_the_share_kept(run, serve):
    server = serve(
        lambda seen: right_letter(seen.prompt) if "today" in seen.prompt or patient(seen.prompt) < 3 else "?"
    )
    part, whole = run("choice", server.spec, "--reveal", "50,100").json["results"][:2]
    assert (part["reveal"], value(part), value(part, "kept"), value(whole)) == (50, 0.25, 0.25, 1)
    assert {len(re.findall("sign", seen.prompt)) for seen in server.posts} == {6, 15}


def test_the_no_case_control_shows_no_case_and_gives_a_paired_difference(run, serve):
    server = serve(lambda seen: right_letter(seen.prompt) if "Patient" in seen.prompt else "No idea")
    run("choice", server.spec)
    result = run("choice", server.spec, "--control", "no-case").json["results"][0]
    assert (result["control"], value(result), value(result, "difference")) == ("no-case", 0, -1)


def test_open_answers_are_graded_by_meaning(run, serve):
    said = {0: "Diagnosis: **Anderson-Fabry disease**", 1: "Takayasu's arteritis", 2: "Gout"}
    server = serve(lambda seen: said[patient(seen.prompt)])
    result = run("open", server.spec, "--limit", 3).json["results"][0]
    assert (result["primary"], value(result)) == ("same", 2 / 3)
    assert not any(gold in seen.prompt for seen in server.posts for gold in GOLDS)


def test_reasoning_is_never_searched_and_truncation_names_its_remedy(run, serve):
    usage = {"prompt_tokens": 5, "completion_tokens": 9, "completion_tokens_details": {"reasoning_tokens": 9}}
    server = serve(lambda seen: completion(f"<think>The answer is {right_letter(seen.prompt)}", "length", usage))
    result = run("choice", server.spec).json["results"][0]
    assert (value(result), result["outcomes"], result["usage"]["reasoning_tokens"]) == (0, {"truncated": 12}, 108)
    assert "max_tokens" in result["notes"][0]
    server.script = lambda seen: right_letter(seen.prompt)
    assert value(run("choice", server.spec, "--redo", "truncated").json["results"][0]) == 1


def test_tasks_that_a_model_cannot_do_are_named(cli, serve):
    ran = cli("run", "cupcase", "--data", cup_file(), "--model", serve("A").spec)
    assert "Left out cupcase:likelihood" in ran.stdout
    assert cli("run", "cupcase:likelihood", "--data", cup_file(), "--model", serve("A").spec).status == 2


def test_the_authors_csv_keeps_ranks_two_to_four(run, serve):
    with open("authors.csv", "w", newline="") as file:  # noqa: PTH123
        header = ["clean text", "final diagnosis", *(f"distractor{rank}" for rank in range(1, 6))]
        csv.writer(file, delimiter=";").writerows([["My cases"], header, ["Patient 0.", "Gout.", *"vwxyz"], []])
    server = serve("A")
    run("choice", server.spec, data="authors.csv")
    assert sorted(re.findall(r"^[A-D]\. (.*)", server.posts[0].prompt, re.M)) == ["Gout", "W", "X", "Y"]


def test_score_grades_replies_made_elsewhere_and_counts_the_missing(cli):
    rows = [{"id": at, "response": "**B**", "options": ["Plantar wart", GOLDS[at]]} for at in range(3)]
    ran = cli("score", "cupcase:choice", "--data", cup_file(4), "--predictions", write_rows("p.jsonl", rows), "--json")
    result = ran.json["results"][0]
    assert (ran.status, result["complete"], result["metrics"]["accuracy"]["bounds"]) == (3, False, [0.75, 1])


@pytest.mark.parametrize(
    ("rows", "message"),
    [([{"id": 99, "response": "x"}], "row 1"), ([{"id": 0, "response": "x"}] * 2, "row 2"), ([{"id": 0}], "response")],
)
def test_a_bad_prediction_file_is_named_with_its_row(cli, rows, message):
    ran = cli("score", "cupcase:open", "--data", cup_file(), "--predictions", write_rows("p.jsonl", rows))
    assert ran.status == 2
    assert "p.jsonl" in ran.stderr and message in ran.stderr


def test_export_and_list_show_what_was_run(cli, run, serve):
    server = serve(two_in_three)
    run("choice", server.spec)
    rows = cli("export", "--format", "jsonl").lines
    assert {row["prompt"] for row in rows} == {seen.prompt for seen in server.posts}
    assert [row["score"] for row in rows] == [0, 1, 1] * 4
    assert "66.7%" in cli("list").stdout


def test_a_function_runs_inside_a_running_event_loop_and_gives_a_data_frame():
    import asyncio

    async def agent(messages):
        return gold_of(messages[-1]["content"])

    async def notebook():
        return hoofbeats.run("cupcase:open", hoofbeats.Model(agent, name="agent", version="1"), data=cup_file())

    frame = asyncio.run(notebook()).to_polars()
    assert frame.filter(model="agent,version=1", primary=True)["value"].to_list() == [1]


def test_real_rows_give_themselves_away_only_as_published(run, real_data):
    data = real_data / "cupcase/cupcase_test_complete.jsonl"
    assert value(run("choice", "baseline:blind", "--protocol", "paper", data=data).json["results"][0]) == 1
    assert value(run("choice", "baseline:blind", data=data).json["results"][0]) < 0.6
