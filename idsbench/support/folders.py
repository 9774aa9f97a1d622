"""Where output goes when the user names no place."""

from datetime import datetime
from pathlib import Path
from uuid import uuid4


def new_folder() -> Path:
    return Path(f"outputs/{datetime.now():%Y-%m-%d/%H-%M-%S}-{uuid4().hex[:6]}")
