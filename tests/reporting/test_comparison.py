"""Statistics against SciPy, on results with planted scores."""

import io

import numpy as np
import pandas as pd
import pytest
from planted import TEMPLATE, results
from scipy import stats

from idsbench.evaluation import statistics
from idsbench.reporting import claim_tables
from idsbench.reporting import cohort_tables as tables
from idsbench.reporting.cohorts import cohorts, cost_seconds
from idsbench.reporting.tables import as_csv

ARMS = {
    "MM-WMVEDL: hho_efdm + ensemble": [],
    "random_search + ensemble": ["selector=random_search"],
    "ensemble": ["selector=none"],
    "lightgbm": ["selector=none", "model=lightgbm"],
}
SYSTEM = next(iter(ARMS))
SCORES = pd.DataFrame(
    np.random.default_rng(0).normal([0.9, 0.9, 0.85, 0.95], 0.01, (10, 4)), columns=list(ARMS)
)


def frame(table):
    return pd.read_csv(io.BytesIO(as_csv(table, []))).set_index(
        "Control" if table.name == "paired" else table.columns[0]
    )


@pytest.fixture(scope="module")
def everything():
    found = [result for label, overrides in ARMS.items() for result in results(overrides, SCORES[label])]
    return [found[at] for at in np.random.default_rng(0).permutation(len(found))]


def test_the_leaderboard_has_t_intervals_and_counts_a_repeat_once(everything):
    (cohort,) = cohorts(everything + everything[:5], "macro_f1")
    board = frame(tables.leaderboard(cohort, "macro_f1"))
    assert list(board.index) == list(SCORES.mean().sort_values(ascending=False).index) and set(
        board["Seeds"]
    ) == {10}
    for label, (mean, margin) in board[["Macro F1", "Macro F1 margin"]].iterrows():
        assert (mean - margin, mean + margin) == pytest.approx(
            stats.ttest_1samp(SCORES[label], 0).confidence_interval()
        )


def test_tests_equal_scipy_on_runs_paired_by_split(everything):
    (cohort,) = cohorts(everything, "macro_f1")
    paired = frame(tables.paired_differences(cohort, "macro_f1")).query("Method == @SYSTEM")
    assert paired["Verdict"].to_dict() == {
        "lightgbm": "worse",
        "random_search + ensemble": "no difference shown",
        "ensemble": "better",
    }
    for control, row in paired.iterrows():
        assert row["p"] == pytest.approx(stats.wilcoxon(SCORES[SYSTEM], SCORES[control]).pvalue)
        assert row["Difference"] == pytest.approx((SCORES[SYSTEM] - SCORES[control]).mean())
    anova, friedman = frame(tables.overall_tests(cohort, "macro_f1")).to_numpy()
    np.testing.assert_allclose(anova, stats.f_oneway(*SCORES.T.to_numpy()))
    assert friedman[0] == pytest.approx(stats.friedmanchisquare(*SCORES.T.to_numpy()).statistic)
    assert frame(tables.ranks(cohort, "macro_f1"))["Mean rank"].to_dict() == pytest.approx(
        SCORES.rank(axis=1, ascending=False).mean().to_dict()
    )


def test_holm_and_stability_by_hand():
    np.testing.assert_allclose(
        statistics.holm([0.01, 0.04, 0.03, 0.005, 0.9]), [0.04, 0.09, 0.09, 0.025, 0.9]
    )
    assert statistics.stability([{"a", "b"}, {"b", "c"}, {"a", "b"}]) == pytest.approx(
        (1 / 3 + 1 + 1 / 3) / 3
    )


def test_a_verdict_follows_the_ranks_and_not_the_mean():
    """Eleven small gains and one large loss: the ranks sum to 66 against 12, and p is 140 / 4096."""
    differences = np.r_[np.arange(1, 12) / 1000, -0.5]
    assert statistics.paired_verdicts([differences]) == [(140 / 4096, 140 / 4096, "better")]
    assert statistics.paired_verdicts([differences], lower_is_better=True)[0][2] == "worse"
    both = statistics.paired_verdicts([differences, differences[:3]])
    assert [verdict for *_, verdict in both] == ["no difference shown", "too few seeds"]


