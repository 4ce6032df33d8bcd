"""Connections and transactions, alike on SQLite and PostgreSQL."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib.resources import files
from typing import Any

from filelock import FileLock
from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Double,
    Engine,
    create_engine,
    event,
    exc,
    literal_column,
    make_url,
    text,
)
from sqlalchemy.orm import Session

from core.errors import InvalidInputError, UnavailableError
from core.settings import Settings

SQLITE_PRAGMAS = ("journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON")
MIGRATION_LOCK = 0x51554F5448


class Database:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.url = _url(settings)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = _sqlite_engine(self.url) if self.is_sqlite else _postgresql_engine(self.url)
        self._writer = self.engine.execution_options(begin="BEGIN IMMEDIATE")

    def reading(self) -> AbstractContextManager[Session]:
        return self._transaction(self.engine)

    def writing(self) -> AbstractContextManager[Session]:
        return self._transaction(self._writer)

    @contextmanager
    def _transaction(self, engine: Engine) -> Iterator[Session]:
        try:
            with Session(engine, expire_on_commit=False) as session, session.begin():
                yield session
        except (exc.IntegrityError, exc.DataError):
            raise  # our fault, not the database's
        except (exc.DatabaseError, exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", "it is busy")).splitlines()[0].rpartition(": ")[2]
            place = self.url.set(query={}).render_as_string(hide_password=True)
            remedy = "check the file and its disk" if self.is_sqlite else "start it"
            raise UnavailableError(
                f"The database at {place} can't be used ({cause.strip()}); "
                f"{remedy}, or correct QUOTH_DATABASE_URL."
            ) from error

    def migrate(self) -> None:
        """Bring the tables up to date, one process at a time."""
        from alembic import command, config, util

        setup = config.Config()
        setup.set_main_option("script_location", str(files("migrations")).replace("%", "%%"))
        # SQLite's switch to WAL does not wait for other connections, hence the file lock.
        with FileLock(self._settings.folder() / "migration.lock"), self.writing() as session:
            if not self.is_sqlite:
                session.execute(text(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})"))
            setup.attributes["connection"] = session.connection()
            try:
                command.upgrade(setup, "head")
            except util.CommandError as error:
                raise UnavailableError(
                    "The database was written by a newer Quoth or by another program; "
                    "upgrade Quoth, or correct QUOTH_DATABASE_URL."
                ) from error

    def erase_deleted(self) -> None:
        """Empty SQLite's write-ahead log, which still holds rows that were deleted."""
        if self.is_sqlite:
            with self._transaction(self.engine.execution_options(begin=None)) as session:
                session.execute(text("PRAGMA wal_checkpoint(TRUNCATE)"))

    def close(self) -> None:
        self.engine.dispose()


def open_database(settings: Settings) -> Database:
    database = Database(settings)
    database.migrate()
    return database


def clock(session: Session) -> ColumnElement[float]:
    """Seconds since 1970 by the database, the one clock that all workers share."""
    if session.get_bind().dialect.name == "sqlite":
        return literal_column("((julianday('now') - 2440587.5) * 86400)", Double)
    return literal_column("date_part('epoch', clock_timestamp())", Double)


def _url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.folder() / "quoth.db"))
    try:
        return make_url(settings.database_url)
    except (exc.ArgumentError, ValueError) as error:
        raise InvalidInputError(
            "QUOTH_DATABASE_URL is not a URL; write it as postgresql://USER:PASSWORD@HOST:PORT/NAME."
        ) from error


def _postgresql_engine(url: URL) -> Engine:
    return create_engine(
        url.set(drivername="postgresql+psycopg", query={"connect_timeout": "5", **url.query}),
        pool_pre_ping=True,
        hide_parameters=True,
    )


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": 60}, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # we begin transactions, not the driver
        for pragma in SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer locks at once: a reader that turns writer fails instead of waiting its turn.
        if statement := connection.get_execution_options().get("begin", "BEGIN"):
            connection.exec_driver_sql(statement)

    return engine
