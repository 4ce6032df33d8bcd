"""The question job: from a pending turn to its outcome, written in one transaction."""

from core.answering.pipeline import Pipeline
from core.errors import NotFoundError
from core.settings import Settings
from core.store import collections, jobs, passages, turns
from core.store.database import Database
from core.store.jobs import Lease, LeaseLostError
from core.store.tables import Turn


class Answerer:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._database = database
        self.pipeline = Pipeline(settings, database)

    def perform(self, lease: Lease) -> None:
        with self._database.reading() as session:
            turn = session.get(Turn, lease.subject_id)
        if turn is None:
            raise LeaseLostError
        if turn.collection_id is None:
            raise NotFoundError("The collection was deleted; ask in another.")
        while True:  # again if a document left while it was being read
            reply = self.pipeline.reply(turn.collection_id, turn.question)
            with self._database.writing() as session:
                collections.lock(session, turn.collection_id)
                if passages.are_live(session, {quote.source.id for quote in reply.quotes}):
                    jobs.finish(session, lease)
                    turns.record(session.get_one(Turn, turn.id), reply)
                    return

    def fail(self, lease: Lease, reason: str) -> None:
        with self._database.writing() as session:
            jobs.finish(session, lease)
            turns.fail(session.get_one(Turn, lease.subject_id), reason)
