"""Where datasets live, and downloading those that are free to take."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

from idsbench.data.description import Description
from idsbench.support.errors import UserError


def default_folder(name: str) -> Path:
    return Path(os.environ.get("IDSBENCH_DATA") or platformdirs.user_data_dir("idsbench")).expanduser() / name


def is_present(description: Description) -> bool:
    return any(default_folder(description.name).glob("[!.]*"))


def make_data_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        advice = " Point IDSBENCH_DATA to a writable folder." * folder.is_relative_to(default_folder(""))
        raise UserError(f"{folder} cannot be made: {error.strerror}.{advice}") from None


def fetch(description: Description, folder: Path) -> None:
    """Files wait in a hidden folder until all their checksums are right. None that is there is replaced."""
    if not description.downloads:
        raise UserError(
            f"{description.name} was not found, and cannot be downloaded automatically. "
            f"{description.obtain or ''} Put it in {folder}, or set dataset.path."
        )
    import pooch

    pooch.get_logger().setLevel("WARNING")
    patient = pooch.HTTPDownloader(progressbar=True, timeout=60)
    make_data_folder(folder)
    missing = [download for download in description.downloads if not (folder / download.file).exists()]
    with TemporaryDirectory(prefix=".fetching-", dir=folder) as waiting:
        for download in missing:
            try:
                pooch.retrieve(download.url, download.sha256, download.file, waiting, downloader=patient)
            except (OSError, ValueError) as error:
                cause = "its checksum is wrong" if "SHA256" in str(error) else type(error).__name__
                raise UserError(
                    f"Downloading {download.url} failed ({cause}). "
                    f"Try again, or put {description.name}'s files in {folder} yourself, or set dataset.path."
                ) from error
        for download in missing:
            Path(waiting, download.file).replace(folder / download.file)
