import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from support.cases import cup_file, rare_row, right_letter, two_in_three, write_rows
from support.servers import completion
from support.studies import is_right, run_rare

import hoofbeats
from hoofbeats.stats.paired import holm, sign_flip_test

SKILLS = {"strong": 0.9, "good": 0.55, "alike": 0.5}


def test_the_tests_agree_with_scipy_and_statsmodels():
    dice = np.random.default_rng(1)
    first, second = dice.random(200) < 0.6, dice.random(200) < 0.5
    table = [[0, (first & ~second).sum()], [(~first & second).sum(), 0]]
    assert sign_flip_test(first * 1.0 - second, np.arange(200)) == pytest.approx(mcnemar(table).pvalue)
    clusters, differences = np.repeat(np.arange(12), 3), dice.integers(-1, 2, 36) * 1.0
    totals = np.bincount(clusters, differences)
    exact = stats.permutation_test((totals,), np.sum, permutation_type="samples", n_resamples=np.inf)
    assert sign_flip_test(differences, clusters) == pytest.approx(exact.pvalue)
    assert holm(ps := [0.01, 0.04, 0.03, 0.5]) == pytest.approx(multipletests(ps, method="holm")[1])


def test_the_leaderboard_groups_models_that_cannot_be_told_apart(cli):
    run_rare(SKILLS)
    (board,) = cli("compare", "--json").json["leaderboards"]
    letters = {one["model"]: one["letters"] for one in board["standings"]}
    assert letters["good"] == letters["alike"] != letters["strong"]
    pair = next(pair for pair in board["pairs"] if (pair["first"], pair["second"]) == ("strong", "good"))
    lead = np.mean([is_right("strong", at, 0.9) - is_right("good", at, 0.55) for at in range(120)])
    assert (pair["difference"]["value"], pair["clusters"]) == (pytest.approx(lead), 60)
    assert 0.1 < board["detectable"] < 0.25 and "strong leads" in cli("compare").stdout


def test_groups_subgroups_cutoff_and_repeats(cli):
    run_rare(SKILLS, repeats=2)
    options = ["--group", "big=strong", "--group", "small=good,alike", "--by", "sex", "--by", "age", "--cutoff", "2019"]
    (board,) = cli("compare", *options, "--json").json["leaderboards"]
    assert board["group_pairs"][0]["significant"] and set(board["subgroups"]) == {"sex", "age_group"}
    assert (board["cutoffs"][0]["before"]["n"], board["cutoffs"][0]["after"]["n"]) == (60, 60)
    assert [(len(one["scores"]), one["changed"]) for one in board["repeats"]] == [(2, 0)] * 3


def test_cases_that_a_training_file_holds_are_left_out(cli):
    run_rare(SKILLS)
    train = write_rows("train.jsonl", [{"messages": [{"content": rare_row(at)["case_report"]}]} for at in range(10)])
    (board,) = cli("compare", "--train", train, "--json").json["leaderboards"]
    assert (board["n"], board["overlap"]["ids"]) == (110, [rare_row(at)["_id"] for at in range(10)])


def test_runs_under_different_conditions_are_never_pooled_unnoticed():
    run_rare({"one": 0.5})
    run_rare({"two": 0.5}, protocol="paper")
    apart, pooled = hoofbeats.compare().leaderboards, hoofbeats.compare(pool=True).leaderboards
    assert (
        (len(apart), len(pooled)) == (2, 1)
        and "protocol" in apart[0].warnings[0]
        and "protocol" in pooled[0].warnings[0]
    )


def test_a_ranking_that_truncation_could_reverse_is_flagged(cli, serve):
    cut = serve(lambda seen: right_letter(seen.prompt) if "Patient 1" in seen.prompt else completion("", "length"))
    cli(
        "run",
        "cupcase:choice",
        "--data",
        cup_file(),
        "--model",
        serve(two_in_three).spec,
        "--model",
        cut.spec + ",label=cut",
    )
    (reversal,) = cli("compare", "--json").json["leaderboards"][0]["reversals"]
    assert (reversal["model"], reversal["causes"]) == ("cut", ["truncated"])


@pytest.mark.parametrize(
    ("baseline", "tolerance", "status"),
    [("strong", "2%", 4), ("strong", "0.6", 0), ("weak", "0", 0), ("absent", "0", 2)],
)
def test_the_regression_gate_sets_the_exit_status(cli, baseline, tolerance, status):
    run_rare({"strong": 0.9, "weak": 0.5})
    assert cli("compare", "--baseline", baseline, "--tolerance", tolerance).status == status


def test_studies_made_apart_merge_into_what_one_would_hold(cli):
    run_rare(SKILLS, 20, study="whole")
    for name, skill in SKILLS.items():
        run_rare({name: skill}, 20, study=name)
    assert cli("merge", *SKILLS, "--json").json["replies"] == 60
    assert cli("merge", *SKILLS, "--json").json == {"replies": 0, "results": 0, "labels": 0}
    for command in (["export"], ["compare", "--json"]):
        assert cli(*command).stdout == cli(*command, "--study", "whole").stdout
