"""CUPCase `choice` against a server that answers at once: whole processes, replies saved and scored."""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

from common import HERE, HOOFBEATS, Measured, cupcase_rows, instant_server, measure, print_table, write_rows

from hoofbeats.benchmarks.options import comparable

CONCURRENCY = 64
_THROUGH_API = (
    "import hoofbeats, sys; hoofbeats.run('cupcase:choice', sys.argv[1], data=sys.argv[2], study=sys.argv[3])"
)


def median_of(runs: list[Measured]) -> Measured:
    middle = statistics.median_low(run.seconds for run in runs)
    return next(run for run in runs if run.seconds == middle)


def prompts_sent(folder: Path) -> Path:
    """The peers get the very prompts that hoofbeats sent."""
    exported = measure([*HOOFBEATS, "export", "--study", folder / "cli0"]).stdout
    rows = []
    for row in map(json.loads, exported.strip().split("\n")):
        position = [*map(comparable, row["options"])].index(comparable(row["gold"]))
        rows.append({"id": row["id"], "prompt": row["prompt"], "target": "ABCD"[position]})
    return write_rows(folder / "prompts.jsonl", rows)


def lm_eval(folder: Path, prompts: Path, url: str) -> tuple[Measured, float]:
    task = {
        "task": "choice",
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": {"test": str(prompts)}, "cache_dir": str(folder / "datasets")},
        "test_split": "test",
        "output_type": "generate_until",
        "doc_to_text": "prompt",
        "doc_to_target": "target",
        "metric_list": [{"metric": "exact_match", "aggregation": "mean", "higher_is_better": True}],
    }
    (folder / "tasks").mkdir()
    (folder / "tasks" / "choice.yaml").write_text(json.dumps(task))
    settings = f"model=instant,base_url={url}/chat/completions,num_concurrent={CONCURRENCY},tokenizer_backend=None"
    command = [sys.executable, "-m", "lm_eval", "--model", "local-chat-completions", "--model_args", settings]
    command += ["--tasks", "choice", "--include_path", "tasks", "--apply_chat_template"]
    measured = measure([*command, "--log_samples", "--output_path", "lm-eval"], cwd=folder)
    results = json.loads(next(folder.glob("lm-eval/**/results_*.json")).read_text())
    return measured, results["results"]["choice"]["exact_match,none"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=3562)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--inspect-python", default=sys.executable, help="a Python that has Inspect installed")
    options = parser.parse_args()
    options.inspect_python = Path(options.inspect_python).absolute()
    with tempfile.TemporaryDirectory() as name, instant_server() as url:
        folder = Path(name)
        data = write_rows(folder / "cases.jsonl", cupcase_rows(options.items))
        spec = f"openai:instant@{url},concurrency={CONCURRENCY}"
        command = [*HOOFBEATS, "run", "cupcase:choice", "--data", data, "--model", spec, "--json", "--study"]
        ours = median_of([measure([*command, folder / f"cli{run}"]) for run in range(3)])
        accuracy = json.loads(ours.stdout)["results"][0]["metrics"]["accuracy"]["value"]
        api = median_of(
            [measure([sys.executable, "-c", _THROUGH_API, spec, data, folder / f"api{run}"]) for run in range(3)]
        )
        prompts = prompts_sent(folder)
        peer_arguments = [prompts, url, CONCURRENCY]
        timings: dict[str, tuple[Measured, float | str]] = {
            "hoofbeats, command line": (ours, accuracy),
            "hoofbeats, Python": (api, ""),
            "hoofbeats, run again": (measure([*command, folder / "cli0"]), ""),
            "bare loop": (measure([sys.executable, HERE / "peers/bare_loop.py", *peer_arguments], cwd=folder), ""),
        }
        if not options.no_peers:
            timings["lm-eval"] = lm_eval(folder, prompts, url)
            inspect = measure([options.inspect_python, HERE / "peers/inspect_choice.py", *peer_arguments], cwd=folder)
            timings["Inspect"] = inspect, float(inspect.stdout)
    rows = [
        (tool, run.seconds, round(run.megabytes), run.seconds / ours.seconds, score and f"{score:.4f}")
        for tool, (run, score) in timings.items()
    ]
    print_table(
        f"{options.items:,} items, {CONCURRENCY} at a time", ["", "seconds", "MB", "x hoofbeats", "accuracy"], rows
    )
    print(f"hoofbeats --help: {median_of([measure([*HOOFBEATS, '--help']) for _ in range(5)]).seconds:.2f} s")


if __name__ == "__main__":
    main()
