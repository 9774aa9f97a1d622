import os
import random
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from support import COMMAND, COMPOSER, QUICK, cli, flows, refusal, result_of, run, settings

from idsbench.pipeline.clock import STAGES, Clock
from idsbench.readers import blocks
from idsbench.support.catalogue import GROUPS, options
from idsbench.sweeps.planning import plan

OPTIONS = [f"{group}={name}" for group in GROUPS for name in options(group)]
OWN = ["dataset=file", "dataset.path=a.csv"]


@pytest.mark.slow
def test_every_option_composes_and_is_listed():
    listing = dict(line.split(maxsplit=1) for line in cli("list").splitlines() if line)
    assert list(listing) == OPTIONS
    for option in OPTIONS:
        assert settings(option).model.seed == 0


@pytest.mark.parametrize("experiment", options("experiment"))
@pytest.mark.slow
def test_each_experiment_fills_a_run_folder(experiment):
    printed = cli("run", f"experiment={experiment}", "dataset=demo", "budget=smoke")
    (folder,) = Path("outputs").glob("*/*")
    result = result_of(folder)
    assert str(folder) in printed and "protocol strict" in printed and "SYNTHETIC" in printed
    assert (result["format"], result["status"], result["dataset"]["synthetic"]) == (1, "ok", True)
    assert result["metrics"]["test"]["accuracy"] > 0.6 and result["metrics"].keys() == {
        "test",
        "train",
        "entire",
    }
    assert list(result["seconds"]) == [
        "load",
        "normalize",
        "select",
        "tune",
        "train",
        "predict_test",
        "evaluate",
        "report",
        "total",
    ]
    for name in ("confusion_matrix.csv", "per_class.csv", "timing.csv", "report.html"):
        assert "synthetic" in (folder / name).read_text().lower()
    assert {"confusion", "roc", "precision_recall", "training"} <= {
        path.stem for path in folder.glob("figures/*.png")
    }
    assert (folder / "result.json").stat().st_mtime_ns == max(
        path.stat().st_mtime_ns for path in folder.glob("*.*")
    )


@pytest.mark.parametrize("seed", range(28))
@pytest.mark.slow
def test_a_sample_of_all_combinations_runs(seed):
    """Each option of each group comes up at least once."""
    rng, overrides = random.Random(seed), []
    for group in ("protocol", "preprocessing", "balancer", "selector", "tuner", "model"):
        names = random.Random(group).sample(list(options(group)), len(options(group)))
        overrides.append(f"{group}={names[(seed + seed // len(names)) % len(names)]}")
    for choices in (
        ["dataset.task=binary", "dataset.task=multiclass"],
        ["novelty=false", "novelty=true"],
        ["selector.scorer=knn", "selector.scorer=model"],
        ["preprocessing.encoding=ordinal", "preprocessing.encoding=one_hot"],
    ):
        overrides.append(rng.choice(choices))
    overrides += ["protocol.target=demo"] * ("protocol=transfer" in overrides)
    result = run(
        "run",
        *overrides,
        "dataset.rows=500",
        "false_alarm_budget=0.2",
        "selector.evaluations=3",
        "tuner.evaluations=2",
        "model.epochs=1",
    )
    assert result["status"] == "ok" and result["features"]["selected"]


def test_overrides_beat_an_experiment_and_a_saved_config_repeats_its_run():
    result = run(
        "first", "experiment=eodrnn_id", "dataset=demo", "model=gru", "selector.evaluations=5", "seed=3"
    )
    assert (result["config"]["model"]["name"], result["search"]["select"]["evaluations"]) == ("gru", 5)
    cli("run", "--config-path", "first", "hydra.run.dir=again")
    assert Path("first/predictions.parquet").read_bytes() == Path("again/predictions.parquet").read_bytes()
    run("filter", "selector=mutual_info", "model=knn")
    cli("run", "--config-path", "filter", "hydra.run.dir=same")
    assert result_of("same")["config"] == result_of("filter")["config"]


