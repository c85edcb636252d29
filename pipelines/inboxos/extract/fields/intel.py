"""A newsletter: its lead story, its headlines and the links to its articles."""

from inboxos.extract.compact import sentences, shorten, without_sponsors
from inboxos.extract.fields import words
from inboxos.extract.fields.generic import link_list, summarise
from inboxos.extract.finance.draft import Finding
from inboxos.extract.letter import Letter
from inboxos.extract.routing.words import OFFER
from inboxos.extract.values.labels import Words, fold
from inboxos.extract.values.links import find_links

_MOST_POINTS = 6
_LONGEST_POINT = 160
_MOST_PARAGRAPHS = 120
_NOT_EDITORIAL = OFFER + Words("click here")


def read_intel(letter: Letter) -> dict[str, Finding]:
    texts = editorial(letter)
    points = _points(texts)
    links = find_links(letter.links)
    articles = [link for link in links if link.label.count(" ") > 3 or words.READ_MORE.within(fold(link.label))]
    return {
        "Summary": Finding(summarise(letter, texts), guess=True),
        "Key_Points": Finding(letter.quote("\n".join(points)) if points else None),
        "Links": link_list(letter, articles or links),
    }


def editorial(letter: Letter) -> list[str]:
    """The paragraphs from the story that the subject names, without menus and advertisements."""
    texts = [text.lstrip("-*•# ") for text in without_sponsors(letter.paragraphs[:_MOST_PARAGRAPHS])]
    kept = [
        text
        for text in texts
        if (text.count(" ") > 2 or not text.isascii())
        and len(_NOT_EDITORIAL.all_within(fold(text))) <= len(text) // 150
    ]
    title = {word for word in fold(letter.subject).split() if len(word) > 3} - set(fold(letter.author.name).split())
    lead = next((index for index, text in enumerate(kept) if len(title & set(fold(text).split())) > 1), 0)
    return list(dict.fromkeys(kept[lead:] + kept[:lead])) or texts


def _points(texts: list[str]) -> list[str]:
    """The headlines, or where there are hardly any, the first sentence of each paragraph."""
    headlines = [text for text in texts if 3 < text.count(" ") < 18 and text[-1] not in ".,:;!" and "|" not in text]
    leads = (next((each for each in sentences(text) if len(each) > 25), "") for text in texts)
    points = headlines if len(headlines) > 1 else filter(None, leads)
    return [shorten(point, _LONGEST_POINT) for point in points][:_MOST_POINTS]
