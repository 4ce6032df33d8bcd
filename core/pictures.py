"""A picture of a cited page, with the quote's own characters highlighted."""

from core.documents.parser import Parser
from core.errors import NotFoundError
from core.store import documents, turns
from core.store.collections import UserId
from core.store.database import Database
from core.store.passages import unpack_boxes


def cited_page(database: Database, parser: Parser, user: UserId, turn: str, rank: int) -> bytes:
    with database.reading() as session:
        cited = turns.citation(session, user, turn, rank)
        if cited.boxes is None or cited.page is None:
            raise NotFoundError("Only PDFs and images have pictures; download the original.")
        name, content = documents.original(session, user, cited.document_id, cited.sha256)
    return parser.picture(name, content, cited.member, cited.page, unpack_boxes(cited.boxes))
