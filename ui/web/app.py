"""The page's frame: its tabs, its look, and how it is mounted."""

import os
from pathlib import Path

import gradio as gr
from fastapi import FastAPI

from core.documents.incoming import MEGABYTE
from ui.web.chat import ChatPage
from ui.web.documents import DocumentsPage
from ui.web.history import gaps_page, history_page
from worker.client import Client

HERE = Path(__file__).parent
OPEN_REQUESTS = 100
UPLOAD_LIFE_SECONDS = 3600  # for a file that waits on Replace or Keep both

THEME = gr.themes.Base(
    primary_hue="amber",
    neutral_hue="stone",
    font=["system-ui", "sans-serif"],  # Gradio's own choice is fetched from Google
    font_mono=["ui-monospace", "monospace"],
).set(
    body_text_color_subdued="*neutral_500",
    button_primary_background_fill="*primary_400",
    button_primary_background_fill_dark="*primary_400",
    button_primary_background_fill_hover="*primary_300",
    button_primary_background_fill_hover_dark="*primary_300",
    button_primary_text_color="*neutral_900",
    button_primary_text_color_dark="*neutral_900",
    color_accent="*primary_600",
)


def build_page(client: Client) -> gr.Blocks:
    page = gr.Blocks(
        title="Quoth", analytics_enabled=False, delete_cache=(600, UPLOAD_LIFE_SECONDS)
    )
    with page:
        gr.HTML("<h1>Quoth</h1><p>Answers in your documents’ own words</p>", elem_id="masthead")
        with gr.Tabs():
            with gr.Tab("Chat") as tab:
                chat = ChatPage(client, page, tab)
            with gr.Tab("History") as tab:
                history_page(client, tab)
            with gr.Tab("Gaps") as tab:
                gaps_page(client, tab)
            with gr.Tab("Documents") as tab:
                DocumentsPage(client, tab, chat.collection)
    page.queue(api_open=False, default_concurrency_limit=OPEN_REQUESTS)
    return page


def mount_page(app: FastAPI, client: Client) -> None:
    # By default uploads would pass through the temporary folder, which other accounts can read.
    os.environ["GRADIO_TEMP_DIR"] = str(client.settings.folder("uploads"))
    gr.mount_gradio_app(
        app,
        build_page(client),
        "/",
        theme=THEME,
        css_paths=HERE / "style.css",
        favicon_path=str(HERE / "icon.svg"),
        max_file_size=client.settings.max_file_mb * MEGABYTE,
        footer_links=[],
        run_history=False,
        enable_monitoring=False,
        show_error=False,
        ssr_mode=False,
        mcp_server=False,
    )
