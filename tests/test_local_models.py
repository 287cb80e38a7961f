"""Real models, beside lm-eval, bert-score and Transformers' own loop."""

import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
import transformers
from support.cases import cup_file, cup_row, write_rows
from support.npcbench import SMALL, write_release

from hoofbeats.grading.bertscore import BertScore
from hoofbeats.models.local.tokens import Prompter
from hoofbeats.models.spec import Settings
from hoofbeats.records import Generate, Message

TEXT, VISION = "HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolVLM-256M-Instruct"


@pytest.fixture(autouse=True)
def _one_thread():
    """Tests run side by side, and PyTorch's threads spin while they wait for a busy core."""
    torch.set_num_threads(1)


@pytest.fixture(scope="module")
def tokenizer():
    return transformers.AutoTokenizer.from_pretrained(TEXT)


@pytest.fixture
def rows(cli, tmp_path):
    def exported(task, spec, *options, data=None):
        study = tmp_path / f"study{len(list(tmp_path.glob('study*')))}"
        ran = cli("run", task, "--data", data or cup_file(2), "--model", spec, "--study", study, *options)
        assert ran.status == 0, ran.stderr
        return cli("export", "--study", study).lines

    return exported


def tiny(folder, tokenizer, kind="Llama", **changes):
    torch.manual_seed(0)
    sizes = {
        "hidden_size": 64,
        "intermediate_size": 64,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
    }
    config = getattr(transformers, f"{kind}Config")(vocab_size=len(tokenizer), initializer_range=0.2, **sizes | changes)
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model


@torch.inference_mode()
def plain_logliks(model, tokenizer, rows):
    totals = []
    for row in rows:
        start = len(tokenizer.encode(row["prompt"]))
        for ids in (tokenizer.encode(row["prompt"] + text) for text in row["continuations"]):
            logprobs = model(torch.tensor([ids])).logits[0, start - 1 : -1].log_softmax(-1)
            totals.append(logprobs[range(len(ids) - start), ids[start:]].sum().item())
    return totals


def logliks(rows):
    return [total for row in rows for total in row["logliks"]]


def test_likelihood_and_greedy_text_agree_with_lm_eval(rows):
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    peer = HFLM(TEXT, dtype="float32", device="cpu")
    scored = rows("cupcase:likelihood", f"hf:{TEXT},device=cpu", "--reveal", "40,100", "--limit", 1)
    requests = [
        Instance("loglikelihood", {}, (row["prompt"], text), 0) for row in scored for text in row["continuations"]
    ]
    assert logliks(scored) == pytest.approx([total for total, _ in peer.loglikelihood(requests)], abs=1e-3)
    written = rows("cupcase:open", f"hf:{TEXT},device=cpu,chat_template=false,max_tokens=8")
    settings = {"until": ["\n"], "max_gen_toks": 8, "do_sample": False}
    texts = peer.generate_until([Instance("generate_until", {}, (row["prompt"], settings), 0) for row in written])
    assert [row["reply"].partition("\n")[0] for row in written] == texts


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("Llama", {}),
        ("Mistral", {"sliding_window": 16}),
        ("Qwen3", {"head_dim": 16}),
        ("Gemma2", {"sliding_window": 16, "head_dim": 16}),
        ("GPT2", {}),
    ],
)
def test_every_architecture_scores_and_writes_as_transformers_does_alone(rows, tokenizer, kind, changes):
    model = tiny("model", tokenizer, kind, **changes)
    scored = rows("cupcase:likelihood", "hf:model,device=cpu", "--reveal", "30,100")
    assert logliks(scored) == pytest.approx(plain_logliks(model, tokenizer, scored), abs=1e-3)
    for row in rows("cupcase:open", "hf:model,device=cpu,max_tokens=6,batch_size=3", "--reveal", "30,100"):
        ids = model.generate(torch.tensor([row["token_ids"]]), max_new_tokens=6, do_sample=False, pad_token_id=0)
        assert row["reply"] == tokenizer.decode(ids[0, -6:])


def test_an_adapter_changes_the_scores_as_peft_says(rows, tokenizer):
    from peft import LoraConfig, get_peft_model

    base = tiny("model", tokenizer)
    adapted = get_peft_model(base, LoraConfig(target_modules=["q_proj", "v_proj"], init_lora_weights=False)).eval()
    adapted.save_pretrained("adapter")
    scored = rows("cupcase:likelihood", "hf:model,adapter=adapter,device=cpu")
    assert logliks(scored) == pytest.approx(plain_logliks(adapted, tokenizer, scored), abs=1e-3)
    assert logliks(scored) != pytest.approx(logliks(rows("cupcase:likelihood", "hf:model,device=cpu")), abs=1e-2)


