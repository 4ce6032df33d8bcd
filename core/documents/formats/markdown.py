"""Markdown, with the extras that GitHub and documentation sites add."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from core.documents.formats.decoding import decode
from core.documents.formats.html import add_html
from core.documents.formats.outline import TITLE, Outline

_TITLE = re.compile(r"""^title\s*[:=]\s*(?:[>|]-?\s+)?(["']?)(.+?)\1\s*$""", re.MULTILINE)
_TOML_FRONT_MATTER = re.compile(r"\A\+\+\+\n(.*?\n)\+\+\+$", re.DOTALL | re.MULTILINE)
_COMPONENT = r"</?[A-Z]\w*[a-z][\w.]*(?:\s(?:[^<>{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)?/?>"
# Lines that instruct a site generator. A callout's own title is kept.
_DIRECTIVE = re.compile(
    rf"""(?:
        :{{3,}}\ *[\w{{}}.-]*\ *\[?(?P<title>[^\n\]]*)\]?
      | (?:{_COMPONENT}\ *)+
      | import\ [^\n]*["'];?
      | \{{%[^\n]*?%\}} | \{{\{{[<%][^\n]*?\}}\}} | \{{/\*[^*]*\*/\}} | \[![A-Z]+\]
    )\ *$""",
    re.VERBOSE | re.MULTILINE,
)
_ANCHOR = re.compile(r"\s*\{(?:/\* *)?#[^{}]*\}(?=</h\d>)")


def read(content: bytes, outline: Outline) -> None:
    source = "\n".join(decode(content).splitlines())
    source = _TOML_FRONT_MATTER.sub(r"---\n\1---", source)
    parser = _parser()
    if re.search(rf"^{_COMPONENT}", source, re.MULTILINE):
        parser.disable("code")  # in MDX, indentation is nesting
    environment: dict[str, object] = {}
    tokens = parser.parse(source, environment)
    if tokens and tokens[0].type == "front_matter" and (title := _TITLE.search(tokens[0].content)):
        outline.heading(TITLE, title[2])
    markup = parser.renderer.render(tokens, parser.options, environment)
    add_html(outline, _ANCHOR.sub("", markup))


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    for plugin in (front_matter_plugin, admon_plugin, footnote_plugin, tasklists_plugin):
        parser.use(plugin)
    parser.add_render_rule("footnote_ref", lambda *_: "")
    parser.add_render_rule("footnote_anchor", lambda *_: "")
    parser.block.ruler.before("html_block", "directive", _directive, {"alt": ["paragraph"]})
    return parser


def _directive(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    match = _DIRECTIVE.match(state.src, state.bMarks[line] + state.tShift[line])
    if match and not silent:
        state.line = line + 1 + match[0].count("\n")
        state.push("paragraph_open", "p", 1)
        title = state.push("inline", "", 0)
        title.content, title.children = match["title"] or "", []
        state.push("paragraph_close", "p", -1)
    return bool(match)
