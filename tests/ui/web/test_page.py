"""The page, in Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.library import BOILER, LEAVE
from tests.support.servers import program, quoth_server

HOSTILE = '<img src=x onerror="window.hacked=1"> ![a](/a.png) **b** $x$ ${1+1} {{value}} @children'

expect.set_options(timeout=45_000)


@pytest.fixture
def server(environment, tmp_path):
    with (tmp_path / "log").open("w") as log, quoth_server(environment, stderr=log) as server:
        yield server
    assert "Traceback" not in (tmp_path / "log").read_text()


@pytest.fixture
def page(server):
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(server.url)
        expect(page.locator(".welcome")).to_be_visible()
        yield page
        assert all(url.startswith((server.url, "data:", "blob:")) for url in requested)
        assert not [url for url in requested if url.endswith(("/x", "/a.png"))]


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("#drop input[type=file]").set_input_files(file)


def ask(page, question):
    box = page.locator("textarea").last
    box.fill(question)
    box.press("Enter")


def test_upload_ask_reload_and_review(page, server, tmp_path):
    open_tab(page, "Documents")
    upload(page, "leave.md", LEAVE)
    expect(page.locator("#documents .status")).to_have_text("ready")
    assert not list((tmp_path / "home/uploads").rglob("*.md"))

    open_tab(page, "Chat")
    ask(page, "How many vacation days?")
    expect(page.locator("#transcript mark")).to_be_visible()
    answer = server.http.get("/api/questions/t1").json()["answer"]
    expect(page.locator("#transcript cite")).to_have_text("leave.md · Leave > Vacation")
    page.wait_for_url("**conversation=c1**")
    page.reload()
    expect(page.locator("#transcript mark")).to_have_text(answer)

    open_tab(page, "Documents")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.locator("#documents")).to_contain_text("No documents yet")
    open_tab(page, "History")
    page.locator("#history summary").first.click()
    expect(page.locator("#history mark")).to_have_text(answer)
    expect(page.locator("#history")).to_contain_text("has been removed since")


def test_a_refusal_is_listed_as_a_gap_and_the_example_loads(page):
    ask(page, "Is there a gym?")
    expect(page.locator("#transcript .answer")).to_have_text("I can't find that")
    open_tab(page, "Gaps")
    expect(page.locator("#gaps")).to_contain_text("Is there a gym?")

    open_tab(page, "Chat")
    page.get_by_role("button", name="New conversation").click()
    page.get_by_role("button", name="Load the example collection").click()
    page.get_by_role("button", name="How many vacation days do I get?").click()
    expect(page.locator("#transcript mark").first).to_be_visible()


def test_a_namesake_waits_for_a_choice(page, server):
    server.add("a.md", LEAVE)
    open_tab(page, "Documents")
    upload(page, "a.md", BOILER)
    page.get_by_role("button", name="Keep both").click()
    expect(page.locator("#documents td a")).to_have_text(["a (2).md", "a.md"])


def test_users_text_stays_text(page, server):
    server.add("<b>${2+2}.txt", HOSTILE)
    ask(page, HOSTILE)
    expect(page.locator("#transcript .question")).to_have_text(HOSTILE)
    expect(page.locator("#transcript blockquote").first).to_have_text(HOSTILE)
    expect(page.locator("#transcript cite").first).to_have_text("<b>${2+2}.txt")
    assert page.evaluate("window.hacked") is None
