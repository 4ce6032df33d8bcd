"""Slide over a passage that is too long for the model."""

from tokenizers import Encoding, Tokenizer

WINDOW_TOKENS = 384
QUESTION_TOKENS = 96


def windows(tokenizer: Tokenizer, question: str, text: str, max_tokens: int) -> list[Encoding]:
    """Each holds the question and a part of the text. Parts overlap by a third."""
    size = min(WINDOW_TOKENS, max_tokens)
    asked = tokenizer.encode(question, add_special_tokens=False)
    # Background comes first and the question last, so a long one loses its start.
    if len(asked) > (most := min(QUESTION_TOKENS, size // 3)):
        asked = tokenizer.encode(question[asked.offsets[-most][0] :], add_special_tokens=False)
    room = size - len(asked) - tokenizer.num_special_tokens_to_add(is_pair=True)
    parts = tokenizer.encode(text, add_special_tokens=False)
    parts.truncate(room, stride=room // 3)
    first = tokenizer.post_process(asked, parts)
    return [first, *first.overflowing]


def tokens_from(window: Encoding, offset: int) -> range:
    """The window's tokens of the text that end after this character."""
    places = [
        place
        for place, (part, (_, end)) in enumerate(
            zip(window.sequence_ids, window.offsets, strict=True)
        )
        if part == 1 and end > offset
    ]
    return range(places[0], places[-1] + 1) if places else range(0)
