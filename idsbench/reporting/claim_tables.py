"""What the papers report, beside what was measured."""

from idsbench.evaluation.metrics import METRICS
from idsbench.pipeline.result import Result
from idsbench.reporting.cohort_tables import cohort_title, estimate, split_ratio
from idsbench.reporting.cohorts import Arm, Cohort, is_published_system
from idsbench.reporting.tables import Cell, Table, measure


def claims_for(config: dict) -> list[dict]:
    """The paper's claims on this run's data and at its split ratio, where the paper has those."""
    claims = (config.get("published") or {}).get("claims", [])
    claims = [claim for claim in claims if claim["dataset"] == config["dataset"]["name"]] or claims
    return [claim for claim in claims if claim["test_size"] == config["protocol"]["test_size"]] or claims


def _setting(claim: dict) -> str:
    return claim["dataset"] + (f", {split_ratio(claim['test_size'])}" if claim["test_size"] else "")


def published_table(result: Result) -> Table:
    config, test = result["config"], result["metrics"]["test"]
    published = config.get("published") or {"system": "", "note": ""}
    rows: list[list[Cell]] = []
    for claim in claims_for(config):
        metric = claim["metric"]
        figures = [measure(metric, value) for value in (claim["value"], test.get(metric))]
        rows.append([_setting(claim), claim["called"], METRICS[metric].title, *figures])
    title = f"{published['system']} as published, and this run on {config['dataset']['name']}"
    columns = ["Paper's setting", "Paper's word", "What it measures", "Published", "This run"]
    changed = "" if is_published_system(config) else "This run changes parts of the paper's system. "
    return Table("published", title, columns, rows, changed + published["note"])


def _systems(arm: Arm) -> dict[str, dict]:
    """By name, the config of each published system that the arm's runs are."""
    configs = (run["config"] for run in arm.runs.values())
    return {config["published"]["system"]: config for config in configs if is_published_system(config)}


def claimed_and_measured(cohorts: list[Cohort]) -> Table:
    rows: list[list[Cell]] = []
    notes = {}
    for cohort in cohorts:
        here = cohort_title(cohort) + ", synthetic" * cohort.example["dataset"]["synthetic"]
        for arm in cohort.arms:
            for system, config in _systems(arm).items():
                notes[system] = f"{system}: {config['published']['note']}"
                name = system + "".join(arm.label.partition(" [")[1:])
                for claim in claims_for(config):
                    metric = claim["metric"]
                    figures = [measure(metric, claim["value"]), estimate(arm, metric)]
                    rows.append([name, _setting(claim), METRICS[metric].title, *figures, here])
    rows.sort(key=lambda row: list(map(str, row[:3])))
    columns = ["System", "Paper's setting", "Metric", "Claimed", "Measured", "Measured on"]
    return Table("claims", "Claimed beside measured", columns, rows, " ".join(notes.values()))


def quoted_baselines(cohort: Cohort) -> Table:
    plain = {
        arm.settings["model.name"]: arm
        for arm in cohort.arms
        if arm.settings["selector.name"] == arm.settings["tuner.name"] == "none"
    }
    papers = {paper["system"]: paper for arm in cohort.arms if (paper := arm.config.get("published"))}
    rows: list[list[Cell]] = []
    for system, paper in papers.items():
        for quoted in paper["baselines"]:
            arm, metric = plain.get(quoted["model"]), quoted["metric"]
            measured = estimate(arm, metric) if arm else "not run" if quoted["model"] else "quoted only"
            rows.append(
                [system, quoted["name"], METRICS[metric].title, measure(metric, quoted["value"]), measured]
            )
    columns = ["Paper", "Baseline", "Metric", "Quoted", "Measured"]
    note = "Quoted as the papers print them. Most come from other studies, with other data and protocols."
    return Table("baselines", "The papers' baselines", columns, rows if plain else [], note)
