"""Small files of each kind, made in memory."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from reportlab.pdfgen.canvas import Canvas

from core.documents.blocks import BOX_SCALE
from core.documents.formats import extract


def texts(name, content):
    encoded = content.encode() if isinstance(content, str) else content
    return [block.text for block in extract(name, encoded).blocks]


def saved(document, *args, **options):
    document.save(file := BytesIO(), *args, **options)
    return file.getvalue()


def zipped(members):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def pdf(*pages, **options):
    """Each page is a list of drawings: functions of the canvas."""
    canvas = Canvas(file := BytesIO(), pagesize=(600, 800), **options)
    for drawings in pages:
        for draw in drawings:
            draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def lines(*rows, x=60, y=120, size=11, font="Helvetica"):
    """Lines of text, the first with its baseline `y` points below the top."""

    def draw(canvas):
        canvas.setFont(font, size)
        for number, row in enumerate(rows):
            canvas.drawString(x, 800 - y - number * size * 1.25, row)

    return draw


def ink_inside(picture, boxes):
    """The share of a picture's dark pixels that the boxes cover."""
    ink = np.asarray(picture.convert("L")) < 128
    covered = np.zeros_like(ink)
    for _, *edges in boxes.tolist():
        left, top, right, bottom = (np.tile(picture.size, 2) * edges / BOX_SCALE).astype(int)
        covered[top : bottom + 1, left : right + 1] = True
    assert covered.mean() < 0.05, "the boxes are too large to prove anything"
    return ink[covered].sum() / ink.sum()
