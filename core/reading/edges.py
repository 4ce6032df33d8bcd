"""Move a span's edges from where tokens happen to end to where a person would put them."""

import re

from core.documents.sentences import Extent

SHORT_SPAN_WORDS = 6  # a longer one may be a sentence, and keeps its full stop

_WORD = re.compile(
    r"""(?: (?<!\S) (?: -(?=\d) | ~?[/\\]?\.? ) )?                # a minus sign, or a path's start
        [$€£¥₩]? [0-9A-Za-zÀ-ÿ]+
        (?: (?: [-._@] | :?[/\\]+\.? | (?<=\d)[,:–](?=\d) )       # parts of an address or a range
            [0-9A-Za-zÀ-ÿ]+ )*
        (?: /(?!\S) | (?<=\.[A-Za-z])\. )?                        # a folder's end, or "p.m."
    """,
    re.VERBOSE,
)
_QUANTITY = re.compile(
    r"\d ?(?:%|°[CF]?|[ap]\.m\.|(?:percent|[mb]illion|thousand|[kmgt]i?b|[kcm]m|[km]g|[ap]m"
    r"|(?:business |working |calendar )?(?:second|minute|hour|day|week|month|year)s?)\b)",
    re.IGNORECASE,
)
_LOOSE = " \t\r\n,;:•"


def tidy_span(text: str, span: Extent, within: Extent) -> Extent:
    start, end = _uncut(_WORD, text, _uncut(_QUANTITY, text, _trimmed(text, span)))
    return Extent(max(start, within.start), min(end, within.end))


def _trimmed(text: str, span: Extent) -> Extent:
    quote = span.of(text)
    is_unopened, is_unclosed = (quote.count(a) > quote.count(b) for a, b in (")(", "()"))
    if is_unclosed and text.startswith(")", span.end):
        quote += ")"
    stray = ")" * is_unopened + "." * (len(quote.split()) <= SHORT_SPAN_WORDS)
    leading = len(quote) - len(quote.lstrip(f"{_LOOSE})"))
    return Extent(span.start + leading, span.start + len(quote.rstrip(f"{_LOOSE}({stray}")))


def _uncut(pattern: re.Pattern[str], text: str, span: Extent) -> Extent:
    """A part can be false: "500" of "1,500", or "refundable" of "non-refundable"."""
    start, end = span
    for whole in pattern.finditer(text):
        if whole.start() < start < whole.end():
            start = whole.start()
        if whole.start() < end < whole.end():
            end = whole.end()
    return Extent(start, end)
