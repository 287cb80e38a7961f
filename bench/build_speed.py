"""The builder: parsing, embedding beside sentence-transformers, and how hard and how fair its distractors are."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import DATA, HOOFBEATS, Stopwatch, measure, print_table, real_rows, write_rows

from hoofbeats.auditing.blind import blind_accuracy
from hoofbeats.building.catalogues import Catalogues
from hoofbeats.building.distractors import FairDrawer, Options, by_the_papers_ranks
from hoofbeats.building.jats import read_articles
from hoofbeats.building.similarity import DEFAULT_ENCODER, Encoder, choose_encoder
from hoofbeats.engine import Progress
from hoofbeats.records import Case
from hoofbeats.vocabulary import icd10cm_codes, load_vocabulary


def parsing() -> None:
    contents = [path.read_bytes() for path in (DATA / "articles").rglob("*.xml")] * 30
    with Stopwatch() as watch:
        for content in contents:
            read_articles(content, "")
    print(f"Parsed {len(contents) / watch.seconds:,.0f} articles a second.")


def embedding(encoder: Encoder, count: int) -> None:
    from sentence_transformers import SentenceTransformer

    names = random.Random(0).sample(sorted({entry.name for entry in icd10cm_codes()}), count)
    peer = SentenceTransformer(DEFAULT_ENCODER)
    encoder.encode(["loaded before the clock starts"])
    with Stopwatch() as ours:
        vectors = encoder.encode(names)
    with Stopwatch() as theirs:
        expected = peer.encode(names, normalize_embeddings=True)
    row = [ours.seconds, theirs.seconds, theirs.seconds / ours.seconds, f"{np.abs(vectors - expected).max():.0e}"]
    print_table(
        f"{count:,} ICD-10-CM descriptions",
        ["hoofbeats, s", "sentence-transformers, s", "speed-up", "largest gap"],
        [row],
    )


def fairness(encoder: Encoder, golds: list[str]) -> None:
    names, dice = Catalogues(load_vocabulary(), encoder).icd.names, random.Random(0)
    recipes = {
        "default": FairDrawer(encoder, 0).draw(golds),
        "the paper's ranks": by_the_papers_ranks(golds, encoder),
        "random": [Options(gold, tuple(dice.sample(names, 3)), "") for gold in golds],
    }
    rows = []
    for recipe, drawn in recipes.items():
        whole = [one for one in drawn if one.distractors]
        blind = blind_accuracy(
            [Case(str(at), "", one.gold, (one.gold, *one.distractors)) for at, one in enumerate(whole)]
        )
        vectors = encoder.encode([name for one in whole for name in (one.gold, *one.distractors)]).reshape(
            len(whole), 4, -1
        )
        similarity = float((vectors[:, 1:] * vectors[:, :1]).sum(axis=2).mean())
        rows.append((recipe, len(whole), f"{blind.accuracy:.1%}", similarity))
    print_table(
        f"{len(golds)} real golds", ["distractors", "golds served", "blind solver", "mean cosine to the gold"], rows
    )


def whole_commands(golds: list[str]) -> None:
    rows = [{"clean_case_presentation": "A case.", "correct_diagnosis": gold} for gold in golds]
    with tempfile.TemporaryDirectory() as name:
        data, out = write_rows(Path(name, "cup.jsonl"), rows), Path(name, "set")
        timings = {
            f"build cupcase, {len(golds):,} golds": measure(
                [*HOOFBEATS, "build", "cupcase", "--data", data, "--out", out]
            ),
            "the same in Python": measure(
                [sys.executable, "-c", f"import hoofbeats; hoofbeats.build('cupcase', '{out}', data='{data}')"]
            ),
            "build, 33 articles": measure([*HOOFBEATS, "build", DATA / "articles", "--out", out]),
        }
    print_table(
        "Whole processes, embeddings cached",
        ["", "seconds", "MB"],
        [(work, ran.seconds, round(ran.megabytes)) for work, ran in timings.items()],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedded", type=int, default=8000, help="how many descriptions to time, or 0")
    embedded = parser.parse_args().embedded
    files = ("cupcase_test_first250.jsonl", "cupcase_extra.jsonl")
    golds = [row["correct_diagnosis"] for file in files for row in real_rows(f"cupcase/{file}")]
    rare = [row["Orpha_name"] for row in real_rows("rarearena/rds_benchmark_gold.jsonl")]
    rare += sorted({row["prediction"] for row in real_rows("graded/graded.jsonl") if row["source"].startswith("dxgpt")})
    encoder = choose_encoder(DEFAULT_ENCODER, Progress(quiet=True))
    parsing()
    if embedded:
        embedding(encoder, embedded)
    fairness(encoder, golds)
    whole_commands([*golds, *rare][:3562])


if __name__ == "__main__":
    main()
