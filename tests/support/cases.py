"""Invented rows in the public benchmarks' layouts."""

import json
import re
from pathlib import Path

GOLDS = ["Fabry disease", "Takayasu arteritis", "Whipple disease", "Addison disease", "Kawasaki disease", "Sarcoidosis"]


def write_rows(path, rows):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return str(path)


def read_rows(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line]


def cup_row(number, **changes):
    """As published: the gold alone ends in a full stop."""
    return {
        "clean_case_presentation": f"Patient {number} came with "
        + " ".join(f"sign{number}x{at}" for at in range(15))
        + " today.",
        "correct_diagnosis": GOLDS[number % len(GOLDS)] + ".",
        "distractor1": "Other gout, unspecified",
        "distractor2": "Acute appendicitis",
        "distractor3": "Plantar wart",
        **changes,
    }


def cup_file(count=12, path="cup.jsonl"):
    return write_rows(path, map(cup_row, range(count)))


def rare_row(number, **changes):
    return {
        "_id": f"{7000 + number // 2}-{number % 2 + 1}",
        "case_report": cup_row(number)["clean_case_presentation"],
        "test_results": f"Assay {number} was abnormal.",
        "diagnosis": GOLDS[number % len(GOLDS)],
        "Orpha_name": GOLDS[number % len(GOLDS)],
        "Orpha_id": str(900 + number % len(GOLDS)),
        "age": [[5 + 6 * (number % 12), "year"]],
        "gender": "MF"[number % 2],
        "pub_date": f"{2015 + number % 10}-03-01",
        **changes,
    }


def patient(prompt):
    return int(re.search(r"Patient (\d+)", prompt)[1])


def gold_of(prompt):
    return GOLDS[patient(prompt) % len(GOLDS)]


def right_letter(prompt):
    return re.search(rf"^(\w)\. {gold_of(prompt)}", prompt, re.M)[1]


def two_in_three(seen):
    """A server's script that is right on two cases in three, whatever the order of its calls."""
    return right_letter(seen.prompt) if patient(seen.prompt) % 3 else "I do not know."


def value(result, name=None):
    return result["metrics"][name or result["primary"]]["value"]
