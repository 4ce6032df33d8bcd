import pytest

from core.documents.blocks import Kind
from core.documents.formats import extract
from tests.core.documents.formats.makers import texts

WESTERN = "The café serves João from 8 to 5, and lunch on any working day\ncosts €6 – “a bargain”."
KOREAN = "연차 휴가는 15일입니다."


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((WESTERN, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        *((KOREAN, name) for name in ("utf-16-be", "cp949")),
    ],
)
@pytest.mark.parametrize("name", ["NOTES.TXT", "notes.md", "notes.html"])
def test_the_way_of_saving_makes_no_difference(name, text, encoding, newline):
    content = text.replace("\n", newline).encode(encoding)
    assert texts(name, content) == [text.replace("\n", " ")]


@pytest.mark.parametrize(
    "text",
    [
        "Ana Silva manages the Porto depot.\nRui Costa manages the Faro depot.",
        "Porto depot, Ana Silva, 555-0101\nLisbon depot, Rui Costa, 555-0102",
        "timeout = 30 seconds for each request\nretries = 5 for each request.",
        "milk\neggs\nflour",
    ],
)
def test_records_keep_their_lines(text):
    assert texts("a.txt", text) == text.splitlines()


def test_list_items_lose_bullets_and_keep_numbers():
    text = "Steps:\n1. Open the form that your manager sent you and\n   sign it.\n- Send it"
    assert [(block.kind, block.text) for block in extract("a.txt", text.encode()).blocks] == [
        (Kind.PARAGRAPH, "Steps:"),
        (Kind.ITEM, "1. Open the form that your manager sent you and sign it."),
        (Kind.ITEM, "Send it"),
    ]


def test_text_is_composed_and_has_no_control_characters():
    text = "The cafe\u0301 is in the main o\ufb03ce, on the \x1b[1mfirst\x1b[0m floor\u200b."
    assert texts("a.txt", text) == ["The café is in the main office, on the first floor."]
