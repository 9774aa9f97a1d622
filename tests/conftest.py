import os

import pytest
from support import REAL_DATA


@pytest.fixture(autouse=True, scope="session")
def _own_folders(tmp_path_factory):
    os.environ["IDSBENCH_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["IDSBENCH_DATA"] = str(REAL_DATA or tmp_path_factory.mktemp("no_data"))


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
