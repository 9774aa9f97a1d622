"""The report that compares finished runs, in all its forms."""

from collections import Counter
from dataclasses import dataclass, replace

from idsbench.evaluation.metrics import METRICS
from idsbench.pipeline.result import Result
from idsbench.reporting import cohort_tables as tables
from idsbench.reporting.claim_tables import claimed_and_measured, quoted_baselines
from idsbench.reporting.cohort_figures import cohort_sketches
from idsbench.reporting.cohorts import Cohort, cohorts
from idsbench.reporting.drawing import rendered
from idsbench.reporting.notes import data_notes, is_sampled, leak_warnings, missed_classes, split_notes
from idsbench.reporting.page import Section, page
from idsbench.reporting.run_tables import caveats
from idsbench.reporting.tables import as_csv, as_latex, as_markdown, markdown_text
from idsbench.support import progress
from idsbench.support.errors import listed


@dataclass(frozen=True)
class Comparison:
    sections: list[Section]
    files: dict[str, bytes]


def _notes(cohort: Cohort) -> list[str]:
    """Those on the data hold for every run; counts that vary by seed are given for one."""
    example = cohort.example
    warned = (found for arm in cohort.arms for run in arm.runs.values() if (found := leak_warnings(run)))
    notes = next(warned, []) + data_notes(example)
    notes += [f"Seed {example['seed']}: {note}" for note in split_notes(example)]
    for arm in cohort.arms:
        missed = Counter(name for run in arm.runs.values() for name in missed_classes(run))
        if often := [name for name, runs in missed.items() if 2 * runs >= len(arm.runs)]:
            notes.append(f"MOSTLY MISSED by {arm.label}: {listed(often)}.")
    if sampled := [arm.label for arm in cohort.arms if any(map(is_sampled, arm.runs.values()))]:
        notes.append(f"Fitted on a sample of the training rows (model.max_rows): {'; '.join(sampled)}.")
    return notes


def _section(cohort: Cohort, metric: str) -> Section:
    example, notes = cohort.example, _notes(cohort)
    found = [
        tables.leaderboard(cohort, metric),
        tables.paired_differences(cohort, metric),
        tables.ranks(cohort, metric),
        tables.overall_tests(cohort, metric),
        tables.feature_stability(cohort),
        quoted_baselines(cohort),
    ]
    pictures = rendered(
        cohort_sketches(cohort, metric), [caveat.partition(":")[0] for caveat in caveats(example)]
    )
    return Section(tables.cohort_title(cohort), notes, [table for table in found if table.rows], pictures)


def _markdown(section: Section) -> list[str]:
    notes = [f"> {markdown_text(note)}\n" for note in section.notes]
    return [f"## {markdown_text(section.title)}\n", *notes, *map(as_markdown, section.tables)]


def _latex(section: Section) -> list[str]:
    return [as_latex(table, " ".join([section.title + ".", *section.notes])) for table in section.tables]


def compare(results: list[Result], metric: str) -> Comparison:
    groups = cohorts(results, metric)
    sections, files, latex = [], {}, ["% Needs \\usepackage{booktabs,adjustbox}.\n"]
    claims = claimed_and_measured(groups)
    if claims.rows:
        warning = "Figures under the paper protocol leak; see each part below."
        sections.append(Section("The papers' claims", [warning], [claims]))
        files["claims.csv"] = as_csv(claims, [])
        latex += _latex(sections[0])
    with progress.task("Comparing", len(groups)) as advance:
        for number, cohort in enumerate(groups, 1):
            section, suffix = _section(cohort, metric), f"_{number}" if len(groups) > 1 else ""
            sections.append(replace(section, title=f"{number}. {section.title}"))
            latex += _latex(section)
            for table in section.tables:
                files[f"{table.name}{suffix}.csv"] = as_csv(table, caveats(cohort.example))
            files |= {f"figures/{picture.name}{suffix}.png": picture.png for picture in section.pictures}
            advance(1)
    markdown = [part for section in sections for part in _markdown(section)]
    subtitle = f"{len(results):,} runs, ranked by {METRICS[metric].title}. Unlike settings are never pooled."
    files |= {
        "report.md": "\n".join(["# idsbench comparison\n", subtitle + "\n", *markdown]).encode(),
        "report.tex": "\n".join(latex).encode(),
        "report.html": page("idsbench comparison", subtitle, {}, sections),
    }
    return Comparison(sections, files)