def test_a_saved_config_cannot_run_code():
    run("first", "model=knn")
    config = Path("first/config.yaml")
    config.write_text(config.read_text().replace("idsbench.models.knn.KNN", "planted.Model"))
    Path("first/planted.py").write_text("open('ran', 'w')")
    assert "outside idsbench" in refusal("run", "--config-path", "first") and not Path("ran").exists()


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ("model=grru", "no model=grru. Did you mean gru? The options are 'ae_rf'"),
        ("model.unit=3", "no key model.unit. Did you mean model.units=? The keys of model are"),
        ("sed=1", "no key sed. Did you mean seed=?"),
        ("classifier=gru", "Did you mean model=?"),
        ("epochs=3", "Did you mean model.epochs=?"),
        ("modl.units=3", "Did you mean model.units=?"),
        ("model=lightgbm model.n_estimators=3", "Did you mean model.trees=?"),
        ("model.steps=3", "write +model.steps=VALUE"),
        ("+extra=1", "no key extra"),
        ("+model.extra=1", "no key model.extra"),
        ("model.units=-1", "model.units=-1 is not valid: it should be greater"),
        ("seed=abc", "seed='abc' is not valid"),
        ("device=tpu", "'auto', 'cpu' or 'cuda'"),
        ("protocol.test_size=20", "protocol.test_size=20"),
        ("dataset.task=both", "'binary' or 'multiclass'"),
        ("selector=eo selector.scorer=svm", "selector.scorer"),
        ("tuner=mvo model.space.dropout.high=2", "model.space.dropout"),
        ("seed=0,1", "Add -m"),
        ("gru", "KEY=VALUE"),
        ("seed=${nothing}", "nothing"),
        ("-m model.units=8,0", "model.units=0"),
        ("-m seed=range(1000000)", "limit"),
    ],
)
def test_a_bad_config_fails_before_any_work(overrides, cause):
    assert cause in refusal("run", *overrides.split())
    assert not Path("outputs").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (None, "a.csv does not exist"),
        (lambda frame: frame.assign(label=""), "label column is empty"),
        (lambda frame: frame.assign(label="benign"), "one class only"),
        (lambda frame: frame[frame["label"] != "benign"], "benign"),
        (lambda frame: frame.assign(label=["worm"] + ["benign"] * 599), "Too few distinct rows"),
        (lambda frame: frame[["label"]].assign(a=1, b="x"), "constant"),
    ],
)
def test_bad_data_gives_one_message_and_a_failed_result(change, cause):
    if change:
        change(flows()).to_csv("a.csv", index=False)
    assert cause in refusal("run", *OWN, *QUICK, "hydra.run.dir=run")
    assert result_of("run")["status"] == "failed" and cause in result_of("run")["error"]


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_the_readers_keep_to_the_thread_limit(name, monkeypatch):
    frame, counts, interpret = flows(day=7), set(), blocks.interpret
    frame.to_csv("a.csv", index=False)
    frame.to_parquet("a.parquet")
    monkeypatch.setattr(blocks, "interpret", lambda *cells: counts.add(pa.cpu_count()) or interpret(*cells))
    run("run", *OWN, f"dataset.path={name}", "model=knn", "threads=1")
    assert counts == {1}


@pytest.mark.slow
def test_two_thousand_columns():
    frame = pd.DataFrame(np.random.default_rng(0).integers(9, size=(300, 2000)))
    frame.assign(label=(frame[7] > 4).astype(int)).to_csv("a.csv", index=False)
    features = run("run", *OWN, "selector=mutual_info", "selector.max_features=1", "model=knn")["features"]
    assert len(features["available"]) == 2000 and features["selected"] == ["7"]


def test_names_with_spaces_commas_and_accents():
    Path("mes données, été").mkdir()
    flows().rename(columns={"label": "Catégorie (finale)", "ttl": "durée"}).to_csv(
        "mes données, été/a=1.csv", index=False
    )
    overrides = [
        "dataset=file",
        "dataset.path=mes données, été/a=1.csv",
        "dataset.label=Catégorie (finale)",
        "dataset.drop=[durée,hops]",
        "model=knn",
    ]
    assert run("sortie, é", *overrides)["features"]["left_out"]["durée"] == "dataset.drop"
    assert "2 finished" in cli("run", *QUICK, *overrides, "-m", "seed=0,1", "hydra.sweep.dir=série, 2")


def test_nothing_finished_or_foreign_is_overwritten():
    run("run", "model=knn")
    before = Path("run/result.json").read_bytes()
    assert (
        "finished run" in refusal("run", "hydra.run.dir=run")
        and Path("run/result.json").read_bytes() == before
    )
    Path("mine/figures").mkdir(parents=True)
    assert "not from a run" in refusal("run", "hydra.run.dir=mine") and Path("mine/figures").exists()
    Path("file").touch()
    assert "file" in refusal("run", "hydra.run.dir=file/run")


