"""From lines placed on pages, printed or scanned, to paragraphs and tables in reading order."""
