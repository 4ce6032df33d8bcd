"""CSV and TSV."""

import csv
import re
from io import StringIO

from clevercsv import Sniffer

from core.documents.formats import limits
from core.documents.formats.decoding import decode
from core.documents.formats.outline import Outline
from core.documents.formats.tables import add_sheet

_DELIMITERS = [",", ";", "\t", "|"]
_EXCEL_HINT = re.compile(r'\A"?sep=."?\s*\n')
_SAMPLE_CHARACTERS = 20_000


def read(content: bytes, outline: Outline) -> None:
    add_sheet(outline, rows(content))


def rows(content: bytes) -> list[list[str]]:
    text = _EXCEL_HINT.sub("", decode(content).replace("\0", ""))
    dialect = Sniffer().sniff(text[:_SAMPLE_CHARACTERS], _DELIMITERS)
    delimiter = (dialect and dialect.delimiter) or ","
    limits.CELLS.check(text.count(delimiter) + text.count("\n"))
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    lines = StringIO(text, newline=None)
    return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
