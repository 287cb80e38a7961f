"""A study of ten simulated models on real RareArena golds, for the benchmarks that read one."""

import random
import re
from pathlib import Path

from common import real_rows, write_rows

import hoofbeats

MODELS = 10


def simulated_study(folder: Path, cases: int) -> Path:
    golds = real_rows("rarearena/rds_benchmark_gold.jsonl")
    stories = [row["clean_case_presentation"][:1500] for row in real_rows("cupcase/cupcase_test_first250.jsonl")]
    names = [row["Orpha_name"] for row in golds[:60]]
    rows = (
        {
            **golds[at % len(golds)],
            "_id": f"{at // 2}-{at % 2}",
            "case_report": f"Patient {at}. {stories[at % len(stories)]}",
            "gender": "MF"[at % 2],
            "age": [[at % 80, "year"]],
            "pub_date": f"{2010 + at % 14}-05-01",
        }
        for at in range(cases)
    )

    def model(number: int) -> hoofbeats.Model:
        def answer(messages: list[dict]) -> str:
            at = int(re.findall(r"Patient (\d+)", messages[-1]["content"])[0])
            dice = random.Random(at * MODELS + number)
            listed = dice.sample(names, 5)
            if dice.random() < 0.4 + 0.03 * number:
                listed[min(dice.randrange(5), dice.randrange(3))] = golds[at % len(golds)]["Orpha_name"]
            return "\n".join(f"{rank}. {name}" for rank, name in enumerate(listed, 1))

        return hoofbeats.Model(answer, name=f"model-{number}", version="1", label=f"model-{number}")

    data = write_rows(folder / "cases.jsonl", rows)
    hoofbeats.run("rarearena:rds", [*map(model, range(MODELS))], data=data, study=folder / "study", quiet=True)
    return folder / "study"
