import io
import json
from pathlib import Path

import nibabel
import numpy as np
import pytest
from PIL import Image
from pydicom import Dataset, FileMetaDataset, uid
from support.cases import value, write_rows

from hoofbeats.benchmarks.npcbench.keys import Stage
from hoofbeats.benchmarks.pathways.keys import OneOption, SeveralOptions
from hoofbeats.benchmarks.visible import Visible

WRITTEN = """
id: one
Guideline version: 2.10
site: North
steps:
  - name: dx
    kind: diagnosis
    time: 2024-03-01
    evidence: A swollen toe.
    question: Diagnosis?
    answer: [Gout, Podagra]
  - question: You said {{dx}}. Operate?
    options: [Yes, No]
    answer: {2.1: Yes, 2.10: No}
    care_for: {Gout: No, Abscess: Yes}
"""


@pytest.fixture
def run(cli):
    def results(model, *options, text=WRITTEN):
        Path("own.yaml").write_text(text)
        ran = cli("run", "cases:pathway", "--data", "own.yaml", "--model", model, "--json", *options)
        return ran.json["results"] if ran.stdout else ran

    return results


def test_yaml_is_read_as_typed_and_later_steps_see_earlier_answers(run, serve):
    server = serve(lambda seen: "B" if "Operate" in seen.prompt else "Gouty arthritis")
    result = run(server.spec, "--by", "guideline")[0]
    assert value(result) == 1 and list(result["subgroups"]["guideline"]) == ["2.10"]
    assert "You said Gouty arthritis." in server.posts[1].prompt and "[2024-03-01] A swollen" in server.posts[1].prompt


def test_care_that_the_models_own_diagnosis_does_not_call_for_is_classed(run, serve):
    result = run(serve(lambda seen: "Yes" if "Operate" in seen.prompt else "Gout").spec)[0]
    assert value(result, "failure_conflicts_with_own_diagnosis") == 0.5


def test_each_state_is_saved_and_answers_come_from_it_alone(cli, run, serve):
    state = {"hypotheses": [{"name": "Gout", "evidence": ["E1"]}], "findings": []}

    def keeper(seen):
        return (
            json.dumps(state)
            if "E1:" in seen.prompt or "(none)" in seen.prompt
            else "B"
            if "Operate" in seen.prompt
            else "Gout"
        )

    server = serve(keeper)
    plain, kept = run(server.spec, "--control", "state")[:2]
    assert value(plain) == value(kept) == 1 and "swollen" not in server.posts[-1].prompt
    saved = [row["details"]["state"] for row in cli("export", "--include-cases").lines if row["control"]]
    assert [one["hypotheses"][0]["name"] for one in saved] == ["Gout", "Gout"]


def test_a_rubric_step_in_json_lines(cli, serve):
    step = {"question": "Advise.", "rubric": {"required": ["Rest"], "optional": ["Ice"], "major_errors": ["Surgery"]}}
    judge = serve(lambda seen: json.dumps({"criteria_met": '"Ice"' in seen.prompt}))
    options = ["--data", write_rows("own.jsonl", [{"steps": [step]}]), "--judge", judge.spec, "--json"]
    result = cli("run", "cases", "--model", serve("Cool it.").spec, *options).json["results"][0]
    figures = [value(result, name) for name in ("strict_success", "rubric_score", "failure_requirement_unmet")]
    assert figures == pytest.approx([0, 1 / 3, 1])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{{dx}}", "{{d}}", "earlier step"),
        ("evidence", "evidense", "evidense"),
        ("2.10: No", "3: No", "guideline"),
        ("[Yes, No]", "[Yes, No", "not YAML"),
        ("2.10: No", "2.10: Maybe", "step 2"),
    ],
)
def test_a_mistake_is_named(run, old, new, message):
    ran = run("baseline:random", text=WRITTEN.replace(old, new))
    assert ran.status == 2 and "own.yaml" in ran.stderr and message in ran.stderr


def test_the_sample_pathways_run(cli):
    ran = cli("run", "sample:pathway", "--model", "baseline:random", "--control", "shuffled", "--json")
    assert [result["n"] for result in ran.json["results"]] == [8] * 4


@pytest.mark.parametrize(
    ("key", "reply", "answer"),
    [
        (OneOption({"A": "Surgery", "B": "Radiotherapy"}, ["A"]), "Answer: a short course", None),
        (OneOption({"A": "手术", "B": "放疗"}, ["A"]), "综合考虑，应选择B。", "B"),
        (SeveralOptions(dict(zip("ABCD", "wxyz", strict=True)), "A"), "Answer: B and D", "B,D"),
        (Stage("T1"), "On T1-weighted images the clivus is dark. The stage is T3", "T3"),
        (Stage("T1"), "T2 or T3", None),
        (Stage("N0"), "分期为 cT3N2M0", "N2"),
    ],
)
def test_replies_are_read_as_a_careful_person_would(key, reply, answer):
    assert key.read(Visible(reply, None)).answer == answer


def slices_sent(run, serve, volume):
    server = serve("x")
    run(server.spec, text=f"steps:\n  - {{question: What, answer: x, volume: {volume}}}")
    return server.posts[0].images, [np.asarray(Image.open(io.BytesIO(image))) for image in server.posts[0].images]


@pytest.mark.parametrize("flip", [1, -1])
def test_a_nifti_volume_shows_the_patients_right_on_the_left_and_the_front_at_the_top(run, serve, flip):
    voxels = np.zeros((8, 8, 4), np.int16)
    voxels[4:, 4:] = 1000  # right and anterior, in RAS
    nibabel.save(nibabel.Nifti1Image(voxels[::flip], np.diag([flip, 1, 3, 1])), "scan.nii.gz")
    _, slices = slices_sent(run, serve, "{path: scan.nii.gz, slices: 2, window: bone}")
    assert len(slices) == 2 and slices[0][0, 0] == 212 and slices[0][0, -1] == slices[0][-1, 0] == 71


def test_a_dicom_series_is_ordered_rescaled_and_stripped_of_its_header(run, serve):
    Path("series").mkdir()
    for name, height in (("a", 2), ("b", 0), ("c", 1)):
        data = Dataset()
        data.file_meta = FileMetaDataset()
        data.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
        data.SOPClassUID, data.SOPInstanceUID, data.SeriesInstanceUID = uid.CTImageStorage, uid.generate_uid(), "1.2.3"
        data.PatientName, data.RescaleSlope, data.RescaleIntercept = "Invented^Name", 1, -1000
        data.ImageOrientationPatient, data.ImagePositionPatient = [1, 0, 0, 0, 1, 0], [0, 0, 5 * height]
        data.PixelSpacing = [1, 1]
        pixels = np.zeros((8, 8), np.uint16)
        pixels[:4, :4] = 1020 + 20 * height
        data.set_pixel_data(pixels, "MONOCHROME2", 16)
        data.save_as(f"series/{name}.dcm", enforce_file_format=True)
    files, slices = slices_sent(run, serve, "{path: series, window: brain}")
    assert [int(one[0, 0]) for one in slices] in ([64, 128, 191], [191, 128, 64]) and slices[0][-1, -1] == 0
    assert not any(b"Invented" in file for file in files)
