import json

import pytest
from support.cases import gold_of, patient, rare_row, value, write_rows

LIST = "1. Gout\n2. Psoriasis\n3. {}\n4. Asthma\n5. Migraine"


def as_chat(row, task):
    user = row["case_report"] + (f"\n\nTest Results:\n{row['test_results']}" if task == "rdc" else "")
    said = {"system": "Help.", "user": user, "assistant": f"The likeliest diagnosis here is **{row['diagnosis']}**."}
    messages = [{"role": role, "content": text} for role, text in said.items()]
    return {"messages": messages, "metadata": {"case_id": row["_id"], "disease_id": row["Orpha_id"]}}


@pytest.fixture
def data():
    return write_rows("rare/RDC_benchmark.jsonl", map(rare_row, range(12)))


@pytest.mark.parametrize("task", ["rds", "rdc"])
def test_the_gold_in_a_chat_row_never_reaches_the_model(cli, serve, task):
    server = serve(lambda seen: LIST.format(gold_of(seen.prompt)))
    rows = write_rows("chat.jsonl", [as_chat(rare_row(number), "rdc") for number in range(6)])
    result = cli("run", f"rarearena:{task}", "--data", rows, "--model", server.spec, "--json").json["results"][0]
    assert [value(result, name) for name in ("top1_score2", "top3_score2", "mrr")] == pytest.approx([0, 1, 1 / 3])
    assert not any(gold_of(seen.prompt) in json.dumps(seen.body) for seen in server.posts)
    assert all(("Assay" in seen.prompt) == (task == "rdc") for seen in server.posts)


def test_filters_and_breakdowns(cli, serve, data):
    server = serve(lambda seen: gold_of(seen.prompt) if patient(seen.prompt) % 2 else "Gout")
    options = ["--where", "published>=2018", "--by", "sex", "--by", "category", "--json"]
    result = cli("run", "rarearena:rds", "--data", data, "--model", server.spec, *options).json["results"][0]
    by_sex = {sex: (group["n"], value(group, "top1_score2")) for sex, group in result["subgroups"]["sex"].items()}
    assert by_sex == {"female": (4, 1), "male": (3, 0)}
    assert len(result["subgroups"]["category"]) > 1


def test_the_strict_rule_credits_only_small_direct_parents(cli):
    rows = [rare_row(number, diagnosis="Crohn disease", Orpha_id=str(number)) for number in range(2)]
    parents = [[{"parent": "Inflammatory bowel disease", "parent_disease_count": count}] for count in (10, 11)]
    hypernyms = [{"Orphanetid": str(at), "name": "Crohn disease", "parents": own} for at, own in enumerate(parents)]
    write_rows("rare/orphanet_hypernym.json", [hypernyms])
    answers = [{"ID": row["_id"], "model_answer": "1. Inflammatory bowel disease;"} for row in rows]
    files = ["--data", write_rows("rare/rows.jsonl", rows), "--predictions", write_rows("answers.jsonl", answers)]
    result = cli("score", "rarearena:rds", *files, "--json").json["results"][0]
    assert [value(result, f"top1_{name}") for name in ("score2", "score1", "strict_score1")] == [0, 1, 0.5]


def test_each_disease_counts_once_in_the_per_disease_mean(cli):
    rows = [rare_row(number) for number in (0, 6, 12, 1)]
    answers = [{"_id": row["_id"], "answer": "1. Fabry disease"} for row in rows]
    files = ["--data", write_rows("rows.jsonl", rows), "--predictions", write_rows("answers.jsonl", answers)]
    result = cli("score", "rarearena:rds", *files, "--json").json["results"][0]
    assert (value(result), value(result, "top1_score2_per_disease")) == (0.75, 0.5)


def test_only_uncertain_pairs_go_to_the_judge_and_each_only_once(cli, serve):
    judge = serve('{"reason": "so it is", "relation": "different"}')
    pairs = [("Mitral stenosis", "MS"), ("Gout", "gout"), ("Mitral stenosis", "MS")]
    file = write_rows("pairs.jsonl", [{"gold": gold, "prediction": said} for gold, said in pairs])
    assert [row["certain"] for row in cli("grade", file, "--json").lines] == [False, True, False]
    for _ in range(2):
        graded = cli("grade", file, "--judge", judge.spec, "--json").lines
    assert [row["relation"] for row in graded] == ["different", "same", "different"]
    assert len(judge.posts) == 1


def test_an_unreadable_verdict_is_ungraded_and_asked_again(cli, serve):
    judge = serve("High-grade tumour, so: same. Or different.")
    rows = write_rows("rows.jsonl", [rare_row(0, diagnosis="Mitral stenosis")])
    command = ["run", "rarearena:rds", "--data", rows, "--model", serve("1. MS").spec, "--judge", judge.spec, "--json"]
    ran = cli(*command)
    assert (ran.status, ran.json["results"][0]["outcomes"], len(judge.posts)) == (3, {"ungraded": 1}, 3)
    judge.script = lambda seen: '```json\n{"relation": "Same"}\n```'
    assert value(cli(*command).json["results"][0]) == 1


def test_the_paper_protocol_sends_the_judge_every_case(cli, serve, data):
    judge = serve('{"diagnoses": [{"name": "Gout", "relation": "broader", "strict": 0}]}')
    model = serve("1. Gout")
    options = ["--model", model.spec, "--judge", judge.spec, "--protocol", "paper", "--limit", 6, "--json"]
    result = cli("run", "rarearena:rdc", "--data", data, *options).json["results"][0]
    assert (len(judge.posts), value(result, "top1_score1"), model.posts[0].body["temperature"]) == (6, 1, 0.1)


def test_a_judge_that_is_out_of_reach_stops_the_run_before_any_call(cli, serve, data):
    model, judge = serve("1. Gout"), serve("")
    judge.stop()
    ran = cli("run", "rarearena:rds", "--data", data, "--model", model.spec, "--judge", judge.spec)
    assert (ran.status, model.posts) == (1, [])


def test_the_justified_prompt_is_another_experiment(cli, serve, data):
    server = serve(lambda seen: f"1. **{gold_of(seen.prompt)}** - fits the signs, unlike gout.")
    for prompt in ([], ["--prompt", "justified"]):
        ran = cli("run", "rarearena:rds", "--data", data, "--model", server.spec, *prompt, "--json")
    assert (len(server.posts), value(ran.json["results"][0])) == (24, 1)
