import os
import uuid
from contextlib import closing

import psycopg
import pytest
from hypothesis import settings as hypothesis_settings

from core.inference.manifest import Role
from core.inference.model import load_model
from core.settings import Settings
from tests.support import servers
from worker.standalone import StandaloneClient

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

# A developer's own home and database must never be what a test writes to.
for name in [name for name in os.environ if name.startswith("QUOTH_")]:
    del os.environ[name]


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Settings that name tiny models, already converted. They answer whatever is asked."""
    from tests.support import tiny_models

    folder = tmp_path_factory.mktemp("models")
    values = {role.value: tiny_models.build(role, folder / role) for role in Role}
    values |= {"model_cache": str(folder / "cache"), "threshold": "0", "threads": "1"}
    for role in Role:
        load_model(role, Settings(**values))
    return values


@pytest.fixture(scope="session")
def postgresql():
    with servers.postgresql_server() as url:
        yield url


@pytest.fixture
def postgresql_url(postgresql):
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"{postgresql}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{postgresql}/{name}"


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    return request.getfixturevalue("postgresql_url") if request.param == "postgresql" else None


@pytest.fixture
def settings(tiny, tmp_path):
    return Settings(home=tmp_path / "home", **tiny)


@pytest.fixture
def client(settings):
    with closing(StandaloneClient(settings)) as client:
        yield client


@pytest.fixture
def either_client(settings, database_url):
    """On SQLite, and then on PostgreSQL."""
    on_either = settings.model_copy(update={"database_url": database_url})
    with closing(StandaloneClient(on_either)) as client:
        yield client


@pytest.fixture
def environment(tiny, tmp_path):
    values = tiny | {"home": str(tmp_path / "home"), "lease_seconds": "4"}
    return os.environ | {f"QUOTH_{name.upper()}": value for name, value in values.items()}
