"""Where datasets live, and downloading those that are free to take."""

import os
from pathlib import Path

import platformdirs

from idsbench.data.description import Description
from idsbench.errors import UserError


def default_folder(name: str) -> Path:
    return Path(os.environ.get("IDSBENCH_DATA") or platformdirs.user_data_dir("idsbench")).expanduser() / name


def is_present(description: Description) -> bool:
    """Whether the default folder holds the dataset, and not just the first part of a download."""
    folder = default_folder(description.name)
    return not (folder / ".fetching").exists() and any(folder.glob("[!.]*"))


def fetch(description: Description, folder: Path) -> None:
    """A file gets its name only once its checksum is right."""
    if not description.downloads:
        raise UserError(
            f"{description.name} was not found, and cannot be downloaded automatically. "
            f"{description.obtain or ''} Put it in {folder}, or set dataset.path."
        )
    import pooch

    pooch.get_logger().setLevel("WARNING")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".fetching").touch()
    for download in description.downloads:
        try:
            pooch.retrieve(download.url, f"sha256:{download.sha256}", download.file, folder, progressbar=True)
        except (OSError, ValueError) as error:
            cause = "its checksum is wrong" if "SHA256" in str(error) else type(error).__name__
            raise UserError(
                f"{description.name} is not in {folder}, and downloading {download.url} failed ({cause}). "
                "Try again, or get the file yourself and set dataset.path."
            ) from error
    (folder / ".fetching").unlink(missing_ok=True)
