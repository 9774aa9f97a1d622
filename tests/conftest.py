import os

import pytest


@pytest.fixture(autouse=True, scope="session")
def _own_folders(tmp_path_factory):
    os.environ["IDSBENCH_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ.setdefault("IDSBENCH_DATA", str(tmp_path_factory.mktemp("no_data")))
    os.environ["IDSBENCH_DATA"] = os.path.abspath(os.environ["IDSBENCH_DATA"])  # noqa: PTH100


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