def test_a_users_option_cannot_silently_lose_to_a_built_in_one():
    Path("own/selector").mkdir(parents=True)
    Path("own/selector/hho.yaml").touch()
    assert "Rename it" in refusal("run", "--config-dir", "own")


@pytest.mark.slow
def test_runs_that_start_together_share_the_cache_but_no_folder(monkeypatch):
    monkeypatch.setenv("IDSBENCH_CACHE", "cache")
    flows().to_csv("a.csv", index=False)
    started = [
        subprocess.Popen([*COMMAND, "run", *OWN, *QUICK, "model=knn"], stdout=subprocess.DEVNULL)
        for _ in range(8)
    ]
    assert [process.wait() for process in started] == [0] * 8
    assert (
        len(list(Path("outputs").glob("*/*/result.json"))) == 8 and len(list(Path("cache").rglob("*.*"))) == 1
    )


def test_ctrl_c_leaves_no_finished_folder():
    command = [
        *COMMAND,
        "run",
        "selector=eo",
        "selector.evaluations=4",
        "model.epochs=9999",
        "model.patience=null",
        "hydra.run.dir=run",
    ]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        assert "Selecting features" in running.stderr.readline()
        os.kill(running.pid, signal.SIGINT)
        assert running.stderr.read().strip() == "Interrupted." and running.wait() == 130
    assert Path("run/config.yaml").exists() and not Path("run/result.json").exists()
    assert run("run", "model=knn")["status"] == "ok"


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.slow
def test_ctrl_c_in_any_stage_leaves_a_folder_that_can_be_used_again(stage, monkeypatch):
    timed, searches = Clock.stage, ["selector=eo", "tuner=mvo", "model=knn", "dataset.rows=500"]

    @contextmanager
    def interrupted(clock, name):
        with timed(clock, name):
            yield
        if name == stage:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Clock, "stage", interrupted)
        patch.setattr("atexit.register", lambda *_: None)
        assert cli("run", *QUICK, *searches, "hydra.run.dir=run", status=130).endswith("Interrupted.\n")
    assert not Path("run/result.json").exists() and "no finished run" in refusal("report", "run")
    assert run("run", *searches)["status"] == "ok"


def test_each_job_of_a_sweep_resolves_its_own_seed():
    jobs = plan(COMPOSER, ["seed=3,4", "model.units=${seed}"])
    assert [job.config["model"]["units"] for job in jobs] == [3, 4]
    assert COMPOSER.config(["model.units=${seed}"])["model"]["units"] == 0


@pytest.mark.parametrize(("protocol", "test_sizes"), [("strict", [0.2]), ("paper", [0.2, 0.3])])
def test_naming_a_protocol_runs_that_part_of_a_study(protocol, test_sizes):
    one_method = [
        "study.baselines=false",
        "seed=0",
        "dataset=demo",
        "selector=none",
        "tuner=none",
        "model=knn",
    ]
    jobs = plan(COMPOSER, ["study=eodrnn_id", *one_method, f"protocol={protocol}"])
    assert [job.config["protocol"]["test_size"] for job in jobs] == test_sizes
    assert {job.config["protocol"]["name"] for job in jobs} == {protocol}


@pytest.mark.slow
def test_a_study_holds_the_system_its_controls_and_baselines():
    jobs = plan(COMPOSER, ["study=eodrnn_id", "study.seeds=2", "dataset=demo"])
    assert len(jobs) == 2 * 3 * 9
    methods = {tuple(job.config[part]["name"] for part in ("selector", "tuner", "model")) for job in jobs}
    assert methods > {
        ("eo", "choa", "drnn"),
        ("none", "choa", "drnn"),
        ("eo", "none", "drnn"),
        ("random_search", "random_search", "drnn"),
        ("none", "none", "lightgbm"),
    }
    papers = plan(
        COMPOSER, ["study=papers", "study.baselines=false", "seed=5", "dataset=demo", "protocol=strict"]
    )
    assert len({job.config["published"]["system"] for job in papers}) == 4 and {
        job.config["seed"] for job in papers
    } == {5}
