"""The report that compares finished runs, in all its forms."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from idsbench.evaluation.metrics import METRICS
from idsbench.pipeline.result import Result
from idsbench.reporting import cohort_tables as tables
from idsbench.reporting.across_datasets import dataset_sections
from idsbench.reporting.claim_tables import claimed_and_measured, quoted_baselines
from idsbench.reporting.cohort_figures import cohort_sketches, residual_sketches
from idsbench.reporting.cohorts import Cohort, cohorts, named
from idsbench.reporting.curves import curve_sections
from idsbench.reporting.drawing import rendered
from idsbench.reporting.latex import as_latex
from idsbench.reporting.notes import (
    caveats,
    data_notes,
    is_sampled,
    leak_warnings,
    missed_classes,
    short_caveats,
    split_notes,
)
from idsbench.reporting.page import Section, page
from idsbench.reporting.tables import as_csv, as_markdown, markdown_text
from idsbench.reporting.transfer_matrix import transfer_sections
from idsbench.support import progress
from idsbench.support.errors import listed

MOST_FLOATS = 16  # LaTeX can hold only so many back.


@dataclass(frozen=True)
class Comparison:
    overviews: list[Section]  # Of several cohorts.
    parts: list[Section]  # The papers' claims, and then each cohort.
    files: dict[str, bytes]


def _notes(cohort: Cohort) -> list[str]:
    """Those on the data hold for every run; counts that vary by seed are given for one."""
    example = cohort.example
    warned = (found for arm in cohort.arms for run in arm.runs.values() if (found := leak_warnings(run)))
    notes = next(warned, []) + data_notes(example)
    notes += [f"Seed {example['seed']}: {note}" for note in split_notes(example)]
    if example["time"]:
        notes.append("Time decides the split, so intervals and tests cover only the randomness of training.")
    for arm in cohort.arms:
        missed = Counter(name for run in arm.runs.values() for name in missed_classes(run))
        if often := [name for name, runs in missed.items() if 2 * runs >= len(arm.runs)]:
            notes.append(f"MOSTLY MISSED by {arm.label}: {listed(often)}.")
    if sampled := [arm.label for arm in cohort.arms if any(map(is_sampled, arm.runs.values()))]:
        notes.append(f"Fitted on a sample of the training rows (model.max_rows): {'; '.join(sampled)}.")
    return notes


def _cohort_sections(cohort: Cohort, metric: str) -> tuple[Section, Section]:
    """Its part of the report, and its part of the appendix."""
    paired, title, marks = (
        tables.paired_differences(cohort, metric),
        tables.cohort_title(cohort),
        short_caveats(cohort.example),
    )
    found = [
        tables.leaderboard(cohort, metric),
        paired,
        tables.local_rows_alone(cohort, metric),
        tables.by_class(cohort),
        tables.by_attack_type(cohort),
        tables.costs(cohort),
        tables.ranks(cohort, metric),
        tables.feature_stability(cohort),
        quoted_baselines(cohort),
    ]
    pictures, verdict = (
        rendered(cohort_sketches(cohort, metric), marks),
        tables.verdict(cohort, metric, paired),
    )
    residuals = rendered(residual_sketches(cohort, metric), marks)
    return (
        Section(title, _notes(cohort), found, pictures, verdict, caveats(cohort.example)),
        Section(title, [], [tables.overall_tests(cohort, metric)], residuals, "", caveats(cohort.example)),
    )


def _markdown(section: Section) -> list[str]:
    verdict = [f"**{markdown_text(section.lead)}**\n"] if section.verdict else []
    notes = [f"> {markdown_text(note)}\n" for note in section.notes]
    return [f"## {markdown_text(section.title)}\n", *verdict, *notes, *map(as_markdown, section.shown)]


def _files(section: Section, suffix: str) -> dict[str, bytes]:
    files, marks = {}, "; ".join(section.caveats)
    for table in section.shown:
        name = table.name + suffix
        files[f"{name}.csv"] = as_csv(table, section.caveats)
        context = f"for {section.subject or section.title}" + f" ({marks})" * bool(marks)
        files[f"{name}.tex"] = as_latex(table, name, context, tuple(section.notes)).encode()
    for picture in section.pictures:
        files |= picture.files(suffix)
    return files


def _numbered_files(sections: list[Section]) -> dict[str, bytes]:
    """Files of the same kind get their section's number."""
    suffixes = [f"_{number}" * (len(sections) > 1) for number in range(1, len(sections) + 1)]
    return {
        name: content
        for section, suffix in zip(sections, suffixes, strict=True)
        for name, content in _files(section, suffix).items()
    }


def compare(
    results: list[Result], metric: str, against: str | None = None, names: Mapping[str, str] | None = None
) -> Comparison:
    """`against` is the control in place of LightGBM. `names` are what to call methods."""
    groups, parts, appendix = named(cohorts(results, metric), names or {}, against), [], []
    with progress.task("Comparing", len(groups) + 1) as advance:
        overviews = [find(groups, metric) for find in (dataset_sections, transfer_sections, curve_sections)]
        for cohort in groups:
            advance(1)
            part, rest = _cohort_sections(cohort, metric)
            parts.append(part)
            appendix.append(rest)
    claims = []
    if (table := claimed_and_measured(groups)).rows:
        leaks = any(cohort.example["leaks"]["protocol_leaks"] for cohort in groups)
        notes = ["Figures under the paper protocol leak; see each part below."] if leaks else []
        claims.append(Section("The papers' claims", notes, [table], subject="the published systems"))
    files: dict[str, bytes] = {}
    for kind in (*overviews, claims, parts, appendix):
        files |= _numbered_files(kind)
    parts = claims + [replace(part, title=f"{number}. {part.title}") for number, part in enumerate(parts, 1)]
    appendix = [
        replace(rest, title=f"Appendix {number}. {rest.title}")
        for number, rest in enumerate(appendix, 1)
        if rest.shown
    ]
    first = [section for kind in overviews for section in kind]
    sections = first + parts + appendix
    markdown = [part for section in sections for part in _markdown(section)]
    subtitle = f"{len(results):,} runs, ranked by {METRICS[metric].title}. Unlike settings are never pooled."
    floats = [content for name, content in files.items() if name.endswith(".tex")]
    latex = [
        b"\\clearpage\n" * (at % MOST_FLOATS == MOST_FLOATS - 1) + each for at, each in enumerate(floats)
    ]
    files |= {
        "report.md": "\n".join(["# idsbench comparison\n", subtitle + "\n", *markdown]).encode(),
        "report.tex": b"\n".join([b"% Needs \\usepackage{booktabs}.\n", *latex]),
        "report.html": page("idsbench comparison", subtitle, {}, sections),
    }
    return Comparison(first, parts, files)
