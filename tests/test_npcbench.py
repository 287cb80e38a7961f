import json
import tarfile
from pathlib import Path

import pytest
from support.cases import read_rows, value
from support.npcbench import SECRET, png, right_answer, write_release
from support.servers import error


@pytest.fixture
def run(cli):
    write_release("release")

    def results(task, model, *options):
        ran = cli("run", f"npcbench:{task}".rstrip(":"), "--data", "release", "--model", model, "--json", *options)
        return ran.json["results"] if ran.stdout else ran

    return results


def knowing(seen):
    return right_answer(seen.prompt)


def test_every_task_runs_and_no_giveaway_reaches_the_model(run, serve):
    server, judge = serve(knowing), serve(lambda seen: json.dumps({"criteria_met": "surgery" not in seen.prompt}))
    scores = {one["task"]: value(one) for one in run("", server.spec, "--judge", judge.spec) if not one["reference"]}
    assert scores == dict.fromkeys(
        ["l1", "l2", "path", "seq", "struct", "t400", "n400", "l4", "carepath", "consult"], 1
    ) | {"l5": 0.5}
    assert not any(SECRET in seen.prompt or "{{" in seen.prompt for seen in server.posts)


def test_original_bytes_arrive_in_order_and_the_controls_change_them(run, serve):
    def sent(*options):
        server = serve(knowing)
        run("t400", server.spec, "--limit", 1, *options)
        return [seen.images for seen in server.posts]

    own = [path.read_bytes() for path in sorted(Path("release/L3/extensions/images/T-0").iterdir())]
    assert sent() == [own]
    assert sorted(sent("--control", "no-images")) == [[], own]
    (other,) = [images for images in sent("--control", "other-images") if images != own]
    assert len(other) == 6 and not set(other) & set(own)
    (fewer,) = [images for images in sent("--control", "withhold=50") if images != own]
    assert len(fewer) == 3 and set(fewer) < set(own)


def test_a_control_gives_its_paired_difference(run, serve):
    plain, blind = run("path", serve(lambda seen: "1" if seen.images else "0").spec, "--control", "no-images")[:2]
    assert (value(plain), value(blind), value(blind, "difference")) == (1, 0, -1)


@pytest.mark.parametrize("setting", [",max_images=4", ""])
def test_slices_are_thinned_only_when_a_limit_forces_it(cli, run, serve, setting):
    refusal = error(400, "At most 4 image(s) may be provided in one prompt.")
    server = serve(lambda seen: "T3" if len(seen.images) <= 4 else refusal)
    result = run("t400", server.spec + setting, "--limit", 1)[0]
    files = [f"extensions/images/T-0/{name}.png" for name in ("axial_00", "axial_03", "coronal_04", "coronal_05")]
    assert server.posts[-1].images == [*map(png, files)]
    assert "共 4 张图，前 2 张，后 2 张" in server.posts[-1].prompt
    assert value(result) == 1 and cli("export").lines[0]["details"]["thinned"] == {"from": 6, "to": 4}


@pytest.mark.parametrize("setting", [",images=false", ""])
def test_a_text_only_model_skips_image_tasks_visibly(cli, serve, setting):
    server = serve(lambda seen: error(400, "m is not a multimodal model") if seen.images else "B")
    ran = cli("run", "npcbench", "--data", write_release("release"), "--model", server.spec + setting, "--json")
    assert {result["task"] for result in ran.json["results"]} == {"l1", "l2", "l4", "l5"}
    assert "Left out npcbench:carepath" in ran.stderr


def test_care_is_chosen_on_the_models_own_diagnosis_unless_the_gold_is_supplied(run, serve):
    def stager(seen):
        if "Care" in seen.prompt:
            return "C" if "T3N1M0" in seen.prompt else "B"
        return "The stage is T2" if "T_stage" in seen.prompt else "1"

    plain, helped = run("carepath", serve(stager).spec, "--control", "gold-diagnosis")[:2]
    assert (value(plain), value(plain, "step_accuracy"), value(helped, "step_accuracy_difference")) == (0, 0, 1)
    assert value(plain, "first_error_step_2") == 1 and value(plain, "failure_evidence_missed") == 0.5


def test_a_right_stage_with_the_wrong_findings_is_not_grounded(run, serve):
    server = serve(lambda seen: "T3" if "T_stage" in seen.prompt else knowing(seen))
    plain, grounded = run("carepath", server.spec, "--control", "grounded")[:2]
    assert (value(plain), value(grounded)) == (1, 0)


