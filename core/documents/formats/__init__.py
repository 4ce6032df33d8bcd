"""A file's bytes, read into blocks."""

from core.documents.formats.registry import check_supported, extract, is_supported

__all__ = ["check_supported", "extract", "is_supported"]
