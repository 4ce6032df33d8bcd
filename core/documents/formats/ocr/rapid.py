"""RapidOCR, whose package holds models for Latin script, Chinese and Japanese."""

from functools import cache
from importlib.resources import files
from itertools import chain
from typing import Any

import numpy as np
from PIL.Image import Image
from rapidocr import RapidOCR
from rapidocr.main import RapidOCRError

from core.documents.formats.layout.page import Floats
from core.documents.formats.ocr.reading import Reading, Strip

# Given their paths, RapidOCR never tries to download them.
_MODELS = {
    "Det": "PP-OCRv6_det_small.onnx",
    "Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
    "Rec": "PP-OCRv6_rec_small.onnx",
}


def find_lines(image: Image) -> tuple[list[Strip], Floats]:
    """Each line's picture, lying level, and its corners: clockwise from that picture's top left."""
    try:
        strips, found = _engine().detect_and_crop(np.asarray(image)[:, :, ::-1], {})
    except RapidOCRError:  # how it says that there are none
        return [], np.empty((0, 4, 2))
    corners = np.array(found.boxes, np.float64)
    across, down = (np.linalg.norm(corners[:, n] - corners[:, 0], axis=1) for n in (1, 3))
    were_turned = down.astype(int) >= 1.5 * across.astype(int)

    is_sideways = int(down.sum() > across.sum())
    quarters = is_sideways - were_turned.astype(int)
    strips = [np.rot90(strip, turns) for strip, turns in zip(strips, quarters, strict=True)]
    return strips, np.roll(corners, -is_sideways, axis=1)


def seem_upside_down(strips: list[Strip]) -> bool:
    """The lines vote, since a short one can't tell alone. On Hangul they vote at random."""
    _, votes = _engine().cls_and_rotate(strips)
    return sum(label == "180" for label, _ in votes.cls_res or []) > 0.75 * len(strips)


def recognize(strips: list[Strip]) -> list[Reading]:
    result: Any = _engine().recognize_txt(strips)  # its declared type is not what it returns
    return [
        Reading(text, score, [(c + 0.5) / words.line_txt_len for c in chain(*words.word_cols)])
        for text, score, words in zip(result.txts, result.scores, result.word_results, strict=True)
    ]


@cache
def _engine() -> RapidOCR:
    models = files("rapidocr") / "models"
    return RapidOCR(
        params={
            **{f"{task}.model_path": str(models / name) for task, name in _MODELS.items()},
            "Det.limit_type": "max",
            "Det.limit_side_len": 10_000,  # the picture is already the size that we want
            "Rec.rec_batch_num": 1,  # a batch is padded to its longest line, which is slower
            "Global.use_vertical_padding": False,
            "Global.return_word_box": True,
            "Global.log_level": "error",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # other cores are for questions
        }
    )