def test_an_answer_that_was_right_earlier_is_stale(run, serve):
    result = run("l5", serve("B").spec)[0]
    figures = ["step_accuracy", "strict_success", "composition_gap", "success_if_independent", "failure_stale_state"]
    assert [value(result, name) for name in figures] == [0.5, 0, 0.5, 0.25, 0.5]


@pytest.mark.parametrize(
    ("control", "is_changed"),
    [
        ("snapshot", lambda prompt: "- first" in prompt),
        ("shuffled", lambda prompt: prompt.index("second") < prompt.index("first")),
        ("own-history", lambda prompt: "- Radiotherapy alone" in prompt),
        ("no-options", lambda prompt: "Surgery" not in prompt),
    ],
)
def test_history_controls_change_only_the_controlled_prompts(run, serve, control, is_changed):
    server = serve("B")
    run("l5", server.spec, "--control", control)
    assert not any(is_changed(seen.prompt) for seen in server.posts[:8])
    assert server.posts[8:] and all(is_changed(seen.prompt) for seen in server.posts[8:])


def test_the_two_protocols_read_a_reply_differently_and_both_scores_are_shown(run, serve):
    server = serve("**Answer**: B")
    fair, paper = run("l1", server.spec)[0], run("l1", server.spec, "--protocol", "paper")[0]
    assert (value(fair), value(fair, "paper_accuracy"), value(paper), value(paper, "fair_accuracy")) == (1, 0, 0, 1)


def test_a_failed_verdict_never_raises_a_consultation_score(run, serve):
    judge = serve(lambda seen: "Hmm." if "surgery" in seen.prompt else '{"criteria_met": true}')
    result = run("consult", serve("Radiotherapy.").spec, "--judge", judge.spec)[0]
    assert (result["complete"], value(result), result["metrics"]["score"]["bounds"]) == (False, 0.8, [0.8, 1])


def test_exported_files_score_the_same_again(cli, run, serve):
    judge = serve('{"criteria_met": true}')
    ran = run("", serve(knowing).spec, "--judge", judge.spec, "--protocol", "paper")
    cli("export", "--format", "npcbench", "--out", "official")
    assert set(read_rows("official/L6.jsonl")[0]) == {"sample_id", "response"}
    for task, files in {"carepath": ["L6"], "l5": ["L5"], "consult": ["O1_responses", "O1_judgments"]}.items():
        named = [
            part
            for flag, file in zip(["--predictions", "--judgments"], files, strict=False)
            for part in (flag, f"official/{file}.jsonl")
        ]
        again = cli("score", f"npcbench:{task}", "--data", "release", *named, "--protocol", "paper", "--json").json
        assert value(again["results"][0]) == next(value(one) for one in ran if one["task"] == task)


def test_archives_are_unpacked_outside_the_users_folder(cli, serve):
    root = write_release("packed", packed=True)
    before = sorted(root.rglob("*"))
    ran = cli("run", "npcbench:path", "npcbench:n400", "--data", root, "--model", serve(knowing).spec, "--json")
    assert [value(result) for result in ran.json["results"][:2]] == [1, 1] and sorted(root.rglob("*")) == before


def test_an_archive_cannot_write_outside_its_folder(cli, serve, tmp_path):
    root = write_release("packed", packed=True)
    with tarfile.open(root / "L6/carepath.tar.gz", "w:gz") as file:
        file.add(root / "L1/questions.jsonl", "../../../escaped.txt")
    ran = cli("run", "npcbench:carepath", "--data", root, "--model", serve(knowing).spec)
    assert ran.status == 2 and not list(tmp_path.parent.rglob("escaped.txt"))


@pytest.mark.parametrize(("name", "message"), [("assets/absent.png", "missing"), ("../../private.png", "outside")])
def test_a_bad_image_path_stops_the_run_before_any_call(run, serve, name, message):
    Path("private.png").write_bytes(png(0))
    inputs = Path("release/L3/inputs/Path.jsonl")
    inputs.write_text(inputs.read_text().replace("assets/Path-3.png", name))
    server = serve("1")
    ran = run("path", server.spec)
    assert (ran.status, server.posts) == (2, []) and message in ran.stderr


def test_a_changed_file_fails_its_hash(run):
    care = Path("release/L6/full100_inputs_scored217/data/care_streaming_templates.jsonl")
    care.write_text(care.read_text().replace('"gold_letter": "C"', '"gold_letter": "A"', 1))
    assert "hash" in run("carepath", "baseline:majority").stderr
