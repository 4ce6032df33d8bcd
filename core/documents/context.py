"""What a sentence needs around it to be understood alone."""

import re
from pathlib import PurePosixPath

from core.documents.passages import HEADING_SEPARATOR, LIST_MARK, Passage
from core.documents.sentences import Extent

SUBJECT_LEVELS = 3
SHORT_SENTENCE = 45

_REFERS_BACK = re.compile(
    r"(?:\w+,? ){0,2}(?:it|its|they|their|them|this|these|that|those|he|she|his|her|such)\b"
    r"|(?:however|otherwise|instead|then|but|if so|if not|그|이는|이것|해당)",
    re.IGNORECASE,
)


def subject(document: str, passage: Passage) -> str:
    """The file's name as words, then the innermost headings: "android settings > Cache"."""
    title = re.sub(r"[\W_]+", " ", PurePosixPath(document).stem).strip()[:60]
    headings = passage.heading.split(HEADING_SEPARATOR) if passage.heading else []
    if headings and title.lower() in re.sub(r"[\W_]+", " ", headings[0]).lower():
        title = headings.pop(0)
    return HEADING_SEPARATOR.join([title, *headings[1 - SUBJECT_LEVELS :]])


def is_item(passage: Passage, index: int) -> bool:
    line_start = passage.text.rfind("\n", 0, passage.sentences[index].start) + 1
    return LIST_MARK.match(passage.text, line_start) is not None


def list_around(passage: Passage, index: int) -> range:
    """The sentences of the list that this one introduces or is in; empty if there is none."""
    count = len(passage.sentences)
    first = end = index if is_item(passage, index) else index + 1
    while end < count and is_item(passage, end):
        end += 1
    while first > 0 and is_item(passage, first - 1):
        first -= 1
    return range(first, end)


def extent_of(passage: Passage, first: int, last: int) -> Extent:
    return Extent(passage.sentences[first].start, passage.sentences[last].end)


def statement(passage: Passage, index: int) -> Extent:
    """The sentence, with the list that it introduces or whatever else it announces."""
    items = list_around(passage, index)
    if items and index < items.start:
        return extent_of(passage, index, items[-1])
    announces = passage.sentences[index].of(passage.text).endswith((":", "?"))
    return extent_of(passage, index, min(index + announces, len(passage.sentences) - 1))


def antecedent(passage: Passage, index: int) -> str:
    """The earlier sentence that this one leans on for a pronoun, or as its list's lead-in."""
    sentence = passage.sentences[index].of(passage.text)
    if is_item(passage, index) and not _REFERS_BACK.match(sentence):
        earlier = list_around(passage, index).start - 1
    elif _REFERS_BACK.match(sentence) or len(sentence) < SHORT_SENTENCE:
        earlier = index - 1
    else:
        return ""
    return passage.sentences[earlier].of(passage.text) if earlier >= 0 else ""
