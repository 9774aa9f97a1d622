import os
import time
from pathlib import Path

from sklearn.dummy import DummyClassifier


class Odd(DummyClassifier):
    def __init__(self, fate="", random_state=None):
        super().__init__(random_state=random_state)
        self.fate = fate

    def fit(self, X, y, sample_weight=None):
        with Path("gpus").open("a") as seen:
            seen.write(repr(os.environ.get("CUDA_VISIBLE_DEVICES")))
        if self.fate == "killed":
            os.kill(os.getpid(), 9)
        time.sleep(300 * (self.fate == "endless"))
        return super().fit(X, y)
