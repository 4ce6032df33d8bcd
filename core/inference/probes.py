"""Inputs on which a converted model must agree with its original."""

from itertools import product

from tokenizers import Encoding, Tokenizer

from core.inference.manifest import Role

JUDGE_PROMPT = "Question: {question} Context: {context} Text: {text} Does the text answer it?"

QUESTIONS = [
    "How long can I keep a library book?",
    "who fixes the boiler when it shows E42",
    "When was the bridge opened?",
    "Can I get my money back if the ferry is cancelled?",
]
TEXTS = [
    "Books may be borrowed for three weeks and renewed twice.",
    "Heating > Faults: Error E42 means low pressure. Call the caretaker, who refills the system.",
    "The bridge over the estuary, begun in 1908 and opened to traffic in May 1912, carried two "
    "railway tracks until a storm damaged its northern pier. It has served walkers since 1974.",
    "If we cancel a sailing, you may choose a full refund or a seat on the next crossing.",
    "Item: Drill; Shelf: B7; Price: $129.00",
    "회의실은 하루 전까지 예약해야 합니다.",
]


def probes(role: Role, tokenizer: Tokenizer) -> list[list[Encoding]]:
    """Batches shaped as the role's real ones are."""
    if role is Role.EMBEDDER:
        return [tokenizer.encode_batch(QUESTIONS), tokenizer.encode_batch(TEXTS)]
    if role is Role.READER:
        return [[tokenizer.encode(*pair)] for pair in product(QUESTIONS, TEXTS)]
    return [
        tokenizer.encode_batch(
            [JUDGE_PROMPT.format(question=question, context="Notes", text=text) for text in TEXTS]
        )
        for question in QUESTIONS
    ]
