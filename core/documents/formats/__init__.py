"""A file's bytes, read into blocks."""

from core.documents.formats.extraction import extract, read_rows, render_page
from core.documents.formats.registry import check_supported, is_supported

__all__ = ["check_supported", "extract", "is_supported", "read_rows", "render_page"]
