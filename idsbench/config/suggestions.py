"""What a user probably meant by a key or an option that does not exist."""

from collections.abc import Iterable
from difflib import get_close_matches

from idsbench.support.errors import listed

# Other tools' words for our keys.
SYNONYMS = {
    "model": "classifier clf estimator algorithm network net detector",
    "selector": "optimizer optimiser feature_selection feature_selector selection fs",
    "tuner": "tuning hpo",
    "balancer": "sampler sampling resampler oversampler smote",
    "preprocessing": "scaler scaling normalization normalisation",
    "protocol": "split cv",
    "dataset": "data",
    "dataset.path": "file input csv data_path",
    "dataset.label": "target label_column",
    "hydra.run.dir": "out output output_dir folder dir",
    "seed": "random_state random_seed seeds",
    "threads": "n_jobs jobs workers cores",
    "model.learning_rate": "lr eta",
    "model.trees": "n_estimators num_trees",
    "model.leaves": "num_leaves",
    "model.depth": "max_depth",
    "model.units": "hidden hidden_size",
    "model.neighbours": "k n_neighbors",
    "protocol.folds": "k n_splits",
    "selector.evaluations": "iterations iters generations",
    "selector.population": "pop_size",
}


def did_you_mean(word: str, candidates: Iterable[str], form: str = "{}") -> str:
    """A sentence with a space before it, or nothing."""
    by_key = {candidate.casefold(): candidate for candidate in candidates}
    close = get_close_matches(word.casefold(), by_key, n=1, cutoff=0.7)
    return f" Did you mean {form.format(by_key[close[0]])}?" if close else ""


def unknown_key(key: str, known: list[str], addable: Iterable[str]) -> str:
    """`known` holds the config's dotted keys, and `addable` the parameters of the class that `key` is for."""
    group, _, last = key.rpartition(".")
    if last in addable or ".space." in key:
        return f"The config has no key {key}, but it can be added: write +{key}=VALUE."
    known = [*known, *dict.fromkeys(name.partition(".")[0] for name in known), "hydra.run.dir"]
    known = [name for name in dict.fromkeys(known) if not name.rpartition(".")[2].startswith("_")]
    synonyms = [ours for ours, others in SYNONYMS.items() if last in others.split() and ours in known]
    elsewhere = [name for name in known if name.count(".") < 2 and name.rpartition(".")[2] == last]
    meant = sorted(synonyms + elsewhere, key=lambda name: name.rpartition(".")[0] != group)
    siblings = [name.rpartition(".")[2] for name in known if name.rpartition(".")[0] == group]
    if meant:
        hint = f" Did you mean {meant[0]}=?"
    elif group in known:
        hint = did_you_mean(last, siblings, group + ".{}=") or did_you_mean(last, addable, f"+{group}.{{}}=")
    else:
        hint = did_you_mean(key, known, "{}=")
    listing = f" The keys of {group or 'a run'} are {listed(siblings, 40)}." if siblings else ""
    return f"There is no key {key}.{hint}{listing}"
