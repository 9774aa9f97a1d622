"""Training and tuning recurrent networks, beside stock PyTorch modules fed by a DataLoader."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import optuna
import torch
from torch.utils.data import DataLoader, TensorDataset

from benchmarks.material import BY_ERROR, settings, split_of
from benchmarks.measuring import isolated, ratio, tenths, timed
from idsbench.models.network import Network
from idsbench.pipeline import stages
from idsbench.pipeline.clock import Clock
from idsbench.reporting.tables import Cell, Number, Table, count
from idsbench.search.trials import search_rows
from idsbench.support import progress
from idsbench.support.rows import Rows

TRIALS, TRIAL_EPOCHS, SEEDS = 12, 2, 10


def stock_error(model: Network, train: Rows, validation: Rows) -> float:
    """The usual loop, on the same layers, first weights and schedule."""
    model.n_features_in_, model.classes_ = train.x.shape[1], np.unique(train.y)
    network = model.build()
    model.initialize(network, train.x)
    network.insert(len(network) - 1, torch.nn.Dropout(model.dropout))
    for layer in network:
        if hasattr(layer, "unfused"):
            layer.forward = layer.unfused
    batches = DataLoader(
        TensorDataset(torch.tensor(train.x), torch.tensor(train.y)), model.batch_size, shuffle=True
    )
    adam = torch.optim.Adam(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        adam, model.learning_rate, model.epochs * len(batches), pct_start=0.15
    )
    errors = []
    for _ in range(model.epochs):
        network.train()
        for x, y in batches:
            adam.zero_grad()
            torch.nn.functional.cross_entropy(
                network(model.tensor(x.numpy())), model.tensor(y.numpy())
            ).backward()
            adam.step()
            schedule.step()
        with torch.no_grad():
            errors.append(
                np.mean(
                    network.eval()(model.tensor(validation.x)).argmax(dim=1).cpu().numpy() != validation.y
                )
            )
    return float(min(errors))


def _rows(cap: int) -> tuple[Rows, Rows]:
    parts = split_of("dataset=nsl_kdd")
    return search_rows(parts["train"], parts["validation"], cap, 0)


def rates(name: str) -> list[list[float]]:
    """Rows a second, stock and ours, in alternating rounds after a warm-up."""
    (train, validation), model = _rows(50_000), settings(f"model={name}", "model.epochs=1").model
    validation = validation.sample(1000, 0)
    ways = [lambda: stock_error(model, train, validation), lambda: model.fit(train.x, train.y, validation)]
    return [[len(train) / timed(way)[0] for way in ways] for _ in range(10)][1:]


def training() -> Table:
    rows: list[list[Cell]] = []
    for name in ("gru", "bigru", "bilstm", "drnn"):
        found = isolated("networks.rates", name)
        stock, ours = np.median(found.value, axis=0)
        rows.append(
            [name, tenths(stock / 1000), tenths(ours / 1000), ratio(ours / stock), count(found.mebibytes)]
        )
    return Table(
        "training",
        "Training, in thousand rows a second",
        ["Model", "Stock", "Ours", "Ratio", "Both, MiB"],
        rows,
    )


def train_stage() -> Table:
    """As a run's clock has it, with validation after each epoch, and the detector's profile."""
    words = ("dataset=nsl_kdd", "protocol=paper", "model=drnn", "model.epochs=5", "model.patience=null")
    parts, model = split_of(*words), settings(*words).model
    stock_error(replace(model, epochs=1), parts["validation"], parts["validation"])
    found = []
    for _ in range(3):
        ours = stages.run(settings(*words, "importance=false"), clock := Clock()).result["training"]
        assert len(ours["curves"].popitem()[1]["train"]) == model.epochs
        stock = timed(stock_error, model, parts["train"], parts["validation"])[0]
        found.append([stock, clock.timings()["seconds"]["train"]])
    stock, own = np.median(found, axis=0)
    rows: list[list[Cell]] = [[count(len(parts["train"])), tenths(stock), tenths(own), ratio(stock / own)]]
    return Table("train_stage", "Five epochs of drnn", ["Rows", "Stock, s", "Ours, s", "Ratio"], rows)


def _optuna_trace(seed: int, train: Rows, validation: Rows) -> list[tuple[float, float]]:
    chosen, trace = settings("model=bigru", "tuner=tpe", f"model.epochs={TRIAL_EPOCHS}", f"seed={seed}"), []
    start = time.perf_counter()

    def objective(trial: optuna.Trial) -> float:
        drawn = {
            name: axis.value(trial.suggest_float(name, 0, 1)) for name, axis in chosen.tuner.space.items()
        }
        # As with us, the first candidate is the default.
        error = stock_error(replace(chosen.model, **drawn if trial.number else {}), train, validation)
        trace.append((time.perf_counter() - start, error))
        return error

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    torch.manual_seed(seed)
    optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed)).optimize(objective, TRIALS)
    return trace


def _our_trace(seed: int, train: Rows, validation: Rows) -> list[tuple[float, float]]:
    chosen = settings(
        "model=bigru",
        "tuner=mvo",
        *BY_ERROR,
        f"tuner.evaluations={TRIALS}",
        f"model.epochs={TRIAL_EPOCHS}",
        f"seed={seed}",
    )
    times: list[float] = []
    start = time.perf_counter()

    @contextmanager
    def clock(name: str, total: int) -> Iterator[progress.Advance]:
        yield lambda steps: times.extend([time.perf_counter() - start] * steps)

    with progress.shown_by(clock):
        summary = chosen.tuner.tune(chosen.model, train, validation)
    return list(zip(times, summary["convergence"], strict=True))


def tuning() -> Table:
    train, validation = _rows(25_000)
    model = settings("model=bigru", "model.epochs=1").model
    stock_error(model.fit(validation.x, validation.y), validation, validation)
    found = []
    for seed in range(SEEDS):
        traces = [trace(seed, train, validation) for trace in (_optuna_trace, _our_trace)]
        bests = [min(error for _, error in trace) for trace in traces]
        theirs, ours = (next(at for at, error in trace if error <= max(bests)) for trace in traces)
        found.append([*bests, theirs, ours, theirs / ours, traces[0][-1][0] / traces[1][-1][0]])
    kinds = (Number, Number, tenths, tenths, ratio, ratio)
    rows: list[list[Cell]] = [
        [name, *(kind(value) for kind, value in zip(kinds, summary(found, axis=0), strict=True))]
        for name, summary in {"Median": np.median, "Least": np.min, "Most": np.max}.items()
    ]
    columns = ["", "Optuna's error", "Ours", "Optuna, s", "Ours, s", "Ratio to that error", "Ratio for all"]
    return Table("tuning", f"Tuning a BiGRU: time to the error that both reach, {SEEDS} seeds", columns, rows)
