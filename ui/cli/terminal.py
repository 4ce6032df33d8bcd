"""Consoles on which users' text is never taken for markup."""

from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import track

T = TypeVar("T")

out = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
err = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def progress(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    if not err.is_terminal:
        return items
    return track(items, description, total=total, console=err, transient=True)
