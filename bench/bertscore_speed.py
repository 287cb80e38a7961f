"""BERTScore on pairs of disease names, beside the bert-score package. Both times include loading the encoder."""

import argparse
import json
import tempfile
from pathlib import Path

import bert_score
from common import HOOFBEATS, Stopwatch, measure, print_table, real_rows, write_rows

from hoofbeats.grading.bertscore import BertScore

ENCODER, LAYER = "FacebookAI/roberta-base", 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=1000)
    count = parser.parse_args().pairs
    names = list(dict.fromkeys(row["Orpha_name"] for row in real_rows("rarearena/rds_benchmark_gold.jsonl")))
    distractors = [
        row[f"distractor{rank}"] for row in real_rows("cupcase/cupcase_test_first250.jsonl") for rank in "123"
    ]
    others = [*dict.fromkeys(filter(None, distractors)), *reversed(names)]
    golds, replies = names[:count], others[:count]
    BertScore(ENCODER).f1([("downloaded", "before the clock starts")])
    with Stopwatch() as ours:
        scorer = BertScore(ENCODER)
        scores = scorer.f1(list(zip(replies, golds, strict=True)))
    with Stopwatch() as second:
        scorer.f1([(f"{reply}.", gold) for reply, gold in zip(replies, golds, strict=True)])
    with Stopwatch() as peer:
        expected = bert_score.score(replies, golds, model_type=ENCODER, num_layers=LAYER)[2].tolist()
    with tempfile.TemporaryDirectory() as name:
        cases = ({"clean_case_presentation": "", "correct_diagnosis": gold} for gold in golds)
        data = write_rows(Path(name, "cases.jsonl"), cases)
        file = write_rows(
            Path(name, "replies.jsonl"), ({"id": at, "response": text} for at, text in enumerate(replies))
        )
        command = ["score", "cupcase:open", "--protocol", "paper", "--bertscore", ENCODER, "--json"]
        whole = measure([*HOOFBEATS, *command, "--data", data, "--predictions", file, "--study", name])
    mean = json.loads(whole.stdout)["results"][0]["metrics"]["bertscore"]["value"]
    gap = max(abs(one - other) for one, other in zip(scores, expected, strict=True))
    rows = [
        ("bert-score", peer.seconds, 1.0, ""),
        ("hoofbeats", ours.seconds, peer.seconds / ours.seconds, f"within {gap:.0e}"),
        ("a second model's replies", second.seconds, peer.seconds / second.seconds, ""),
        (
            "whole process, with floor, baseline and grader",
            whole.seconds,
            "",
            f"mean within {abs(mean - sum(expected) / len(expected)):.0e}",
        ),
    ]
    print_table(f"{len(golds):,} pairs, {ENCODER} layer {LAYER}", ["", "seconds", "speed-up", "agreement"], rows)


if __name__ == "__main__":
    main()
