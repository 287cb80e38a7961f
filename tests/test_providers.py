"""Each wire format, against scripted servers."""

from pathlib import Path

import pytest
from support.cases import cup_file, value
from support.npcbench import SMALL, write_release
from support.servers import completion, error

KEY = "sk-invented-0123456789abcdef"


@pytest.fixture
def ask(cli):
    def one_case(spec, *options, task="choice"):
        return cli("run", f"cupcase:{task}", "--data", cup_file(1), "--model", spec, "--json", *options)

    return one_case


def message(text, stop="end_turn"):
    content = [{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": text}]
    return {"content": content, "stop_reason": stop, "usage": {"input_tokens": 5, "cache_read_input_tokens": 7}}


def test_openai_gets_only_what_was_set_and_stores_nothing(ask, serve, monkeypatch):
    server = serve("A")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.address}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    result = ask("openai:gpt-4o,max_tokens=900,reasoning_effort=low").json["results"][0]
    (seen,) = server.posts
    sent = {name: one for name, one in seen.body.items() if name != "messages"}
    assert sent == {"model": "gpt-4o", "max_completion_tokens": 900, "reasoning_effort": "low", "store": False}
    assert (seen.path, seen.headers["authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert result["cost"] == pytest.approx((100 * 2.5 + 10 * 10) / 1e6)


def test_a_named_server_gets_only_the_key_that_is_named_for_it(ask, serve, monkeypatch):
    server = serve("A")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OWN_KEY", "own")
    assert ask(server.spec).json["results"][0]["cost"] is None
    ask(server.spec + ",seed=1", "--api-key-env", "OWN_KEY")
    assert [seen.headers.get("authorization") for seen in server.posts] == [None, "Bearer own"]


def test_an_echoed_key_reaches_neither_the_screen_nor_the_study(ask, serve, monkeypatch):
    monkeypatch.setenv("OWN_KEY", KEY)
    for response in (error(401, f"Bad key {KEY}"), error(422, KEY), f"Your key is {KEY}"):
        ran = ask(serve(response).spec, "--api-key-env", "OWN_KEY")
        assert KEY not in ran.stdout + ran.stderr
    assert not any(KEY.encode() in path.read_bytes() for path in Path("hoofbeats-study").glob("study*"))


def test_azure_has_its_own_route_and_header(ask, serve, monkeypatch):
    server = serve("A")
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", f"{server.address}/openai/v1/")
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    ask("azure:ours")
    assert server.posts[0].path.startswith("/openai/deployments/ours/chat/completions?api-version=")
    assert server.posts[0].headers["api-key"] == KEY


def test_anthropic_is_sent_a_temperature_only_under_the_version_that_takes_one(ask, serve):
    server = serve(message("A"))
    spec = f"anthropic:claude@{server.address}"
    result = ask(spec, "--protocol", "paper").json["results"][0]
    ask(spec + ",temperature=0,system=Be brief")
    versions = [(seen.headers["anthropic-version"], seen.body.get("temperature")) for seen in server.posts]
    assert versions == [("2026-10-21", None), ("2023-06-01", 0)] and server.posts[1].body["system"] == "Be brief"
    assert result["usage"]["input_tokens"] == 12 and "temperature" not in result["provenance"]["settings_sent"][0]


@pytest.mark.parametrize(("side", "sent"), [(16, 24), (2001, 20)])
def test_anthropic_takes_only_twenty_large_images(cli, serve, side, sent):
    from PIL import Image

    root = write_release("release", SMALL | {"slices": 24})
    Image.new("L", (side, 8)).save(root / "L3/extensions/images/T-0/axial_00.png")
    server = serve(message("T3"))
    cli("run", "npcbench:t400", "--data", root, "--model", f"anthropic:claude@{server.address}", "--limit", 1)
    assert [len(seen.images) for seen in server.posts] == [sent]


def test_openrouter_is_told_not_to_cut_and_gemini_counts_unlisted_thinking(ask, serve):
    server = serve(completion("A", usage={"prompt_tokens": 5, "completion_tokens": 1, "total_tokens": 56}))
    ask(f"openrouter:a/b@{server.address}")
    assert server.posts[0].body["transforms"] == []
    assert ask(f"gemini:g@{server.address}").json["results"][0]["usage"]["reasoning_tokens"] == 50


def test_ollama_is_never_left_to_cut_a_case(ask, serve):
    server = serve({"message": {"content": "A"}}, lambda seen: {"version": "0.30.0"})
    ask(f"ollama:m@{server.address},context=9000")
    body = server.posts[0].body
    assert (body["truncate"], body["shift"], body["options"]["num_ctx"]) == (False, False, 9000)
    assert "Upgrade" in ask(f"ollama:m@{serve('', lambda seen: {'version': '0.5.1'}).address}").stderr
    assert "ollama:" in ask(serve(completion("A") | {"system_fingerprint": "fp_ollama"}).spec).stderr


def test_vllm_scores_each_option_after_the_context(cli, ask, serve):
    def echo(seen):
        def scored(text):
            words = text.split()
            return {"tokens": words, "token_logprobs": [None] + [-0.1 if "Fabry" in word else -1 for word in words[1:]]}

        return {"choices": [{"index": at, "logprobs": scored(text)} for at, text in enumerate(seen.body["prompt"])]}

    assert value(ask(f"vllm:m@{serve(echo).address}/v1", task="likelihood").json["results"][0]) == 1
    assert sorted(cli("export").lines[0]["logliks"]) == [-3, -2, -2, -1.1]


def test_variants_of_one_model_and_its_repeats_share_no_reply(cli, serve):
    server = serve("A")
    models = ["--model", f"{server.spec},label=plain", "--model", f"{server.spec},temperature=1,label=warm"]
    ran = cli("run", "cupcase:choice", "--data", cup_file(1), *models, "--repeats", 3, "--json")
    assert [result["model"] for result in ran.json["results"][:2]] == ["plain", "warm"] and len(server.posts) == 6


@pytest.mark.parametrize(
    ("spec", "remedy"),
    [
        ("gpt-5", "PROVIDER:NAME"),
        ("opnai:gpt-5", "Use one of"),
        ("openai:gpt-5", "OPENAI_API_KEY"),
        ("openai:m@localhost:8000", "http://"),
        ("openai:m@http://user:secret@localhost/v1", "--api-key-env"),
        ("baseline:random,temprature=1", "temperature"),
        ("ollama:m,max_tokens=16384", "no room"),
    ],
)
def test_a_bad_spec_names_its_remedy(ask, spec, remedy):
    ran = ask(spec)
    assert ran.status == 2 and remedy in ran.stderr and "secret" not in ran.stderr


@pytest.mark.parametrize(("capabilities", "status"), [(["completion"], 2), (["completion", "vision"], 0)])
def test_ollama_is_sent_images_only_if_its_model_can_see(cli, serve, capabilities, status):
    server = serve(
        lambda seen: {"capabilities": capabilities} if seen.path == "/api/show" else {"message": {"content": "1"}}
    )
    ran = cli("run", "npcbench:path", "--data", write_release("release"), "--model", f"ollama:m@{server.address}")
    assert ran.status == status and any(seen.path == "/api/chat" for seen in server.posts) == (status == 0)
