"""Statistics over seeds."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy import stats

LEVEL = 0.05
SHUFFLES = 19_999
DIGITS = 12  # Rank tests round to these, or rounding errors would break ties.


def mean_and_margin(values: Sequence[float] | np.ndarray) -> tuple[float, float | None]:
    """The mean, and half the width of its 95% t interval."""
    if len(values) < 2:
        return float(np.mean(values)), None
    return float(np.mean(values)), float(
        stats.t.ppf(1 - LEVEL / 2, len(values) - 1) * np.std(values, ddof=1) / len(values) ** 0.5
    )


def wilcoxon(differences: np.ndarray) -> float:
    """The two-sided p-value of the signed-rank test."""
    differences = differences.round(DIGITS)
    return float(stats.wilcoxon(differences).pvalue) if differences.any() else 1.0


def holm(p_values: Sequence[float]) -> np.ndarray:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted


def pairs_needed(comparisons: int) -> int:
    """The fewest pairs with which one of so many signed-rank tests can survive Holm's correction."""
    return math.floor(math.log2(2 * comparisons / LEVEL)) + 1


def paired_verdicts(
    differences: Sequence[np.ndarray], lower_is_better: bool = False
) -> list[tuple[float, float, str]]:
    """For each comparison's paired differences: Wilcoxon's p-value, Holm's, and what they show."""
    raw, found = list(map(wilcoxon, differences)), []
    for own, p, adjusted in zip(differences, raw, holm(raw), strict=True):
        if adjusted < LEVEL:
            is_higher = np.median(own[own.round(DIGITS) != 0]) > 0
            verdict = "better" if is_higher != lower_is_better else "worse"
        else:
            verdict = "too few seeds" if len(own) < pairs_needed(len(raw)) else "no difference shown"
        found.append((p, float(adjusted), verdict))
    return found


def anova(samples: Sequence[np.ndarray]) -> tuple[float, float] | None:
    """F and its p-value, or None where they are undefined."""
    if len(samples) < 2 or not any(np.ptp(sample) for sample in samples):
        return None
    found = stats.f_oneway(*samples)
    return float(found.statistic), float(found.pvalue)


def _shuffled_p(table: np.ndarray) -> float:
    """How often the mean ranks lie as far apart once each block's are shuffled."""
    ranks, rng = stats.rankdata(table, axis=1), np.random.default_rng(0)
    sums = np.zeros((SHUFFLES, table.shape[1]))
    for block in ranks:
        sums += rng.permuted(np.tile(block, (SHUFFLES, 1)), axis=1)
    as_far = np.square(sums).sum(axis=1) >= np.square(ranks.sum(axis=0)).sum() - 1e-9
    return float((as_far.sum() + 1) / (SHUFFLES + 1))


def friedman(table: np.ndarray) -> tuple[np.ndarray, tuple[float, float] | None]:
    """For a table of (split, method) where more is better: mean ranks, and χ² with its p-value if defined."""
    table = table.round(DIGITS)
    ranks = stats.rankdata(-table, axis=1).mean(axis=0)
    if table.shape[0] < 2 or table.shape[1] < 3 or not np.ptp(table, axis=1).any():
        return ranks, None
    found = stats.friedmanchisquare(*table.T)
    is_large = table.shape[0] > 10 and table.shape[1] > 6  # Only then does the statistic follow χ².
    return ranks, (float(found.statistic), float(found.pvalue) if is_large else _shuffled_p(table))


def critical_difference(methods: int, datasets: int) -> float:
    """Nemenyi's: how far apart two mean ranks must be to count as different."""
    spread = stats.studentized_range.ppf(1 - LEVEL, methods, np.inf) / math.sqrt(2)
    return float(spread * math.sqrt(methods * (methods + 1) / (6 * datasets)))


def datasets_needed(methods: int) -> int:
    """Two methods get a signed-rank test. Below five datasets, Nemenyi's approximation is too rough."""
    return pairs_needed(1) if methods == 2 else 5


def stability(subsets: Sequence[set[str]]) -> float | None:
    """The mean Jaccard index over pairs of subsets."""
    overlaps = [len(one & other) / len(one | other) for one, other in combinations(subsets, 2)]
    return float(np.mean(overlaps)) if overlaps else None
