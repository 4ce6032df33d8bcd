"""Word processors store a list's rules, not its numbers, so we count as they do."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


@dataclass(frozen=True, slots=True)
class Level:
    pattern: str = ""  # such as "%1.%2", where %1 is the outermost level's number; "" for a bullet
    style: str = "1"  # how the first item would be written: 1, a, A, i or I
    start: int = 1


class Counters:
    def __init__(self) -> None:
        self._lists: dict[str, dict[int, int]] = defaultdict(dict)

    def restart(self, name: str, depth: int) -> None:
        self._lists[name] = {d: count for d, count in self._lists[name].items() if d < depth}

    def next_label(self, name: str, depth: int, levels: Mapping[int, Level]) -> str:
        self.restart(name, depth + 1)
        counts = self._lists[name]
        counts[depth] = counts.get(depth, 0) + 1

        def number(placeholder: re.Match[str]) -> str:
            shown = int(placeholder[1]) - 1
            level = levels.get(shown, Level())
            return _write(level.start + counts.get(shown, 1) - 1, level.style)

        return re.sub(r"%(\d)", number, levels.get(depth, Level()).pattern)


def _write(number: int, style: str) -> str:
    if style in ("a", "A") and 0 < number <= 26:
        return chr(ord(style) + number - 1)
    if style in ("i", "I") and 0 < number < 40:
        roman = "x" * (number // 10) + _ROMAN_UNITS[number % 10]
        return roman.upper() if style == "I" else roman
    return str(number)
