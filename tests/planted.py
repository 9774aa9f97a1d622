"""Results with planted scores."""

import copy

from support import COMPOSER, ROOT

from idsbench.runs.folder import read_result

TEMPLATE = read_result(ROOT / "tests/runs/format_1/ensemble")


def results(overrides, scores):
    config, made = COMPOSER.config(["experiment=mm_wmvedl", "dataset=demo", *overrides]), []
    for seed, score in enumerate(scores):
        made.append(
            copy.deepcopy(TEMPLATE)
            | {"config": config | {"seed": seed}, "seed": seed, "split": f"split {seed}"}
        )
        made[-1]["metrics"]["test"] |= {"macro_f1": score, "mean_ovr_accuracy": score / 2}
        made[-1]["protocol"] = config["protocol"]["name"]
    return made
