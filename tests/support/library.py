"""Shorthand for putting documents in and asking about them."""

import io

from core.documents.incoming import Incoming
from core.store import documents
from core.store.collections import LOCAL_USER
from core.store.documents import OnConflict
from core.store.jobs import Queue
from worker.client import Question

LEAVE = "# Leave\n\n## Vacation\n\nEmployees accrue 15 days of vacation a year.\n"
BOILER = "# Boiler\n\nError E42 means low pressure. Call the caretaker.\n"


def upload(name, content):
    data = content.encode() if isinstance(content, str) else content
    return Incoming.from_stream(name, io.BytesIO(data), max_mb=10)


def add(client, name, content, on_conflict=OnConflict.REFUSE, collection="default"):
    receipt = client.add(LOCAL_USER, collection, upload(name, content), on_conflict)
    if receipt.job_id:
        client.wait(Queue.INDEXING, receipt.job_id)
    return describe(client, receipt.document_id)


def describe(client, document_id):
    with client.database.reading() as session:
        return documents.describe(session, LOCAL_USER, document_id)


def ask(client, question, **options):
    return client.ask(LOCAL_USER, Question(question, **options))


def texts(answer):
    return [shown.text for shown in (*answer.citations, *answer.closest, *answer.alternatives)]


def pdf(*pages):
    from reportlab.pdfgen.canvas import Canvas

    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(600, 800))
    for lines in pages:
        for number, line in enumerate(lines):
            canvas.drawString(60, 600 - 14 * number, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()
