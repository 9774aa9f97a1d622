"""Downloads, from a server on loopback that the test starts."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from support import cli, flows, refusal, run

CONTENT = flows().to_csv(index=False).encode()


@pytest.fixture
def served(monkeypatch):
    """What the server sends for each file, which a test may change."""
    bodies = {"a.csv": CONTENT, "b.csv": CONTENT}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(bodies[self.path[1:]])

        def log_message(self, *_):
            pass

    monkeypatch.setenv("IDSBENCH_DATA", "data")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        digest = hashlib.sha256(CONTENT).hexdigest()
        files = [
            f"  - {{file: {name}, url: 'http://127.0.0.1:{server.server_port}/{name}', sha256: {digest}}}"
            for name in bodies
        ]
        Path("own/dataset").mkdir(parents=True)
        Path("own/dataset/lab.yaml").write_text("\n".join(["# Our lab", "downloads:", *files]))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield bodies
        server.shutdown()


def status():
    return next(
        line for line in cli("data", "list", "--config-dir", "own").splitlines() if line.startswith("lab")
    )


def test_a_run_fetches_a_dataset_that_is_only_yaml(served):
    assert "downloads itself" in status()
    assert run("run", "dataset=lab", "model=knn", "--config-dir", "own")["dataset"]["rows"]["read"] == 1200
    assert "present" in status()


@pytest.mark.parametrize("body", [CONTENT[:999], CONTENT[::-1]], ids=["cut", "altered"])
def test_a_broken_download_leaves_nothing_that_looks_whole(served, body):
    served["b.csv"] = body
    assert "b.csv failed" in cli("data", "fetch", "lab", "--config-dir", "own", status=1)
    assert not list(Path("data/lab").iterdir()) and "present" not in status()
    served["b.csv"] = CONTENT
    Path("data/lab/a.csv").write_text("edited")
    cli("data", "fetch", "lab", "--config-dir", "own")
    assert Path("data/lab/b.csv").read_bytes() == CONTENT and Path("data/lab/a.csv").read_text() == "edited"


def test_data_behind_a_form_says_what_to_get_and_where_to_put_it(monkeypatch):
    monkeypatch.setenv("IDSBENCH_DATA", "data")
    message = refusal("run", "dataset=cicids2017")
    assert "MachineLearningCSV.zip" in message and "data/cicids2017" in message
