from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from core.errors import UnavailableError
from core.settings import Settings
from core.store.database import open_database
from core.store.tables import Base


@pytest.fixture
def settings(tmp_path, database_url):
    return Settings(home=tmp_path, database_url=database_url)


def test_the_tables_and_the_migrations_agree(settings):
    with closing(open_database(settings)) as database, database.reading() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, Base.metadata) == []


def test_several_processes_may_start_at_once(settings):
    with ThreadPoolExecutor(4) as pool:
        for database in pool.map(open_database, [settings] * 4):
            with closing(database), database.reading() as session:
                assert session.scalar(text("SELECT count(*) FROM users")) == 1


def test_a_newer_database_is_refused(settings):
    with closing(open_database(settings)) as database, database.writing() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(UnavailableError, match="newer Quoth"):
        open_database(settings)
