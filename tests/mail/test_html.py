import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inboxos.mail.html import html_to_text
from inboxos.mail.model import Link


def text(html):
    return html_to_text(html)[0]


def table(*rows):
    return "<table>" + "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) for row in rows) + "</table>"


@pytest.mark.parametrize(
    "style",
    [
        *("DISPLAY : none !important", "display:/**/none", "visibility:hidden", "opacity:0", "mso-hide:all"),
        *("font-size:0", "font-size:1px", "font:0/0 a", "max-height:0;overflow:hidden", "width:0px;overflow:hidden"),
        *("color:#FFF", "color:transparent", "color:rgba(0,0,0,0)", "color:#123456;background:rgb(18, 52, 87)"),
        *("position:absolute;left:-9999px", "text-indent:-9999px", "text-decoration:line-through"),
    ],
)
def test_text_hidden_by_a_style_is_dropped(style):
    assert text(f'<p>Seen</p><div style="{style}"><b>unseen</b></div>') == "Seen"
    assert text(f'<style>p, div {{margin:0}} .x, #y {{{style}}}</style>Seen<p class="a x">un<p id=y>seen') == "Seen"


@pytest.mark.parametrize(
    "html",
    [
        "<div hidden>unseen</div>",
        "<title>unseen</title><script>unseen</script><!-- unseen -->",
        '<table bgcolor="#000"><tr><td><font color=black>unseen</font></table>',
        '<div style="font-size:0"><span style="font-size:1.5em">unseen</span></div>',
        '<style>.x {display:none !important}</style><p class=x style="display:block">unseen</p>',
        "<div>&zwnj;&nbsp;&#847;&#8199;&shy;&#xfeff;&zwnj;\U000e0041</div>",
        "<s>$20</s><del>$30</del><strike>$40</strike>",
    ],
)
def test_other_unseen_text_is_dropped(html):
    assert text(html + "Seen") == "Seen"


@pytest.mark.parametrize(
    "html",
    [
        '<div style="font-size:0"><div style="font-size:14px">Seen</div></div>',
        '<style>.c td {font-size:14px}</style><table class=c style="font-size:0"><tr><td>Seen</table>',
        '<div style="visibility:hidden">un<p style="visibility:visible">Seen</p></div>',
        "<style>@media (max-width:600px) {.a {color:red} .x {display:none}}</style><p class=x>Seen",
        "<style media=print>p {display:none}</style><p>Seen",
        "<style>.other .x {display:none}</style><p class=x>Seen",
        '<style>.x {display:none}</style><p class=x style="display:block">Seen',
        '<style>.dark > p {background:#000}</style><div class=dark><p style="color:#fff">Seen',
        '<table><tr><td bgcolor=navy style="color:#fff">Seen</table>',
        '<div style="background-image:url(a.png);color:white">Seen</div>',
        '<div style="color:#fff"><a href="#">Seen</a></div>',
        '<div style="height:0;line-height:0;border-width:0;font:700 12px a">Seen</div>',
        '<a style="mso-hide:all">Seen</a>',
    ],
)
def test_text_that_only_looks_hidden_is_kept(html):
    assert text(html) == "Seen"


def test_data_rows_are_lines_with_tabs_however_deep_the_layout():
    items = table(["<p>Paper</p><p>A4</p>", "", "2", "<b>$</b>5<span>.00</span>"], [table(["Total"]), table(["$10"])])
    page = table(["", table(["<h1>Receipt</h1>"], [items], ["Thanks"]), "&nbsp;"])
    assert text(page) == "Receipt\n\nPaper A4\t2\t$5.00\nTotal\t$10\nThanks"


def test_layout_columns_are_not_run_together():
    columns = table([table(["News"], ["One"], ["Two"]), table(["Offers"], ["Three"])])
    assert text(columns) == "News\nOne\nTwo\nOffers\nThree"
    assert text(table(["Seller<br>Fernleaf", "Note<br>None given"])) == "Seller\nFernleaf\nNote\nNone given"


def test_labels_stacked_in_one_cell_meet_their_figures():
    assert text(table(["Tax<br>Total", "2.00<br>12.00 EUR"])) == "Tax\t2.00\nTotal\t12.00 EUR"


def test_quoted_history_is_prefixed():
    html = f"Yes.<blockquote>Agreed?{table(['Fee', '5'])}<blockquote>Hi</blockquote></blockquote>Ada"
    assert [line for line in text(html).split("\n") if line] == ["Yes.", "> Agreed?", "> Fee\t5", "> > Hi", "Ada"]


def test_line_breaks_are_kept_and_source_line_ends_are_not():
    assert text("a\nb<br>c<br><br><br>d<pre>e\nf</pre>") == "a b\nc\n\nd\n\ne\nf"


def test_joiners_that_are_spelling_stay():
    assert text("می\u200cخواهم 👩\u200d💻 to\u200ctal") == "می\u200cخواهم 👩\u200d💻 total"


def test_only_visible_web_links_are_listed():
    html = (
        '<a href=" https://a.example/?x=1&amp;y=2">Shop <b>now</b></a><a href="javascript:x()">Run</a>'
        '<a href="https://b.example"><img alt="Sale"></a><a href="https://c.example"><img width=1></a>'
        '<a href="https://d.example" style="font-size:0">x</a><p hidden><a href="https://e.example">x</a>'
    )
    assert html_to_text(html)[1] == (Link("Shop now", "https://a.example/?x=1&y=2"), Link("Sale", "https://b.example"))


def test_deep_nesting_is_read():
    assert text("<div><table><tr><td>" * 2000 + "Deep") == "Deep"


def test_unclosed_formatting_is_not_copied_into_every_paragraph():
    html = "<s>old</s><p>" + "".join(f"<b id={n}>" for n in range(3000)) + "<p>x" * 3000
    assert text(html).split() == ["x"] * 3000


TAGS = ["<table>", "</table>", "<tr>", "<td>", "<p>", "<br>", "<blockquote>", "</blockquote>", "<pre>", "<a>", "<li>"]
TAGS += ['<i style="display:table-row">', '<i style="display:table-cell">', "</i>"]


@settings(max_examples=100)
@given(st.lists(st.sampled_from(TAGS), max_size=20))
def test_no_visible_word_is_lost_or_doubled(tags):
    html = "".join(f"{tag} {number} " for number, tag in enumerate(tags))
    assert sorted(map(int, text(html).replace(">", "").split())) == list(range(len(tags)))
