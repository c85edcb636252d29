"""The text and links that a reader of an HTML mail would see."""

import re
from collections.abc import Callable
from functools import partial
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from inboxos.mail.lines import Lines, one_line
from inboxos.mail.model import Link
from inboxos.mail.styles import Look, StyleSheet

MAX_TAGS = 30_000  # The parser takes time by the square of their depth.
CUT_MARK = "\n\n[The rest is too long to read.]"

# Struck-out text goes too: an old price beside the new one would be taken for current.
_UNSEEN = {"head", "title", "script", "style", "template", "svg", "iframe", "noembed", "noframes", "s", "strike", "del"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "pre", "blockquote", "ul", "ol", "dl"}
_BLOCKS = {
    *("div", "table", "caption", "li", "dt", "dd", "center", "address", "form", "fieldset", "legend", "option"),
    *("article", "aside", "details", "figcaption", "figure", "footer", "header", "main", "nav", "section", "summary"),
}
_TAG = re.compile("<")
_FORMATTING = re.compile(r"(?i)(</?)(b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])")
_RENAMED = "x-"
_MAX_COPIES = 1_000_000


def html_to_text(html: str) -> tuple[str, tuple[Link, ...]]:
    """The visible text, with a table's row on one line and tabs between its cells, and the visible http(s) links."""
    is_cut = html.count("<") > MAX_TAGS
    if is_cut:
        html = html[: next(islice(_TAG.finditer(html), MAX_TAGS, None)).start()]
    page = LexborHTMLParser(_without_copies(html))
    sheets = (node.text() for node in page.tags("style") if _is_for_screens(node.attributes.get("media") or "all"))
    walker = _Walker(StyleSheet("\n".join(sheets)))
    if page.root:
        walker.walk(page.root)
    return walker.lines.text() + CUT_MARK * is_cut, tuple(walker.links)


def _without_copies(html: str) -> str:
    """HTML copies each unclosed formatting element into every later block. Under another name it is not copied."""
    tags = html.count("<")
    if tags * tags > _MAX_COPIES and tags * len(_FORMATTING.findall(html)) > _MAX_COPIES:
        html = _FORMATTING.sub(rf"\1{_RENAMED}\2", html)
    return html


def _is_for_screens(media: str) -> bool:
    return media.strip().lower() in ("all", "screen")


class _Walker:
    def __init__(self, sheet: StyleSheet) -> None:
        self.lines = Lines()
        self.links: list[Link] = []
        self._sheet = sheet
        self._link_words: list[str] | None = None  # Of the innermost open link.

    def walk(self, root: LexborNode) -> None:
        open_elements: list[tuple[LexborNode, Look, Callable[[], None] | None]] = []
        node: LexborNode | None = root
        look = Look()
        while node is not None or open_elements:
            if node is None:
                node, look, close = open_elements.pop()
                if close:
                    close()
            elif (tag := (node.tag or "-").removeprefix(_RENAMED)) == "-text":
                self._text(node.text_content or "", look)
            elif tag[0] != "-" and tag not in _UNSEEN:
                attributes = node.attributes
                if "hidden" not in attributes and (shown := self._sheet.shown(tag, attributes, look)):
                    inner, display = shown
                    open_elements.append((node, look, self._open(tag, attributes, display, inner)))
                    node, look = node.first_child, inner
                    continue
            node = node.next

    def _text(self, text: str, look: Look) -> None:
        if (text.isspace() and not look.preformatted) or not look.shows_text:
            text = " "
        if self._link_words is not None:
            self._link_words.append(text)
        if look.preformatted:
            *whole, text = text.split("\n")
            for line in whole:
                self.lines.write(line)
                self.lines.end_line(even_if_empty=True)
        self.lines.write(text)

    def _open(self, tag: str, attributes: dict[str, str | None], display: str, look: Look) -> Callable[[], None] | None:
        """Start an element, and return what ends it."""
        lines = self.lines
        if tag in ("td", "th") or display == "table-cell":
            return lines.end_cell
        if tag == "tr" or display == "table-row":
            lines.start_row()
            return lines.end_row
        if tag == "br":
            lines.end_line(even_if_empty=True)
        elif tag == "img" and self._link_words is not None and not look.invisible:
            if not {attributes.get("width"), attributes.get("height")} & {"0", "1"}:
                self._link_words.append(f" {attributes.get('alt') or ''} \ufffc")
        elif tag == "a":
            outer, self._link_words = self._link_words, []
            return partial(self._end_link, (attributes.get("href") or "").strip(), outer)
        elif tag == "blockquote":
            self._quote(1)
            return partial(self._quote, -1)
        elif tag in _PARAGRAPHS:
            lines.end_paragraph()
            return lines.end_paragraph
        elif display.startswith("inline-"):
            lines.write(" ")
        elif display == "block" or (tag in _BLOCKS and display != "inline"):
            lines.end_line()
            return lines.end_line
        return None

    def _quote(self, step: int) -> None:
        self.lines.end_paragraph()
        self.lines.quote_depth += step

    def _end_link(self, url: str, outer: list[str] | None) -> None:
        seen = one_line("".join(self._link_words or ()))  # U+FFFC stands for a picture.
        if seen and url[:8].lower().startswith(("http://", "https://")):
            self.links.append(Link(one_line(seen.replace("\ufffc", "")), re.sub(r"[\x00-\x1f]", "", url)))
        self._link_words = outer
