"""How fast files are read, in how much memory, and whether known answers survive.

python -m benchmarks.extraction          # large files that it makes itself
python -m benchmarks.extraction FOLDER   # FOLDER/docs against FOLDER/questions.jsonl
"""

import argparse
import json
import random
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from functools import cache
from io import BytesIO
from multiprocessing import get_context
from pathlib import Path
from textwrap import wrap

from core.documents.blocks import Block
from core.documents.formats import extract, render_page

_WORDS = ("the", "depot", "keeps", "a", "record", "of", "each", "delivery", "and", "invoice")


def make_pdf(pages: int) -> bytes:
    """Letter pages of about 550 words, with a running head, a heading and a page number."""
    from reportlab.pdfgen.canvas import Canvas

    chance = random.Random(0)
    canvas = Canvas(file := BytesIO(), pagesize=(612, 792))
    for number in range(1, pages + 1):
        canvas.drawString(72, 755, "Operations manual")
        canvas.drawString(300, 36, str(number))
        text = canvas.beginText(72, 720)
        text.setFont("Helvetica-Bold", 16, 24)
        text.textLine(_sentence(chance, 4))
        text.setFont("Helvetica", 10, 13)
        for _ in range(6):
            paragraph = " ".join(f"{_sentence(chance, 15)}." for _ in range(6))
            text.textLines([*wrap(paragraph, 100), ""], trim=0)
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def make_scan(pages: int) -> bytes:
    source = make_pdf(pages)
    first, *rest = (render_page("source.pdf", source, page + 1) for page in range(pages))
    first.save(file := BytesIO(), "PDF", save_all=True, append_images=rest, resolution=140)
    return file.getvalue()


def make_workbook(rows: int) -> bytes:
    from openpyxl import Workbook

    chance = random.Random(0)
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Orders")
    sheet.append(["Order", "Date", "Depot", "Item", "Quantity", "Price"])
    for number in range(rows):
        day = date(2024, 1, 1) + timedelta(number % 365)
        words = [_sentence(chance, 1), _sentence(chance, 4)]
        sheet.append([number, day, *words, chance.randrange(99), chance.randrange(9999) / 100])
    workbook.save(file := BytesIO())
    return file.getvalue()


_CASES: list[tuple[str, str, Callable[[int], bytes], list[int]]] = [
    ("text.pdf", "pages", make_pdf, [200, 2000]),
    ("orders.xlsx", "rows", make_workbook, [10_000, 100_000]),
    ("scan.pdf", "pages", make_scan, [5]),
]


def report_speed() -> None:
    print("| File | Size | CPU seconds | Per second | Peak MB |\n|---|---|---|---|---|")
    # A fresh process for each, so that its peak memory is its own.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, unit, make, sizes in _CASES:
            for size in sizes:
                content = pool.submit(make, size).result()
                seconds, peak = pool.submit(_measure, name, content).result()
                figures = f"{seconds:.1f} | {size / seconds:,.1f} | {peak:,.0f}"
                print(f"| {name} | {size:,} {unit} | {figures} |", flush=True)


def report_answers(folder: Path) -> None:
    """Each line of questions.jsonl has `answers`, `doc` and perhaps the answer's first `page`."""
    lines = (folder / "questions.jsonl").read_text("utf-8").splitlines()
    questions = [question for question in map(json.loads, lines) if question["answers"]]
    missed = [
        question
        for question in questions
        if not any(
            _holds(block, answer, question.get("page"))
            for block in _blocks(folder / "docs" / question["doc"])
            for answer in question["answers"]
        )
    ]
    for question in missed:
        print(f"Missed in {question['doc']}: {question['answers'][0]}")
    print(f"{len(questions) - len(missed)} of {len(questions)} answers are on the right page")


def _measure(name: str, content: bytes) -> tuple[float, float]:
    start = time.process_time()
    extract(name, content)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - start, peak / (2**20 if sys.platform == "darwin" else 2**10)


@cache
def _blocks(path: Path) -> list[Block]:
    return extract(path.name, path.read_bytes()).blocks


def _holds(block: Block, answer: str, page: int | None) -> bool:
    starts = (n for n in range(len(block.text)) if block.text.startswith(answer, n))
    pages = (block.page if block.boxes is None else block.boxes["page"][n] for n in starts)
    return any(page in (None, found) for found in pages)


def _sentence(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(_WORDS, k=words)).capitalize()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    if folder := parser.parse_args().folder:
        report_answers(folder)
    else:
        report_speed()
