"""Study files, money and batches."""

import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from support.batches import BatchProvider
from support.cases import cup_file, patient, rare_row, two_in_three, value, write_rows
from support.npcbench import right_answer, write_release
from support.servers import completion

from hoofbeats.evaluation.orders import Orders
from hoofbeats.models.hosted import batches

PRICED = ",price_in=1000,price_out=2000"
"""So that each of the scripted server's replies costs $0.12."""


def choice(spec, count=12):
    return ["run", "cupcase:choice", "--data", cup_file(count), "--model", spec, "--json"]


def test_a_study_file_runs_its_providers_at_the_same_time(cli, serve):
    both = threading.Barrier(2, timeout=20)
    first, second = (serve(lambda seen: both.wait() * 0 or "A") for _ in range(2))
    cup_file(path="plan/cup.jsonl")
    write_rows("plan/rare.jsonl", map(rare_row, range(4)))
    Path("plan/study.toml").write_text(f"""
        study = "results"
        limit = 3
        [[benchmarks]]
        name = "cupcase:choice"
        data = "cup.jsonl"
        controls = ["no-case"]
        [[benchmarks]]
        name = "rarearena:rds"
        data = "rare.jsonl"
        [[models]]
        spec = "{first.spec}"
        label = "first"
        concurrency = 1
        body = {{ top_k = 3 }}
        [[models]]
        spec = "{second.spec},concurrency=1,label=second"
    """)
    results = cli("run", "plan/study.toml", "--limit", 2, "--json").json["results"]
    asked = [(one["task"], one["control"], one["n"]) for one in results if one["model"] == "first"]
    assert asked == [("choice", None, 2), ("choice", "no-case", 2), ("rds", None, 2)]
    assert first.posts[0].body["top_k"] == 3 and Path("plan/results/study.sqlite").is_file()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("modles = []", "Did you mean"),
        ("models = [", "not TOML"),
        ("limit = 3", "no benchmark"),
        ('benchmarks = ["sample"]\n[[models]]\nlabel = "x"', "needs a spec"),
    ],
)
def test_a_mistake_in_a_study_file_is_named(cli, text, message):
    Path("study.toml").write_text(text)
    ran = cli("run", "study.toml")
    assert ran.status == 2 and "study.toml" in ran.stderr and message in ran.stderr


def test_a_dry_run_needs_no_key_and_leaves_nothing(cli):
    forecast = cli(*choice("openai:gpt-4o"), "--repeats", 2, "--dry-run").json
    (one,) = forecast["estimates"]
    assert forecast["calls"] == 24 and "Patient 0" in forecast["first_prompt"] and not Path("hoofbeats-study").exists()
    assert forecast["cost"] == pytest.approx((one["input_tokens"] * 2.5 + one["output_tokens"] * 10) / 1e6, rel=0.02)
    assert cli(*choice("openai:never-heard-of-it"), "--dry-run").json["cost"] is None


def test_a_dry_run_counts_later_steps_and_the_judge_but_not_saved_replies(cli, serve):
    server = serve(lambda seen: right_answer(seen.prompt))
    command = ["run", "npcbench:carepath", "npcbench:consult", "--data", write_release("release"), "--json"]
    command += ["--model", server.spec, "--judge", serve('{"criteria_met": true}').spec]
    assert [one["calls"] for one in cli(*command, "--dry-run").json["estimates"]] == [16, 2, 6] and not server.posts
    cli(*command)
    assert cli(*command, "--dry-run").json["calls"] == 0


@pytest.mark.parametrize("limit", [",max_tokens=10", ""])
def test_a_budget_is_never_passed_and_a_larger_one_resumes(cli, serve, limit):
    server = serve(lambda seen: time.sleep(0.01) or two_in_three(seen))
    command = choice(f"{server.spec}{PRICED}{limit},concurrency=32", 60)
    for _ in range(2):
        ran = cli(*command, "--budget", 3)
        assert ran.status == 3 and "raise --budget" in ran.stdout and 2 < 0.12 * len(server.posts) <= 3
    result = cli(*command, "--budget", 500).json["results"][0]
    assert (value(result), len(server.posts), result["cost"]) == (2 / 3, 60, pytest.approx(7.2))


def test_a_reply_that_the_budget_cut_short_is_not_held_against_the_model(cli, serve):
    server = serve(lambda seen: completion("", "length") if "max_tokens" in seen.body else two_in_three(seen))
    command = choice(server.spec + PRICED)
    assert cli(*command, "--budget", 3).json["results"][0]["outcomes"] == {"failed": 12} and len(server.posts) == 1
    assert value(cli(*command).json["results"][0]) == 2 / 3


