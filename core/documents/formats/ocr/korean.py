"""Korean, by Tesseract, where it is installed with its Korean data."""

import csv
import os
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from PIL import Image

from core.documents.formats.ocr.reading import Reading, Strip


def is_installed() -> bool:
    return bool(shutil.which("tesseract")) and "kor" in _tesseract("--list-langs").split()


def recognize(strips: list[Strip]) -> list[Reading]:
    """English helps with the Latin words in a line but spoils some Korean ones, so try both."""
    attempts = zip(_recognize(strips, "kor"), _recognize(strips, "kor+eng"), strict=True)
    return [max(readings, key=lambda reading: reading.confidence) for readings in attempts]


def _recognize(strips: list[Strip], languages: str) -> list[Reading]:
    with TemporaryDirectory() as folder:
        source = Path(folder, "lines.tif")
        first, *rest = (Image.fromarray(strip) for strip in strips)
        first.save(source, save_all=True, append_images=rest)
        # Only the plain text has Korean's spaces right, and only the table has positions.
        options = f"-l {languages} --psm 7 -c preserve_interword_spaces=1 txt tsv"
        _tesseract(str(source), str(source.with_suffix("")), *options.split())
        texts = source.with_suffix(".txt").read_text("utf-8").split("\f")
        table = source.with_suffix(".tsv").read_text("utf-8").splitlines()
    words = defaultdict(list)
    for word in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
        words[int(word["page_num"]) - 1].append(word)
    return [_reading(texts[n], words[n], strip.shape[1]) for n, strip in enumerate(strips)]


def _reading(text: str, words: list[dict[str, str]], width: int) -> Reading:
    centres, confidences = [], []
    for word in words:
        letters = word["text"].strip()
        for position in range(len(letters)):
            offset = int(word["width"]) * (position + 0.5) / len(letters)
            centres.append((int(word["left"]) + offset) / width)
            confidences.append(float(word["conf"]) / 100)
    return Reading(text, fmean(confidences or [0]), centres)


def _tesseract(*arguments: str) -> str:
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}  # its threads only contend
    command = ["tesseract", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=environment).stdout
