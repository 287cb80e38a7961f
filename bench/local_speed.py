"""A local model on real CUPCase rows, beside lm-eval on the same prompts, in float32.

hoofbeats' times include loading the model, saving the replies and scoring; lm-eval's are its model calls alone.
"""

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from common import HOOFBEATS, SMALL_MODEL, Stopwatch, measure, print_table, real_rows, write_rows
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM

import hoofbeats
from hoofbeats.neural.hardware import default_device

Rows = list[dict[str, Any]]


class Bench:
    def __init__(self, model: str, rows: Rows, folder: Path) -> None:
        self._spec = f"hf:{model},dtype=float32"
        self._data = write_rows(folder / "cases.jsonl", rows)
        self._folder = folder
        self._peer = HFLM(model, dtype="float32", device=default_device())
        self.table: list[list[object]] = []

    def ours(self, name: str, task: str, **options: str) -> tuple[Rows, float, float]:
        """The exported rows, and the seconds through Python and through a fresh process."""
        study, out = self._folder / name, self._folder / f"{name}.jsonl"
        with Stopwatch() as api:
            hoofbeats.run(task, self._spec, data=self._data, study=study, quiet=True, **options)  # type: ignore[arg-type]
        flags = [part for key, value in options.items() for part in (f"--{key}", value)]
        command = [*HOOFBEATS, "run", task, "--model", self._spec, "--data", self._data, "--study", f"{study}-cli"]
        hoofbeats.export(out, study=study)
        return [*map(json.loads, out.read_bytes().splitlines())], api.seconds, measure([*command, *flags]).seconds

    def best_of(self, batch_sizes: list[int], work: Callable[[], list[Any]]) -> tuple[list[Any], float, int]:
        runs = []
        for size in batch_sizes:
            self._peer.batch_size_per_gpu = size
            with Stopwatch() as watch:
                results = work()
            runs.append((results, watch.seconds, size))
        return min(runs, key=lambda run: run[1])

    def peer_logliks(self, rows: Rows) -> list[float]:
        pairs = [(row["prompt"], text) for row in rows for text in row["continuations"]]
        requests = [Instance("loglikelihood", {}, pair, 0) for pair in pairs]
        return [total for total, _ in self._peer.loglikelihood(requests, disable_tqdm=True)]

    def likelihood(self, batch_sizes: list[int]) -> None:
        rows, api, cli = self.ours("likelihood", "cupcase:likelihood")
        whole, seconds, size = self.best_of(batch_sizes, lambda: self.peer_logliks(rows))
        self.table.append(["likelihood", api, cli, seconds, size, seconds / api, _largest_gap(rows, whole)])
        rows, api, cli = self.ours("reveal", "cupcase:likelihood", reveal="20,40,60,80,100")
        # lm-eval's run on the whole cases, above, is the fifth.
        steps = [[row for row in rows if row["reveal"] == step] for step in (20, 40, 60, 80)]
        cut, more, _ = self.best_of([size], lambda: [total for step in steps for total in self.peer_logliks(step)])
        self.table.append(
            [
                "five-step reveal",
                api,
                cli,
                seconds + more,
                size,
                (seconds + more) / api,
                _largest_gap(rows, cut + whole),
            ]
        )

    def generation(self, batch_sizes: list[int], tokens: int) -> None:
        self._spec += f",max_tokens={tokens}"
        rows, api, cli = self.ours("open", "cupcase:open")
        tokenizer = self._peer.tokenizer
        settings = {"until": [tokenizer.eos_token], "max_gen_toks": tokens, "do_sample": False}
        requests = [Instance("generate_until", {}, (tokenizer.decode(row["token_ids"]), settings), 0) for row in rows]
        texts, seconds, size = self.best_of(batch_sizes, lambda: self._peer.generate_until(requests, disable_tqdm=True))
        same = sum(text == row["reply"] for text, row in zip(texts, rows, strict=True))
        self.table.append(["open", api, cli, seconds, size, seconds / api, f"{same} of {len(rows)} texts equal"])


def _largest_gap(rows: Rows, peer: list[float]) -> str:
    ours = [total for row in rows for total in row["logliks"]]
    return f"within {max(abs(one - other) for one, other in zip(ours, peer, strict=True)):.0e}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["likelihood", "open"])
    parser.add_argument("--model", default=SMALL_MODEL)
    parser.add_argument("--cases", type=int, default=12)
    parser.add_argument("--first", type=int, default=0, help="the first real row to use")
    parser.add_argument("--batch-sizes", type=int, nargs="+", default=[1, 4], help="lm-eval gets the best of these")
    parser.add_argument("--tokens", type=int, default=64, help="the output budget for open")
    options = parser.parse_args()
    rows = real_rows("cupcase/cupcase_test_complete.jsonl")[options.first :][: options.cases]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.model, rows, Path(folder))
        if options.work == "likelihood":
            bench.likelihood(options.batch_sizes)
        else:
            bench.generation(options.batch_sizes, options.tokens)
    headings = ["", "Python, s", "whole process, s", "lm-eval, s", "its batch", "speed-up", "agreement"]
    print_table(f"{options.model}, {len(rows)} cases, {default_device()}", headings, bench.table)


if __name__ == "__main__":
    main()
