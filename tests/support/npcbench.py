"""An invented release in NPCBench's layout, of any size. The images are seeded noise."""

import hashlib
import io
import json
import random
import shutil
import tarfile
from pathlib import Path

from PIL import Image

from support.cases import write_rows

OPTIONS = {"A": "Observation", "B": "Radiotherapy alone", "C": "Chemoradiotherapy", "D": "Surgery"}
LISTED = "\n".join(f"{letter}. {text}" for letter, text in OPTIONS.items())
SECRET = "GIVEAWAY"
SMALL = {
    "l1": 4,
    "l2": 4,
    "l4": 4,
    "path": 4,
    "seq": 4,
    "struct": 4,
    "staged": 4,
    "slices": 6,
    "patients": 4,
    "consult": 2,
    "turns": 8,
    "care": 8,
}
REAL = {
    "l1": 250,
    "l2": 185,
    "l4": 165,
    "path": 69,
    "seq": 200,
    "struct": 2700,
    "staged": 400,
    "slices": 60,
    "patients": 100,
    "consult": 103,
    "turns": 305,
    "care": 217,
}


def png(seed, side=16):
    Image.frombytes("L", (side, side), random.Random(seed).randbytes(side * side)).save(
        file := io.BytesIO(), "PNG", compress_level=0
    )
    return file.getvalue()


def write_release(root, sizes=SMALL, *, side=16, packed=False):
    root = Path(root)

    def image(folder, name):
        (root / folder / name).parent.mkdir(parents=True, exist_ok=True)
        (root / folder / name).write_bytes(png(name, side))
        return name

    _questions(root, sizes)
    _imaging(root, sizes, image)
    _carepath(root / "L6/full100_inputs_scored217", sizes, lambda name: image("L6/full100_inputs_scored217", name))
    if packed:
        _pack(root / "L3/images_and_inputs.tar.gz", ["assets", "inputs"])
        _pack(root / "L3/extensions/images-1.tar", ["images"])
        _pack(root / "L6/carepath.tar.gz", ["full100_inputs_scored217/assets"])
    return root


def _pack(archive, folders):
    with tarfile.open(archive, "w:gz" if archive.suffix == ".gz" else "w") as file:
        for folder in folders:
            file.add(archive.parent / folder, folder)
            shutil.rmtree(archive.parent / folder)


def _questions(root, sizes):
    for task in ("l1", "l2", "l4"):
        rows = (
            {
                "id": f"{task}-{at}",
                "question": f"What suits {task} case {at}?",
                "vignette": f"One fact {at}. Another fact. A third fact.",
                "options": OPTIONS,
                "answer": "B",
                "patient_id": f"p{min(at, 1) + at // 4}",
                "capability_group": "ab"[at > 0],
                "explanation": SECRET,
                "answer_text": SECRET,
            }
            for at in range(sizes[task])
        )
        write_rows(root / task.upper() / "questions.jsonl", rows)
    history = "【既往检查检验与治疗记录】\n- [第1次入院 全程D1] first\n- [第1次入院 全程D4] second\n"
    turns = (
        {
            "id": f"l5-{at}",
            "patient_id": f"p{at % sizes['patients']}",
            "options": OPTIONS,
            "answer": "BC"[at >= sizes["patients"]],
            "prompt": f"Turn {at}.\n{history}\nWhat now?\n{LISTED}\nOne letter.",
            "doctor_explanation": SECRET,
        }
        for at in range(sizes["turns"])
    )
    write_rows(root / "L5/questions.jsonl", turns)
    rubric = {
        "core_answer": ["Advises radiotherapy"],
        "key_evidence": ["Cites the scan"],
        "negative_list": {"major_errors": ["Advises surgery"]},
        "scoring_rules": {"item_scores": {"core_answer": [7], "key_evidence": [3]}},
    }
    consults = (
        {
            "item_id": f"o{at}",
            "case_id": f"c{at}",
            "patient_id": f"p{at}",
            "tag": "plan",
            "case_input": f"Consultation {at}.",
            "question": "What do you advise?",
            "rubric_template_structured": rubric,
        }
        for at in range(sizes["consult"])
    )
    write_rows(root / "O1/questions.jsonl", consults)


