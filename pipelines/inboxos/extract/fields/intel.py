"""A newsletter: its headlines and the links to its articles."""

from inboxos.extract.compact import sentences, shorten
from inboxos.extract.fields import words
from inboxos.extract.fields.generic import link_list
from inboxos.extract.finance.draft import Finding
from inboxos.extract.letter import Letter
from inboxos.extract.values.labels import fold
from inboxos.extract.values.links import find_links

_MOST_POINTS = 6
_LONGEST_POINT = 160


def read_intel(letter: Letter) -> dict[str, Finding]:
    points = find_points(letter)
    links = find_links(letter.links)
    articles = [link for link in links if link.label.count(" ") > 2 or words.READ_MORE.within(fold(link.label))]
    return {
        "Key_Points": Finding(letter.quote("\n".join(points)) if points else None),
        "Links": link_list(letter, articles or links),
    }


def find_points(letter: Letter) -> list[str]:
    """The headlines, or where there are hardly any, the first sentence of each paragraph."""
    texts = [text.lstrip("-*•# ") for text in letter.paragraphs]
    headlines = [
        text
        for text, below in zip(texts, texts[1:], strict=False)
        if 2 < text.count(" ") < 18 and text[-1] not in ".,:;" and "|" not in text and len(below) > max(70, len(text))
    ]
    leads = headlines if len(headlines) > 2 else [sentences(text)[0] for text in texts if len(text) > 70]
    return [shorten(lead, _LONGEST_POINT) for lead in dict.fromkeys(leads or headlines)][:_MOST_POINTS]
