"""Against the recorded output of NPCBench's own scorer."""

import json

import pytest
from support.cases import read_rows, value

from hoofbeats.benchmarks.npcbench.keys import Slide, Stage, Structure
from hoofbeats.benchmarks.npcbench.structures import CHINESE, NASOPHARYNX
from hoofbeats.benchmarks.pathways.keys import OneOption, SeveralOptions

BY_CLASS = {"accuracy": "micro_percent", "class_accuracy": "class_macro_percent"}
STAGING = {"accuracy": "accuracy", "balanced_accuracy": "balanced_accuracy"}
CONSULT = {
    "score": "overall_score",
    "case_score": "case_macro_score",
    "scoring_failure_rate": "scoring_failure_rate",
    "major_error_rate": "major_error_rate",
    "minor_error_rate": "minor_error_rate",
    "major_errors_per_item": "major_error_hits_mean",
    "minor_errors_per_item": "minor_error_hits_mean",
}
NAMES = {
    "L1": ("l1", {"accuracy": "primary_percent"}),
    "L2": ("l2", {"group_accuracy": "primary_percent", "accuracy": "micro_percent"}),
    "L4": ("l4", {"patient_accuracy": "primary_percent", "accuracy": "micro_percent"}),
    "L3-Path": ("path", BY_CLASS),
    "L3-Seq": ("seq", BY_CLASS),
    "L3-Struct": ("struct", BY_CLASS),
    "T400": ("t400", STAGING),
    "N400": ("n400", STAGING),
    "L5": (
        "l5",
        {
            "step_accuracy": "turn_micro_accuracy",
            "patient_accuracy": "patient_macro_accuracy",
            "strict_success": "all_turns_correct_patient_rate",
        },
    ),
    "L6": (
        "carepath",
        {
            "strict_success": "strict_episode_percent",
            "step_accuracy": "care_micro_percent",
            "all_care_success": "patient_all_care_percent",
            "pathology_accuracy": "pathology_percent",
            "t_stage_accuracy": "mri_t_percent",
            "hard_care_accuracy": "hardcore_micro_percent",
            "structure_f1": "mri_structure_macro_f1",
        },
    ),
    "O1_judgments": ("consult", CONSULT),
    "O1_judgments_raw_one_invalid": ("consult", CONSULT),
}


@pytest.fixture
def layout(real_data):
    return real_data / "npcbench-layout"


@pytest.mark.parametrize("file", NAMES)
def test_every_official_score_is_reproduced(cli, layout, file):
    task, names = NAMES[file]
    path = layout / "predictions" / f"{file}.jsonl"
    files = [path.with_name("O1_responses.jsonl"), "--judgments", path] if task == "consult" else [path]
    options = ["--data", layout / "release", "--protocol", "paper", "--json", "--predictions", *files]
    result = cli("score", f"npcbench:{task}", *options).json["results"][0]
    official = json.loads((layout / "expected.json").read_text())[path.name]["metrics"]
    expected = {
        ours: official[theirs] / (100 if theirs.endswith(("percent", "score")) else 1) for ours, theirs in names.items()
    }
    expected |= {f"recall_{stage}": share for stage, share in official.get("class_recall", {}).items()}
    expected |= {f"accuracy_{name}": own["accuracy"] for name, own in official.get("by_input_format", {}).items()}
    expected |= {f"score_{tag}": score / 100 for tag, score in official.get("per_tag", {}).items()}
    expected |= {f"{name}_points": share / 100 for name, share in official.get("components", {}).items()}
    for cell in official.get("confusion", ()):
        expected[f"{cell['reference']}_read_as_{cell['prediction'].replace('invalid', 'none')}"] = (
            cell["count"] / official["cases"]
        )
    assert result["primary"] == next(iter(names))
    assert {name: value(result, name) for name in expected} == pytest.approx(expected, abs=1e-8)
    if task == "consult":
        ends = [100 * result["metrics"]["case_score"][end] for end in ("low", "high")]
        assert ends == pytest.approx([official["case_bootstrap_ci_low"], official["case_bootstrap_ci_high"]])


def test_every_official_parse_is_reproduced(layout):
    keys = {
        "single": lambda row: OneOption(row["options"], ["A"]),
        "multi": lambda row: SeveralOptions(row["options"], ["A"]),
        "binary": lambda row: Slide("1"),
        "t_stage": lambda row: Stage("T1"),
        "n_stage": lambda row: Stage("N0"),
        "structure": lambda row: Structure(sorted(CHINESE.keys() - {NASOPHARYNX}), "clivus"),
    }
    rows = read_rows(layout / "extraction_cases.jsonl")
    read = [keys[row["kind"]](row).read_officially(row["response"] or "") for row in rows]
    assert [(row["response"], one.answer, one.status) for row, one in zip(rows, read, strict=True)] == [
        (row["response"], row["prediction"], row["status"]) for row in rows
    ]


def test_care_prompts_follow_from_the_models_own_answers(cli, serve, layout):
    folder = layout / "release/L6/full100_inputs_scored217"
    said = {row["sample_id"]: row["response"] for row in read_rows(layout / "predictions/L6.jsonl")}
    samples = [row for name in ("pathology", "mri") for row in read_rows(folder / f"data/{name}_samples.jsonl")]
    by_image = {(folder / row["images"][0]).read_bytes(): said[row["sample_id"]] or "" for row in samples}
    server = serve(lambda seen: by_image[seen.images[0]] if seen.images else "A")
    cli("run", "npcbench:carepath", "--data", layout / "release", "--model", server.spec, "--protocol", "paper")
    expected = {row["prompt"] for row in read_rows(layout / "expected_care_prompts.jsonl")}
    assert {seen.prompt for seen in server.posts if not seen.images} == expected