def _imaging(root, sizes, image):
    sequences = [{"option_id": "A", "sequence_label": "Plain"}, {"option_id": "B", "sequence_label": "Enhanced"}]
    keys = {
        "Path": {"gold": "1"},
        "Seq": {"gold": "B", "options": sequences},
        "Struct": {"gold": "clivus", "structure_choices": ["clivus", "atlas"]},
    }
    for task, key in keys.items():
        ids = [f"{task}-{at}" for at in range(sizes[task.lower()])]
        write_rows(root / f"L3/{task}.jsonl", ({"id": name, **key} for name in ids))
        inputs = (
            {
                "id": name,
                "prompt": f"{task}?",
                "images": [image("L3", f"assets/{name}.png")],
                "participant_id": at % 100,
            }
            for at, name in enumerate(ids)
        )
        write_rows(root / f"L3/inputs/{task}.jsonl", inputs)
    count, axial = sizes["slices"], sizes["slices"] * 2 // 3
    for axis, gold in (("T", "T3"), ("N", "N1")):
        ids = [f"{axis}-{at}" for at in range(sizes["staged"])]
        write_rows(root / f"L3/{axis}400.jsonl", ({"id": name, "gold": gold} for name in ids))
        prompt = f"{axis}_stage? 共 {count} 张图，前 {axial} 张，后 {count - axial} 张。"
        planes = [f"{'axial' if at < axial else 'coronal'}_{at:02}.png" for at in range(count)]
        requests = (
            {
                "id": name,
                "prompt": prompt,
                "images": [image("L3", f"extensions/images/{name}/{file}") for file in planes],
            }
            for name in ids
        )
        write_rows(root / f"L3/requests/{axis}400.jsonl", requests)


def _carepath(folder, sizes, image):
    patients = [f"p{at}" for at in range(sizes["patients"])]
    template = "Slide {{PATHOLOGY_RESULT}}, {{TNM_STATUS}}. Care %d?\n" + LISTED
    care = [
        {
            "sample_id": f"care-{at}",
            "patient_id": patients[at % len(patients)],
            "gold_letter": "C",
            "options": OPTIONS,
            "prompt": template % at,
            "gold_action": SECRET,
        }
        for at in range(sizes["care"])
    ]
    stage = {"T_stage": "T3", "structure_invasion": {"斜坡": 1, "海绵窦": 0}}
    files = {
        "data/patient_episodes.jsonl": [
            {
                "patient_id": name,
                "pathology_sample_id": f"slide-{name}",
                "mri_sample_id": f"mri-{name}",
                "ajcc_v9_gold": {"N": "N1", "M": "M0"},
                "care_turns": [{"sample_id": row["sample_id"]} for row in care if row["patient_id"] == name],
            }
            for name in patients
        ],
        "data/pathology_samples.jsonl": [
            {
                "sample_id": f"slide-{name}",
                "patient_id": name,
                "answer": 1,
                "prompt": "Path?",
                "images": [image(f"assets/slide-{name}.png")],
            }
            for name in patients
        ],
        "data/mri_samples.jsonl": [
            {
                "sample_id": f"mri-{name}",
                "patient_id": name,
                "answer": stage,
                "prompt": "T_stage?",
                "images": [image(f"assets/mri-{name}-{at}.png") for at in range(min(10, sizes["slices"]))],
            }
            for name in patients
        ],
        "data/care_streaming_templates.jsonl": care,
        "unscored/care_pending_review.jsonl": [{"sample_id": "pending", "patient_id": "p0"}],
        "data/hardcore93_ids.json": [["care-0"]],
    }
    per_patient = dict.fromkeys(("patient_all_care", "strict_episode", "pathology", "MRI_T"), len(patients))
    files["scoring_contract.json"] = [
        {
            "version": "invented",
            "membership_status": "confirmed",
            "patients": len(patients),
            "scored_care_nodes": len(care),
            "unscored_pending_review_nodes": 1,
            "hardcore_nodes": 1,
            "scored_ids": [row["sample_id"] for row in care],
            "excluded_ids": ["pending"],
            "metric_denominators": {"care_micro": len(care), "hardcore_care": 1, **per_patient},
        }
    ]

    def written(name, rows):
        return hashlib.sha256(Path(write_rows(folder / name, rows)).read_bytes()).hexdigest()

    hashes = {name: written(name, rows) for name, rows in files.items()}
    manifest = {
        "schema_version": "npcbench-full100-public-input-v2",
        "scoring_contract_sha256": hashes["scoring_contract.json"],
    }
    hashes["dataset_manifest.json"] = written("dataset_manifest.json", [manifest])
    (folder / "file_manifest.json").write_text(
        json.dumps([{"path": name, "sha256": sha} for name, sha in hashes.items()])
    )


def right_answer(prompt):
    """To any question of an invented release but L5's later turns."""
    replies = {"Path?": "1", "Seq?": "B", "Struct?": '{"structure_id": "clivus"}', "N_stage": "N1", "Care ": "C"}
    replies["T_stage"] = '{"T_stage": "T3", "structure_invasion": {"斜坡": 1}}'
    return next((reply for cue, reply in replies.items() if cue in prompt), "B")