def test_a_budget_refuses_a_paid_model_whose_price_is_unknown():
    from hoofbeats.engine.purse import Purse
    from hoofbeats.errors import InputError
    from hoofbeats.models import make_backend

    with pytest.raises(InputError, match="price_in"):
        Purse(5).check(make_backend("openai:never-heard-of-it", needs_key=False))


@pytest.mark.parametrize("cap", ["rpm=1200", "tpm=132000"])
def test_requests_and_tokens_a_minute_are_capped(cli, serve, cap):
    times = []
    cli(*choice(serve(lambda seen: times.append(time.monotonic()) or "A").spec + f",{cap}"))
    assert times[-1] - times[0] > 0.9 * 10 * 0.05


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
class TestBatches:
    def test_what_expires_is_completed_at_half_price_within_the_limits(self, cli, serve, provider, monkeypatch):
        for api in (batches._OpenAIBatches, batches._AnthropicBatches):
            monkeypatch.setattr(api, "most_calls", 5)
        late = {3, 8}
        fake = BatchProvider(
            serve, lambda seen: late.remove(at) if (at := patient(seen.prompt)) in late else two_in_three(seen)
        )
        result = cli(*choice(fake.specs[provider]), "--batch").json["results"][0]
        assert [len(batch["rows"]) for batch in fake.batches] == [5, 5, 2, 2]
        assert (value(result), fake.billed, result["cost"]) == (2 / 3, 12, pytest.approx(12 * 60e-6))

    def test_a_pathway_goes_in_waves(self, cli, serve, provider):
        fake = BatchProvider(serve, lambda seen: right_answer(seen.prompt))
        options = ["--data", write_release("release"), "--model", fake.specs[provider], "--batch", "--json"]
        assert value(cli("run", "npcbench:carepath", *options).json["results"][0]) == 1
        assert [len(batch["rows"]) for batch in fake.batches] == [8, 8]

    @pytest.mark.parametrize(("lost", "again"), [(0, ["--batch"]), (1, ["--batch"]), (0, [])])
    def test_a_restart_reattaches_and_never_pays_twice(self, cli, serve, provider, lost, again):
        fake = BatchProvider(serve, two_in_three)
        fake.is_working, fake.loses_confirmations = False, lost
        command = choice(fake.specs[provider])
        with subprocess.Popen(
            [sys.executable, "-m", "hoofbeats", *command, "--batch"], stderr=subprocess.DEVNULL
        ) as process:
            while not (fake.batches and (lost or fake.server.gets)) and process.poll() is None:
                time.sleep(0.001)
            process.kill()
        fake.is_working = True
        assert value(cli(*command, *again).json["results"][0]) == 2 / 3
        assert len(fake.batches) == 1

    def test_a_lost_confirmation_is_looked_up_and_not_sent_again(self, cli, serve, provider):
        fake = BatchProvider(serve, two_in_three)
        fake.loses_confirmations = 1
        assert (cli(*choice(fake.specs[provider]), "--batch").status, len(fake.batches)) == (0, 1)

    def test_a_budget_holds(self, cli, serve, provider):
        fake = BatchProvider(serve, two_in_three)
        ran = cli(*choice(fake.specs[provider] + ",max_tokens=10", 60), "--batch", "--budget", 0.002)
        assert ran.status == 3 and 0.001 < fake.billed * 60e-6 <= 0.002


def test_a_batch_too_large_for_the_queue_is_split(cli, serve):
    fake = BatchProvider(serve, two_in_three)
    fake.most_queued = 4
    assert (value(cli(*choice(fake.specs["openai"]), "--batch").json["results"][0]), fake.billed) == (2 / 3, 12)


def test_a_call_that_no_batch_completes_fails_after_a_few(cli, serve):
    fake = BatchProvider(serve, lambda seen: "A" if patient(seen.prompt) else None)
    ran = cli(*choice(fake.specs["openai"]), "--batch")
    assert (ran.status, ran.json["results"][0]["outcomes"]["failed"], len(fake.batches)) == (3, 1, 4)


def test_checkpoints_in_a_study_file_are_found_beside_it(tmp_path):
    folder = tmp_path / "elsewhere"
    (folder / "tuned").mkdir(parents=True)
    (folder / "plan.toml").write_text(
        'benchmarks = ["sample:choice"]\n'
        'models = ["hf:tuned", "hf:org/base,adapter=tuned", {spec = "hf:org/base", adapter = "tuned"}]\n'
    )
    alone, inline, tabled = Orders.checked(benchmark=folder / "plan.toml").model
    assert (alone.name, inline.name) == (str(folder / "tuned"), "org/base")
    assert inline.settings.adapter == tabled.settings.adapter == str(folder / "tuned")
