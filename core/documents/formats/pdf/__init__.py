"""PDFs: each page's text layer, and OCR for what is only a picture."""

from core.documents.formats.pdf.reader import read, render

__all__ = ["read", "render"]
