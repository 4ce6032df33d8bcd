"""The History and Gaps pages."""

import gradio as gr

from core.store import turns
from core.store.collections import LOCAL_USER
from ui.web.rendering import panel, render, toasting
from worker.client import Client


def history_page(client: Client, tab: gr.Tab) -> None:
    @toasting
    def show(page: int = 1) -> str:
        with client.database.reading() as session:
            answers = turns.history(session, LOCAL_USER, page)
        return render(
            "history", answers=answers, page=page, is_full=len(answers) == turns.PAGE_SIZE
        )

    def turn_page(click: gr.EventData) -> str:
        return show(max(1, int(click.page)))

    listing = panel("history")
    tab.select(lambda: show(), outputs=listing, show_progress="hidden")
    listing.click(turn_page, outputs=listing, show_progress="hidden")


def gaps_page(client: Client, tab: gr.Tab) -> None:
    @toasting
    def show() -> str:
        with client.database.reading() as session:
            return render("gaps", gaps=turns.gaps(session, LOCAL_USER))

    tab.select(show, outputs=panel("gaps"), show_progress="hidden")
