from pathlib import Path

import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader

from core.documents.formats import extract, render_page
from core.documents.formats.ocr import korean
from core.errors import UnreadableFileError
from tests.core.documents.formats.makers import ink_inside, lines, pdf, saved, texts

ENGLISH = ["The Porto depot opens at seven and is", "managed by Ana Silva."]
SENTENCE = " ".join(ENGLISH)
KOREAN = ["직원은 매년 15일의 연차 휴가를 받습니다."]
KOREAN_FONT = Path("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc")
needs_korean_font = pytest.mark.skipif(not KOREAN_FONT.exists(), reason="needs fonts-noto-cjk")


def scan(rows, font=None):
    image = Image.new("RGB", (800, 700), "white")
    typeface = ImageFont.truetype(font, 22) if font else ImageFont.load_default(22)
    ImageDraw.Draw(image).text((60, 200), "\n".join(rows), "black", typeface, spacing=8)
    return image


def picture(image):
    return lambda canvas: canvas.drawImage(ImageReader(image), 100, 200, 400, 350)


@pytest.mark.parametrize("angle", [0, 3, 90, 180, 270])
def test_a_scan_is_read_whichever_way_it_lies(angle):
    content = saved(scan(ENGLISH).rotate(angle, Image.BICUBIC, True, fillcolor="white"), "PNG")
    (block,) = extract("a.png", content).blocks
    assert block.text == SENTENCE
    assert ink_inside(render_page("a.png", content, 1), block.boxes) > 0.95


def test_a_word_s_boxes_follow_a_photograph_s_orientation():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    content = saved(scan(ENGLISH).rotate(90, expand=True), "JPEG", exif=exif, quality=95)
    (block,) = extract("a.jpg", content).blocks
    assert render_page("a.jpg", content, 1).size == (1200, 1050)
    assert ink_inside(scan(["", "managed"]), block.boxes[block.text.index("managed") :][:8]) > 0.9


def test_each_frame_of_a_tiff_is_a_page():
    content = saved(scan(["First page."]), "TIFF", save_all=True, append_images=[scan(ENGLISH)])
    blocks = extract("a.tiff", content).blocks
    assert [(block.page, block.text) for block in blocks] == [(1, "First page."), (2, SENTENCE)]


def test_pictures_are_read_beside_a_text_layer_and_without_one():
    content = pdf([lines("See the sign."), picture(scan(ENGLISH))], [picture(scan(["Closed."]))])
    assert [(block.page, block.text) for block in extract("a.pdf", content).blocks] == [
        (1, "See the sign."),
        (1, SENTENCE),
        (2, "Closed."),
    ]


def test_a_scan_with_its_own_text_layer_is_not_read_twice():
    def hidden_text(canvas):
        canvas.drawString(130, 420, "What the scanner read.", mode=3)

    content = pdf([picture(scan(ENGLISH)), hidden_text])
    assert texts("a.pdf", content) == ["What the scanner read."]


def test_a_blank_scan_is_refused():
    with pytest.raises(UnreadableFileError, match="no readable text"):
        extract("a.png", saved(scan([]), "PNG"))


@needs_korean_font
def test_korean_without_tesseract_is_reported_and_not_guessed(monkeypatch):
    monkeypatch.setenv("PATH", "")
    page = [picture(scan(KOREAN, KOREAN_FONT))]
    extraction = extract("a.pdf", pdf([lines("Cover.")], page))
    assert [block.text for block in extraction.blocks] == ["Cover."]
    assert "page 2" in extraction.notes[0]
    with pytest.raises(UnreadableFileError, match="tesseract-ocr-kor"):
        extract("a.pdf", pdf(page))


@needs_korean_font
@pytest.mark.skipif(not korean.is_installed(), reason="needs tesseract-ocr-kor")
def test_korean_with_tesseract():
    content = saved(scan(KOREAN, KOREAN_FONT), "PNG")
    (block,) = extract("a.png", content).blocks
    assert [block.text] == KOREAN
    assert ink_inside(render_page("a.png", content, 1), block.boxes) > 0.95
