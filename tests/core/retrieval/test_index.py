import shutil
from contextlib import closing

import pytest

from core.retrieval import index as index_module
from core.settings import Retrieval
from core.store.collections import LOCAL_USER
from core.store.documents import OnConflict
from tests.support import tiny_models
from tests.support.library import BOILER, LEAVE, add, ask, texts
from worker.standalone import StandaloneClient


def restarted(client, **changes):
    return closing(StandaloneClient(client.settings.model_copy(update=changes)))


def sizes(client):
    index = client.answerer.pipeline.investigator.retriever._index(1)
    return len(index.keywords), len(index.vectors)


@pytest.mark.parametrize("retriever", Retrieval)
def test_each_retriever_follows_additions_and_removals(client, retriever):
    with restarted(client, retriever=retriever) as other:
        leave = add(other, "leave.md", LEAVE)
        assert ask(other, "vacation days").citations[0].document == "leave.md"
        add(other, "boiler.md", BOILER)
        other.remove(LOCAL_USER, leave.id)
        assert texts(ask(other, "vacation error"))[0].startswith("Error E42")
        assert sizes(other) == (1, 2)


def test_a_large_index_deletes_in_place(client, monkeypatch):
    monkeypatch.setattr(index_module, "REBUILD_ON_REMOVAL_PASSAGES", 0)
    add(client, "leave.md", LEAVE)
    add(client, "boiler.md", BOILER)
    ask(client, "vacation")
    add(client, "leave.md", "Ferry refund.", OnConflict.REPLACE)
    assert set(texts(ask(client, "vacation"))) == {"Ferry refund.", BOILER.splitlines()[2]}
    assert sizes(client) == (2, 3)


@pytest.mark.parametrize("pattern", ["*", "*.npz", "*.json", "*.idx", "*.term"])
@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_bytes(b"x")])
def test_a_damaged_cache_comes_back(client, pattern, harm):
    add(client, "leave.md", LEAVE)
    ask(client, "vacation")
    files = [path for path in client.settings.folder("indexes").rglob(pattern) if path.is_file()]
    assert files
    for path in files:
        harm(path)
    with restarted(client) as later:
        assert ask(later, "vacation").citations[0].document == "leave.md"
        assert sizes(later) == (1, 1)


def test_a_cache_deleted_under_a_running_worker_comes_back(client):
    add(client, "leave.md", LEAVE)
    ask(client, "vacation")
    shutil.rmtree(client.settings.folder("indexes"))
    add(client, "boiler.md", BOILER)
    ask(client, "vacation")
    assert sizes(client) == (2, 3)


def test_two_workers_share_a_folder(client):
    with restarted(client) as other:
        for asker, name in ((client, "a.md"), (other, "b.md"), (client, "c.md")):
            add(client, name, f"The file {name} is here.")
            ask(asker, "file")
        assert len(set(texts(ask(other, "file")))) == 3
        assert sizes(client) == sizes(other) == (3, 3)


def test_a_changed_embedder_embeds_again(client, tmp_path):
    add(client, "leave.md", LEAVE)
    before = ask(client, "vacation")
    another = tiny_models.build("embedder", tmp_path / "another", seed=1)
    with restarted(client, embedder=another, retriever=Retrieval.DENSE) as later:
        assert ask(later, "vacation").citations[0].document == "leave.md"
        assert later.answer(LOCAL_USER, before.turn).citations[0].source == "current"
