"""Text that is only a picture."""

from core.documents.formats.ocr.scanner import Scanner, best_scale

__all__ = ["Scanner", "best_scale"]