@pytest.mark.parametrize("comparisons", [1, 3, 4, 13])
def test_the_fewest_pairs_that_can_be_significant(comparisons):
    pairs = statistics.pairs_needed(comparisons)
    enough, fewer = (
        comparisons * stats.wilcoxon(np.arange(1, count + 1)).pvalue for count in (pairs, pairs - 1)
    )
    assert enough < 0.05 <= fewer


def test_five_seeds_are_called_too_few(everything):
    (cohort,) = cohorts([result for result in everything if result["seed"] < 5], "macro_f1")
    assert set(frame(tables.paired_differences(cohort, "macro_f1"))["Verdict"]) == {"too few seeds"}


def test_data_protocols_and_budgets_are_never_pooled():
    found = [
        result
        for change in ([], ["protocol=paper"], ["protocol.test_size=0.2"], ["budget=smoke"], [])
        for result in results(change, [0.9])
    ]
    found[-1]["dataset"]["identity"] = "other rows"
    assert len(cohorts(found, "macro_f1")) == 5


def test_arms_that_differ_in_any_setting_stay_apart_and_controls_need_an_equal_budget():
    found = (
        results([], [0.9])
        + results(["model.units=8"], [0.8])
        + results(["selector=random_search", "selector.evaluations=9"], [0.7])
    )
    (cohort,) = cohorts(found, "macro_f1")
    assert [arm.label for arm in cohort.arms[:2]] == [
        f"{SYSTEM} [model.units=64]",
        f"{SYSTEM} [model.units=8]",
    ]
    assert not cohort.arms[2].is_control_for(cohort.arms[0])


def test_a_claim_meets_its_own_metric_and_only_the_papers_system(everything):
    claims = frame(claim_tables.claimed_and_measured(cohorts(everything, "macro_f1"))).set_index("Metric")
    assert len(claims) == 4
    assert claims.loc["Mean one-vs-rest accuracy", ["Claimed", "Measured"]].tolist() == pytest.approx(
        [0.9967, SCORES[SYSTEM].mean() / 2]
    )


def test_a_reused_stage_costs_what_it_first_cost():
    assert (
        cost_seconds({"seconds": dict.fromkeys(TEMPLATE["seconds"], 1.0), "reused": {"select": 60.0}}) == 64
    )


def test_runs_of_different_versions_are_not_pooled():
    old, new = (results(["selector=none"], [score] * 3) for score in (0.8, 0.9))
    for result in new:
        result["environment"]["versions"]["idsbench"] = "9.0"
    (cohort,) = cohorts(old + new, "macro_f1")
    found = {arm.label: arm.values("macro_f1").tolist() for arm in cohort.arms}
    assert found == {"ensemble [version=9.0]": [0.9] * 3, "ensemble [version=0.1.0]": [0.8] * 3}


def test_rounding_errors_break_no_ties():
    hits, gains = np.arange(900, 910), np.array([1, 1, 1, -1, 1, 2, -1, 1, 2, 1])
    found = results([], (hits + gains) / 1000) + results(["selector=none"], hits / 1000)
    paired = frame(tables.paired_differences(cohorts(found, "macro_f1")[0], "macro_f1"))
    assert paired["p"].tolist() == pytest.approx([stats.wilcoxon(gains).pvalue])


def test_friedmans_p_is_exact_for_few_blocks():
    """Of the 6³ ways to rank three methods three times, 6 agree throughout. χ² would give 0.0498."""
    assert statistics.friedman(np.array([[1.0, 2, 3]] * 3))[1][1] == pytest.approx(6 / 216, abs=0.004)
    large = np.random.default_rng(0).random((11, 7))
    assert statistics.friedman(large)[1] == pytest.approx(tuple(stats.friedmanchisquare(*large.T)))
