"""The routes. Each hands its work to the client or the store."""

from pathlib import PurePosixPath
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Path, Query, Request, Response, UploadFile, status
from pydantic import BaseModel

from core.answering.answer import Answer, Status
from core.documents.incoming import Incoming
from core.errors import UnavailableError
from core.pictures import cited_page
from core.settings import DEFAULT_COLLECTION
from core.store import documents
from core.store.collections import LOCAL_USER, UserId
from core.store.documents import DocumentInfo, OnConflict
from core.store.jobs import Queue
from worker.client import Client, Question

PATIENCE_SECONDS = 60
LARGEST_ID = 2**31 - 1

router = APIRouter()


async def _client(request: Request) -> Client:
    client: Client = request.app.state.client
    return client


async def _acting_user() -> UserId:
    return LOCAL_USER


Quoth = Annotated[Client, Depends(_client)]
User = Annotated[UserId, Depends(_acting_user)]
DocumentId = Annotated[int, Path(ge=1, le=LARGEST_ID)]


class Asking(BaseModel):
    question: str
    conversation: str | None = None
    collection: str | None = None


@router.post("/api/questions")
def ask(
    client: Quoth,
    user: User,
    asking: Asking,
    response: Response,
    collection: str = DEFAULT_COLLECTION,
) -> Answer:
    """Waits for the answer. After 60 seconds it returns 202 and the status `pending`."""
    question = Question(asking.question, asking.collection or collection, asking.conversation)
    answer = client.ask(user, question, PATIENCE_SECONDS)
    if answer.status is Status.PENDING:
        response.status_code = status.HTTP_202_ACCEPTED
    return answer


@router.get("/api/questions/{turn}")
def read_answer(client: Quoth, user: User, turn: str) -> Answer:
    return client.answer(user, turn)


@router.get("/api/questions/{turn}/pictures/{rank}", response_class=Response)
def read_picture(request: Request, client: Quoth, user: User, turn: str, rank: int) -> Response:
    """The cited page as a PNG, with the quote highlighted."""
    png = cited_page(client.database, request.app.state.parser, user, turn, rank)
    return Response(png, media_type="image/png", headers={"Cache-Control": "no-store"})


@router.post("/api/documents", status_code=status.HTTP_202_ACCEPTED)
def upload(
    client: Quoth,
    user: User,
    file: UploadFile,
    collection: str = DEFAULT_COLLECTION,
    on_conflict: OnConflict = OnConflict.REFUSE,
    form_collection: Annotated[str | None, Form(alias="collection")] = None,
    form_on_conflict: Annotated[OnConflict | None, Form(alias="on_conflict")] = None,
) -> DocumentInfo:
    """Returns 409 if a different file has this name, unless `on_conflict` says what to do."""
    incoming = Incoming.from_stream(file.filename or "", file.file, client.settings.max_file_mb)
    receipt = client.add(
        user, form_collection or collection, incoming, form_on_conflict or on_conflict
    )
    return read_document(client, user, receipt.document_id)


@router.get("/api/documents")
def list_documents(
    client: Quoth,
    user: User,
    collection: str = DEFAULT_COLLECTION,
    page: Annotated[int, Query(ge=1, le=1_000_000)] = 1,
) -> list[DocumentInfo]:
    """100 a page, newest first."""
    with client.database.reading() as session:
        return documents.page(session, user, collection, page)


@router.get("/api/documents/{document_id}")
def read_document(client: Quoth, user: User, document_id: DocumentId) -> DocumentInfo:
    with client.database.reading() as session:
        return documents.describe(session, user, document_id)


@router.get("/api/documents/{document_id}/original", response_class=Response)
def download(client: Quoth, user: User, document_id: DocumentId) -> Response:
    with client.database.reading() as session:
        name, content = documents.original(session, user, document_id)
    # Never shown inline: an uploaded web page would run as ours.
    disposition = f"attachment; filename*=UTF-8''{quote(PurePosixPath(name).name, safe='')}"
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
    return Response(content, media_type="application/octet-stream", headers=headers)


@router.delete("/api/documents/{document_id}", status_code=status.HTTP_204_NO_CONTENT)
def remove(client: Quoth, user: User, document_id: DocumentId) -> None:
    client.remove(user, document_id)


@router.get("/healthz")
def health(client: Quoth) -> dict[Queue, bool]:
    """200 once a worker can answer questions. The body says which queues have a worker ready."""
    staffing = {queue: client.staffing(queue) for queue in Queue}
    if not staffing[Queue.QUESTIONS].is_ready:
        raise UnavailableError(staffing[Queue.QUESTIONS].reason_to_wait)
    return {queue: its.is_ready for queue, its in staffing.items()}
