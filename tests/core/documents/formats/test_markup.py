import pytest

from core.documents.blocks import Block, Kind
from core.documents.formats import extract
from tests.core.documents.formats.makers import texts, zipped


@pytest.mark.parametrize("front", ['---\ntitle: "Leave"\nid: 7\n---', '+++\ntitle = "Leave"\n+++'])
@pytest.mark.parametrize("repeat", ["", "# Leave"])
def test_front_matter_gives_the_title_once(front, repeat):
    source = f"{front}\n{repeat}\n## Days {{#days}}\nYou get **15** [days](http://x.test)\na year."
    assert extract("a.md", source.encode()).blocks == [
        Block("You get 15 days a year.", headings=("Leave", "Days"))
    ]


def test_a_heading_with_nothing_under_it_is_a_block():
    assert texts("a.md", "# Only") == ["Only"]
    assert extract("a.md", b"# Plan\n## Open by May\n## Cost\nLow.").blocks == [
        Block("Open by May", headings=("Plan",)),
        Block("Low.", headings=("Plan", "Cost")),
    ]


def test_a_documentation_site_s_directives_are_dropped():
    source = """\
import Tabs from '@theme/Tabs';

<!-- a remark -->
:::note[Mind]
Keep the *key*.
:::

<Tabs>
    <TabItem value="mac" style={{width: 1}}>
    Press `Cmd`.
    </TabItem>
</Tabs>

```
:::note
  indented
```
"""
    assert texts("a.mdx", source) == ["Mind", "Keep the key.", "Press Cmd.", ":::note\n  indented"]


def test_markdown_lists_and_tables():
    source = "3. Open\n   - gently\n4. Sign\n\n| Depot | Manager |\n|--|--|\n| Porto | Ana |"
    assert [(block.kind, block.text) for block in extract("a.md", source.encode()).blocks] == [
        (Kind.ITEM, "3. Open"),
        (Kind.ITEM, "gently"),
        (Kind.ITEM, "4. Sign"),
        (Kind.ROW, "Depot: Porto; Manager: Ana"),
    ]


def test_a_web_page_loses_its_site():
    page = b"""<title>Leave | Acme</title><header>Acme</header><nav>Home</nav>
    <div class="sidebar">Links</div><script>track()</script>
    <article><header><h1>Leave</h1></header>
    <p>You get <del>10</del><b>15</b> days<sup><a href="#n">1</a></sup> and 8 m<sup>2</sup>.
    <p hidden>Draft</article><footer>Legal</footer>"""
    assert extract("a.html", page).blocks == [
        Block("You get 15 days and 8 m².", headings=("Leave",))
    ]


def test_merged_cells_are_read_with_each_row_and_column():
    page = """<table><tr><th rowspan=2>Region<th colspan=2>Sales<tr><th>2023<th>2024
    <tr><td rowspan=2>North<td>10<td>12<tr><td>20<td>22</table>"""
    assert texts("a.html", page) == [
        "Region: North; Sales 2023: 10; Sales 2024: 12",
        "Region: North; Sales 2023: 20; Sales 2024: 22",
    ]


def test_a_table_may_be_labelled_down_its_side():
    page = "<table><tr><th>Owner<td>Ana<tr><td><b>Team</b><td>Sales</table>"
    assert texts("a.html", page) == ["Owner: Ana", "Team: Sales"]


def test_a_layout_table_is_read_as_text():
    page = "<table><tr><td>Menu<td><h2>Leave</h2><p>One.<p>Two.<tr><td>End</table>"
    assert texts("a.html", page) == ["Menu", "One.", "Two.", "End"]


def test_a_book_is_read_in_the_order_of_its_spine():
    book = zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="b/a.opf"/></container>',
            "b/a.opf": """<package><metadata><title>Tales</title></metadata><manifest>
                <item id="z" href="the%20end.xhtml" media-type="application/xhtml+xml"/>
                <item id="a" href="start.xhtml" media-type="application/xhtml+xml"/></manifest>
                <spine><itemref idref="a"/><itemref idref="z"/></spine></package>""",
            "b/the end.xhtml": "<html><head><title/></head><body><p>Last.</p></body></html>",
            "b/start.xhtml": "<html><body><p>First.</p></body></html>",
        }
    )
    assert texts("a.epub", book) == ["Tales", "First.", "Last."]


def test_a_heading_that_states_something_can_be_quoted():
    statement = "Our aim is to deliver within a day."
    assert texts("a.md", f"## {statement}\nAlways.") == [statement, "Always."]
