"""What only a GPU can show. The tensor code itself is tested on the CPU, beside the plain references."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from support import blobs, process, run, settings

from idsbench.search.knn_scorer import knn_costs
from idsbench.search.tensor_scorer import TensorScorer
from idsbench.support.rows import Rows

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


@pytest.mark.parametrize("name", ["gru", "bigru", "bilstm", "drnn", "mlp", "cnn", "cnn_lstm", "elm"])
def test_a_gpu_learns_what_a_cpu_does_and_repeats_itself(name):
    rows, model = blobs(700, inputs=20), settings(f"model={name}", "model.epochs=3").model

    def learnt(device):
        return replace(model, device=device).fit(rows.x, rows.y).predict_proba(rows.x)

    found = learnt("cuda")
    np.testing.assert_allclose(found, learnt("cpu"), atol=5e-3)
    np.testing.assert_array_equal(found, learnt("cuda"))


def test_subsets_score_as_on_a_cpu():
    rng = np.random.default_rng(0)
    rows = Rows(rng.integers(9, size=(5000, 12)).astype(np.float32), rng.integers(3, size=5000))
    (fit, score), masks = rows.split(0.2, 0), list(rng.random((9, 12)) < 0.6)
    assert TensorScorer(fit, score, 5, "cuda")(masks) == knn_costs(fit, score, masks)


def test_searches_share_the_gpu_and_the_detector_needs_none(monkeypatch):
    result = run("run", "device=cuda", "selector=hho_efdm", "tuner=mvo", "threads=4")
    assert result["environment"]["gpu"]
    process("data", "fetch", "demo", "--to", "flows")
    process("predict", "run", "flows/tuesday.csv", "--out", "gpu.csv")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    process("predict", "run", "flows/tuesday.csv", "--out", "cpu.csv")
    gpu, cpu = (pd.read_csv(f"{name}.csv").filter(like="p_") for name in ("gpu", "cpu"))
    np.testing.assert_allclose(gpu, cpu, atol=1e-3)