def test_a_quantised_checkpoint_loads(rows, tokenizer):
    tiny("model", tokenizer)
    config = transformers.BitsAndBytesConfig(load_in_8bit=True)
    quantised = transformers.AutoModelForCausalLM.from_pretrained("model", quantization_config=config, device_map="cpu")
    quantised.save_pretrained("small")
    tokenizer.save_pretrained("small")
    full, small = (logliks(rows("cupcase:likelihood", f"hf:{name},device=cpu")) for name in ("model", "small"))
    assert small != full and small == pytest.approx(full, rel=0.05)


def test_changed_weights_are_another_model(cli, tokenizer):
    command = ["run", "cupcase:likelihood", "--data", cup_file(1), "--model", "hf:model"]
    tiny("model", tokenizer)
    cli(*command)
    assert "from saved" in cli(*command).stderr
    tiny("model", tokenizer, num_hidden_layers=1)
    assert "from saved" not in cli(*command).stderr


def test_a_long_case_is_never_cut_and_an_impossible_budget_is_refused(cli, rows, tokenizer):
    tiny("model", tokenizer, max_position_embeddings=256)
    data = write_rows("long.jsonl", [cup_row(0), cup_row(1, clean_case_presentation="word " * 300)])
    for task in ("likelihood", "open"):
        assert [
            row["outcome"] == "too_long" for row in rows(f"cupcase:{task}", "hf:model,max_tokens=4", data=data)
        ] == [False, True]
    assert cli("run", "cupcase:open", "--data", data, "--model", "hf:model,max_tokens=256").status == 2


def test_a_token_that_spans_the_join_is_scored_for_every_option(tokenizer):
    scoring = Prompter(tokenizer, None, Settings(), "m").scoring("It is th", ["e end", "?"])
    assert [tokenizer.decode(ids[scoring.start :]) for ids in scoring.sequences] == [" the end", " th?"]


@pytest.mark.parametrize("template", ["{{ bos_token }}{{ messages[0].content }}", "{{ messages[0].content }}"])
def test_there_is_exactly_one_start_token(template):
    marking = transformers.AutoTokenizer.from_pretrained("FacebookAI/roberta-base", chat_template=template)
    ids = Prompter(marking, None, Settings(), "m").prompt(Generate((Message("user", "Hello"),)))
    assert ids == [marking.bos_token_id, *marking.encode("Hello", add_special_tokens=False)]


def test_bertscore_agrees_with_its_authors_package(cli):
    import bert_score

    replies, golds = (
        ["Fabry's disease.", "An inflamed aorta", "Gout"],
        ["Fabry disease.", "Takayasu arteritis.", "Whipple disease."],
    )
    expected = bert_score.score(replies, golds, model_type="FacebookAI/roberta-base", num_layers=10)[2].tolist()
    assert BertScore("FacebookAI/roberta-base").f1([*zip(replies, golds, strict=True)]) == pytest.approx(
        expected, abs=1e-4
    )
    file = write_rows("replies.jsonl", [{"id": at, "response": text} for at, text in enumerate(replies)])
    options = ["--predictions", file, "--protocol", "paper", "--bertscore", "FacebookAI/roberta-base", "--json"]
    metrics = cli("score", "cupcase:open", "--data", cup_file(3), *options).json["results"][0]["metrics"]
    assert (
        metrics["bertscore_floor"]["value"]
        < metrics["bertscore"]["value"]
        == pytest.approx(sum(expected) / 3, abs=1e-4)
    )


def test_the_pixels_reach_a_real_vision_model(rows):
    from PIL import Image

    root = write_release("release", SMALL | {"path": 2})
    inputs = root / "L3/inputs/Path.jsonl"
    inputs.write_text(inputs.read_text().replace("Path?", "What colour is this image? Answer in one word."))
    for at, colour in enumerate(("red", "blue")):
        Image.new("RGB", (64, 64), colour).save(root / f"L3/assets/Path-{at}.png")
    spec = f"hf:{VISION},max_tokens=3,processor.do_image_splitting=false"
    said = [
        row["reply"].strip(" .").lower() for row in rows("npcbench:path", spec, "--control", "other-images", data=root)
    ]
    assert said == ["red", "blue", "blue", "red"]


def test_a_real_server_gives_the_local_models_replies(rows):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [
        Path(sys.executable).with_name("transformers"),
        "serve",
        TEXT,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with subprocess.Popen(
        [*command, "--dtype", "float32", "--device", "cpu"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            local = rows("cupcase:choice", f"hf:{TEXT},max_tokens=4,device=cpu")
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            served = rows("cupcase:choice", f"openai:{TEXT}@http://127.0.0.1:{port}/v1,max_tokens=4,temperature=0")
        finally:
            server.kill()
    assert [row["reply"].strip() for row in served] == [row["reply"].strip() for row in local]
