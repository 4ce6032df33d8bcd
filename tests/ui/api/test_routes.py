import io
from contextlib import closing

import numpy as np
import pytest
from fastapi.testclient import TestClient
from PIL import Image

from tests.support.library import BOILER, LEAVE, add, pdf
from ui.api import routes
from ui.server import create_api
from worker.client import Client


def connect(client):
    return TestClient(create_api(client), base_url="http://localhost:7860")


@pytest.fixture
def http(client):
    with connect(client) as http:
        yield http


def post_file(http, name, text, **query):
    return http.post("/api/documents", files={"file": (name, text.encode())}, params=query)


def test_a_question_its_conversation_and_its_answer_again(http, client):
    add(client, "leave.md", LEAVE)
    first = http.post("/api/questions", json={"question": "vacation?"}).json()
    asking = {"question": "days?", "conversation": first["conversation"]}
    second = http.post("/api/questions", json=asking).json()

    assert set(first) >= {"turn", "verdict", "confidence", "seconds", "error", "alternatives"}
    assert first["citations"][0]["heading"] == "Leave > Vacation"
    assert (second["conversation"], second["turn"]) == (first["conversation"], "t2")
    assert http.get(f"/api/questions/{first['turn']}").json() == first


def test_with_no_worker_a_question_is_pending_and_health_says_why(settings, monkeypatch):
    monkeypatch.setattr(routes, "PATIENCE_SECONDS", 0.05)
    with closing(Client(settings)) as client, connect(client) as http:
        response = http.post("/api/questions", json={"question": "vacation?"})
        assert (response.status_code, response.json()["status"]) == (202, "pending")
        health = http.get("/healthz")
        assert (health.status_code, "quoth worker" in health.json()["error"]) == (503, True)


def test_upload_conflict_download_and_removal(http):
    name = "휴가 <b>.html"
    accepted = post_file(http, name, LEAVE)
    path = f"/api/documents/{accepted.json()['id']}"
    assert (accepted.status_code, accepted.json()["status"]) == (202, "queued")
    assert post_file(http, name, BOILER).status_code == 409
    assert post_file(http, name, BOILER, on_conflict="replace").status_code == 202

    original = http.get(f"{path}/original")
    assert original.text == BOILER
    assert original.headers["content-disposition"].startswith("attachment; filename*=UTF-8''%ED")
    assert http.delete(path).status_code == 204
    assert http.get("/api/documents").json() == []


def test_documents_come_a_hundred_a_page(http):
    for number in range(101):
        post_file(http, f"{number}.txt", "x", collection="many")
    pages = [http.get("/api/documents", params={"collection": "many", "page": n}) for n in (1, 2)]
    assert [len(page.json()) for page in pages] == [100, 1]


def test_a_picture_highlights_the_quoted_occurrence_only(http, client):
    add(client, "a.pdf", pdf(["Nothing here."], ["Ferry refund.", *[""] * 20, "Ferry refund."]))
    answer = http.post("/api/questions", json={"question": "ferry refund"}).json()
    cited = next(c for c in answer["citations"] + answer["alternatives"] if c["page"] == 2)

    pixels = np.array(Image.open(io.BytesIO(http.get(cited["picture"]).content))).astype(int)

    rows = np.nonzero(pixels[..., 0] - pixels[..., 2] > 100)[0] * 800 / len(pixels)
    baseline = 200 if cited["start"] < len("Ferry refund.") else 200 + 14 * 21
    assert baseline - 15 < rows.min() < baseline - 5
    assert rows.max() < baseline + 6 or cited["end"] - cited["start"] > len("Ferry refund.")


@pytest.mark.parametrize(
    ("body", "code", "cause"),
    [
        ({"question": " \n"}, 422, "empty"),
        ({"question": "x" * 1001}, 413, "shorten"),
        ({}, 422, "`question`"),
        ({"question": "x", "conversation": "c99999999999999999999"}, 404, "conversation"),
        ({"question": "x", "collection": "nope"}, 404, "no collection"),
    ],
)
def test_a_bad_question_gets_its_cause(http, body, code, cause):
    response = http.post("/api/questions", json=body)
    assert (response.status_code, cause in response.json()["error"]) == (code, True)


def test_a_file_past_the_limit_is_refused(settings):
    small = settings.model_copy(update={"max_file_mb": 1})
    with closing(Client(small)) as client, connect(client) as http:
        for size in (2**20 + 1, 3 * 2**20):
            response = post_file(http, "a.txt", "x" * size)
            assert (response.status_code, "over 1 MB" in response.json()["error"]) == (413, True)


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Host": "elsewhere.example"}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://localhost:9999"}, 403),
        ({"Origin": "http://localhost:7860"}, 200),
        ({"Host": "[::1]:7860"}, 200),
    ],
)
def test_other_sites_are_kept_out(http, headers, code):
    assert http.get("/api/documents", headers=headers).status_code == code
