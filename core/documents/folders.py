"""Which files of a folder are documents."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from core.documents.formats import is_supported

LOCK_PREFIXES = ("~$", ".~lock.")
SYSTEM_NAMES = {"thumbs.db", "desktop.ini", "__macosx"}


@dataclass
class Survey:
    """Each is keyed by the name that citations show."""

    files: dict[str, Path] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)  # with the reason
    unreadable: dict[str, str] = field(default_factory=dict)  # likewise


def survey(root: Path) -> Survey:
    found = Survey()
    if root.is_dir():
        _walk(root, "", found)
    elif root.exists() and not root.is_file():
        found.unreadable[root.name] = "It is not a regular file; save its content as one."
    else:
        found.files[root.name] = root
    return found


def _walk(folder: Path, prefix: str, found: Survey) -> None:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        found.unreadable[prefix or str(folder)] = (
            f"The folder can't be opened ({error.strerror}); check its permissions."
        )
        return
    for entry in entries:
        name = prefix + entry.name
        if reason := _reason_to_skip(entry):
            found.skipped[name] = reason
        elif entry.is_dir():
            _walk(Path(entry), f"{name}/", found)
        else:
            found.files[name] = Path(entry)


def _reason_to_skip(entry: os.DirEntry[str]) -> str | None:
    if entry.name.startswith(LOCK_PREFIXES):
        return "a lock file"
    if entry.name.startswith(".") or entry.name.lower() in SYSTEM_NAMES:
        return "hidden"
    if entry.is_dir():
        return "a link to a folder" if entry.is_symlink() else None
    if not entry.is_file():
        return "not a regular file"
    return None if is_supported(entry.name) else "not a type that Quoth reads"
