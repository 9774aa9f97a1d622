"""What libraries and systems do that has to be allowed for."""

import builtins
import os
from pathlib import Path
from unittest import mock

import numba.core.caching
import pytest
import torch
from support import refusal

from idsbench.kernels import compiling
from idsbench.support import devices


def test_kernels_run_where_no_folder_is_writable(monkeypatch):
    monkeypatch.setattr(
        numba.core.caching._CacheLocator, "ensure_cache_path", mock.Mock(side_effect=PermissionError)
    )
    assert compiling.compiled()(lambda value: value + 1)(1) == 2


def test_an_edit_to_any_kernel_leaves_the_cache_behind(monkeypatch):
    monkeypatch.setattr(compiling, "HERE", Path.cwd())
    folders = []
    for source in ("a = 1", "a = 2"):
        Path("other.py").write_text(source)
        folders.append(compiling._folder.__wrapped__())
    assert folders[0] != folders[1]


def test_a_missing_openmp_library_is_named(monkeypatch):
    really_import = builtins.__import__

    def without_openmp(name, *others, **more):
        if name == "lightgbm":
            raise OSError("libgomp.so.1: cannot open shared object file")
        return really_import(name, *others, **more)

    monkeypatch.setattr(builtins, "__import__", without_openmp)
    assert "libgomp1 on Debian" in refusal("run", "model=lightgbm", "dataset.rows=300")


@pytest.mark.parametrize("preset", [None, ":16:8"])
def test_a_gpu_is_asked_for_repeatable_sums(preset, monkeypatch):
    monkeypatch.setattr(os, "environ", {"CUBLAS_WORKSPACE_CONFIG": preset} if preset else {})
    monkeypatch.setattr(devices.ctypes, "CDLL", mock.Mock())
    with mock.patch.object(torch.backends, "cudnn"):
        devices._has_gpu.__wrapped__()
    assert os.environ["CUBLAS_WORKSPACE_CONFIG"] == (preset or ":4096:8")


def test_a_slow_server_gets_a_minute(monkeypatch):
    asked = mock.Mock(side_effect=OSError)
    monkeypatch.setattr("requests.get", asked)
    assert "failed" in refusal("data", "fetch", "nsl_kdd", "--to", "here")
    assert asked.call_args.kwargs["timeout"] == 60


@pytest.mark.parametrize("name", ["demo", "nsl_kdd"])
def test_a_data_folder_that_cannot_be_made_names_the_remedy(name, monkeypatch):
    Path("home").write_text("A file, so nothing can lie below it.")
    monkeypatch.setenv("IDSBENCH_DATA", str(Path("home/data").absolute()))
    assert "Point IDSBENCH_DATA" in refusal("data", "fetch", name)
    assert "IDSBENCH_DATA" not in refusal("data", "fetch", name, "--to", "home/elsewhere")
