import choix
import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score
from support.cases import gold_of, patient, rare_row, write_rows
from support.studies import run_rare

import hoofbeats
from hoofbeats.reviewing.desk import Desk
from hoofbeats.stats.agreement import cohen_kappa, krippendorff_alpha
from hoofbeats.stats.ratings import Games, bradley_terry, elo
from hoofbeats.study import Study
from hoofbeats.study.labels import NewLabel
from hoofbeats.study.subjects import Marking


def label_everything(answers_for):
    with Study("hoofbeats-study") as study:
        desk = Desk(study.labels)
        study.labels.add(
            NewLabel(name, rater, "test", Marking(answers_for(desk.subjects[name])))
            for rater in desk.team.values()
            for name in desk.queue(rater)
        )


def test_the_statistics_agree_with_independent_libraries():
    dice = np.random.default_rng(0)
    first = dice.integers(0, 3, 150)
    second, third = (np.where(dice.random(150) < 0.7, first, dice.integers(0, 3, 150)) for _ in range(2))
    clusters, weights = np.arange(150), dice.random(150) + 0.5
    assert cohen_kappa(first, second, clusters, weights).value == pytest.approx(
        cohen_kappa_score(first, second, sample_weight=weights)
    )
    counts = sum(np.eye(3)[rater] for rater in (first, second, third))
    expected = krippendorff.alpha([first, second, third], level_of_measurement="nominal")
    assert krippendorff_alpha(counts, clusters, np.ones(150)).value == pytest.approx(expected)
    other, won = (first + dice.integers(1, 3, 150)) % 3, dice.random(150) < 0.3 + 0.2 * first
    ratings = np.array([one.value for one in bradley_terry(Games(first, other, won * 1.0), 3, clusters)])
    strengths = choix.ilsr_pairwise(
        3, [pair if wins else pair[::-1] for *pair, wins in zip(first, other, won, strict=True)]
    )
    assert (ratings - 1500) * np.log(10) / 400 == pytest.approx(strengths, abs=1e-5)
    assert elo(Games(np.array([0]), np.array([1]), np.array([1.0])), 2) == [1516, 1484]


def test_a_model_that_the_grader_wrongs_is_corrected_and_named(cli, serve):
    """Half of one model's answers are right in words that the grader does not know."""

    def model(name, otherwise):
        def answer(messages):
            number = patient(prompt := messages[-1]["content"])
            return f"1. {gold_of(prompt) if number % 2 else f'{otherwise} {number} disease'}"

        return hoofbeats.Model(answer, name=name, version="1", label=name)

    data = write_rows("rare.jsonl", map(rare_row, range(600)))
    hoofbeats.run("rarearena:rds", [model("plain", "Wrong"), model("odd", "Right")], data=data, quiet=True)
    narrow, wide = (cli("review", "--width", width, "--json").json["needed"] for width in (0.05, 0.1))
    assert narrow["correction"] > wide["correction"] > 0 and wide["agreement"] == 196
    hoofbeats.review(raters="a,b", kind="diagnosis", size=150)
    label_everything(lambda subject: {"relation": "different" if "Wrong" in subject.prediction else "same"})
    judges = [serve(f'{{"relation": "{word}"}}').spec + f",label={word}" for word in ("same", "different")]
    found = cli("calibrate", "--judge", judges[0], "--judge", judges[1], "--json").json
    plain, odd, lead = found["corrected"]
    assert (plain["automatic"]["value"], odd["automatic"]["value"], lead["automatic"]["value"]) == (0.5, 0.5, 0)
    for row, truth in ((plain, 0.5), (odd, 1), (lead, -0.5)):
        assert row["corrected"]["low"] <= truth <= row["corrected"]["high"] < row["corrected"]["low"] + 0.25
    assert (plain["is_favoured"], odd["is_favoured"]) == (True, False)
    agreements = {one["grader"]: one for one in found["agreements"]}
    assert agreements["rater against rater"]["alpha"]["value"] == agreements["same"]["sensitivity"]["value"] == 1
    assert agreements["different"]["specificity"]["value"] == 1 > agreements["offline grader"]["agreement"]["value"]
    assert "wronged" in cli("calibrate").stdout


def test_the_arena_rates_models_and_exports_training_rows(cli):
    run_rare({"strong": 0.9, "weak": 0.2}, 40)
    hoofbeats.review(kind="arena")

    def prefer_the_strong(subject):
        winner, loser = "AB" if subject.contenders[0].model == "strong" else "BA"
        return {"winner": winner, f"{winner} safety": "1", f"{loser} safety": "4", "correction": "1. Better"}

    label_everything(prefer_the_strong)
    leaders = {one.scope: one.model for one in reversed(hoofbeats.calibrate().ratings)}
    assert (leaders["overall"], leaders["safety"]) == ("strong", "weak") and any(
        "category" in scope for scope in leaders
    )
    withheld = cli("export", "--format", "dpo")
    assert withheld.stdout == "" and "published test set" in withheld.stderr
    preferences, corrections = (
        cli("export", "--format", name, "--include-test-cases").lines for name in ("dpo", "chat")
    )
    assert len(preferences) == 40 and {row["metadata"]["winner_model"] for row in preferences} == {"strong"}
    assert "Patient" in preferences[0]["prompt"][0]["content"] and preferences[0]["chosen"][0]["role"] == "assistant"
    assert corrections[0]["messages"] == [*preferences[0]["prompt"], {"role": "assistant", "content": "1. Better"}]


def test_labels_made_elsewhere_give_a_judges_agreement(cli):
    pairs = [(1, 1), (1, 1), (0, 0), (0, 1), (None, 1)]
    rows = [{"gold": "Gout", "prediction": "Podagra", "label": label, "other_label": other} for label, other in pairs]
    cli("review", "--import", write_rows("labels.jsonl", rows))
    other = next(one for one in hoofbeats.calibrate().agreements if one.grader == "other")
    assert (other.n, other.agreement.value, other.kappa.value, other.specificity.value) == (4, 0.75, 0.5, 0.5)


def test_the_dermatologists_labels_give_the_published_agreement(cli, real_data):
    cli("review", "--import", real_data / "graded/graded.jsonl")
    gpt4 = next(one for one in hoofbeats.calibrate().agreements if one.grader == "gpt4")
    assert (gpt4.n, round(gpt4.agreement.value, 3), round(gpt4.kappa.value, 2)) == (286, 0.885, 0.74)
