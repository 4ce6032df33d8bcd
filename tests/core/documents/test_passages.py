import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.documents import passages
from core.documents.blocks import BOX, Block, Kind
from core.documents.context import antecedent, statement, subject
from core.documents.parser import read_passages
from core.documents.passages import split_passages
from core.documents.sentences import MOST_CHARACTERS, split_sentences


def markdown(text):
    return read_passages("notes.md", text.encode())[0]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee left at 5 p.m. on Jan. 3.", "Why?", '"It rained."', "See Fig. 2, e.g. B."],
        ["1. Open version 2.4.1.", "Close it."],
        ["회의실은 2층에 있습니다.", "예약은 어떻게 하나요?", "전화하세요."],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [extent.of(text) for extent in split_sentences(text)] == sentences


@given(
    st.lists(
        st.tuples(st.text("aB .\n한😀", max_size=60), st.integers(1, 60), st.sampled_from(Kind))
    )
)
def test_every_character_lands_in_exactly_one_sentence(parts):
    blocks = [Block(text * times, kind) for text, times, kind in parts]
    found = split_passages(blocks)
    sentences = [extent.of(passage.text) for passage in found for extent in passage.sentences]

    assert "".join("".join(sentences).split()) == "".join("".join(b.text for b in blocks).split())
    assert all(0 < len(sentence) <= MOST_CHARACTERS for sentence in sentences)


def test_passages_carry_heading_paths_and_do_not_cross_them():
    found = markdown("# Leave\n\nIntro.\n\n## Vacation\n\nOne.\n\nTwo.")
    assert [(p.heading, p.text) for p in found] == [
        ("Leave", "Intro."),
        ("Leave > Vacation", "One.\nTwo."),
    ]
    assert subject("hr/staff_rules.md", found[1]) == "staff rules > Leave > Vacation"


def test_crlf_gives_the_same_passages():
    text = "# 휴가 😀\n\nOne line\nwrapped.\n\n- a\n- b\n"
    assert markdown(text.replace("\n", "\r\n")) == markdown(text)


def test_a_long_paragraph_is_divided_between_sentences():
    found = split_passages([Block("This sentence is one of very many. " * 200)])
    assert len(found) > 1
    assert all(len(p.text) <= passages.MOST_CHARACTERS and p.text.endswith("many.") for p in found)


def test_a_list_stays_with_its_lead_in():
    _, second = markdown(
        "Filler words. " * 62 + "\n\nBring these:\n\n- a passport\n- a photo of you"
    )
    assert second.text == "Bring these:\n• a passport\n• a photo of you"
    assert statement(second, 0).of(second.text) == second.text
    assert antecedent(second, 2) == "Bring these:"


def test_each_table_row_is_a_passage():
    found = markdown("Depots.\n\n| City | Fee |\n|-|-|\n| Porto | 5 |\n| Ghent | 7 |")
    assert [p.text for p in found] == ["Depots.", "City: Porto; Fee: 5", "City: Ghent; Fee: 7"]


def test_an_offset_knows_its_page():
    text = "It starts here and ends there."
    boxes = np.zeros(len(text), BOX)
    boxes["page"] = [3 if place < text.index("ends") else 4 for place in range(len(text))]
    [passage] = split_passages([Block(text, Kind.ITEM, page=3, boxes=boxes)])
    assert [passage.page_at(passage.text.index(word)) for word in ("and", "ends")] == [3, 4]
