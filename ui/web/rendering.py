"""HTML for the page. Templates escape all that they are given, and none of it is Markdown."""

import html
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

import gradio as gr
from jinja2 import Environment, PackageLoader, StrictUndefined

from core.answering.answer import REFUSAL
from core.errors import QuothError
from ui import wording

P = ParamSpec("P")
R = TypeVar("R")

_TEMPLATES = Environment(
    loader=PackageLoader("ui.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(REFUSAL=REFUSAL, wording=wording)

# A button with data-action reports its data to the panel's click event.
_REPORT_CLICKS = """
element.addEventListener('click', (event) => {
    const button = event.target.closest('[data-action]');
    if (button && (!button.dataset.confirm || confirm(button.dataset.confirm))) {
        trigger('click', {...button.dataset});
    }
});
"""


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(values)


def panel(name: str) -> gr.HTML:
    return gr.HTML(
        elem_id=name, elem_classes="quoth", js_on_load=_REPORT_CLICKS, apply_default_css=False
    )


def toasting(handler: Callable[P, R]) -> Callable[P, R]:
    """Show a refusal as a toast, and leave the page as it is."""

    @wraps(handler)
    def handle(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return handler(*args, **kwargs)
        except QuothError as error:
            raise gr.Error(html.escape(str(error)), print_exception=False) from error

    return handle
