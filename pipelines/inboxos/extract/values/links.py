"""The links that lead to what a mail is about."""

import re
from collections.abc import Iterable

from inboxos.extract.routing.words import FOOTER
from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.labels import Words, fold
from inboxos.mail.model import Link

_TRACKING = re.compile(r"(?i)(?:utm_\w+|mc_[ce]id|fbclid|gclid|_hsenc|_hsmi|mkt_tok|ck_subscriber_id)=")
_HOUSEKEEPING_ADDRESS = re.compile(
    r"(?i)unsub|opt-?out|/remove|/leave\b|preferences|privacy|listinfo|abmeld|afmeld|desinscri|webversion|view-?online"
    r"|//(?:www\.)?(?:facebook|instagram|pinterest|tiktok|twitter)\.com"
)
_HOUSEKEEPING_TEXT = Words("""
subscribe, preferences, browser, privacy, terms, contact us, forward to, advertise, impressum, datenschutz*, agb,
navigateur, mentions légales, baja, navegador, privacidad, iscrizione, facebook, instagram, twitter, linkedin
""")


def find_links(links: Iterable[Link]) -> list[Candidate]:
    """One candidate for each address, labelled with the link's words. Unsubscribing and the like are left out."""
    found: dict[str, Candidate] = {}
    for link in links:
        text = fold(link.text)
        is_housekeeping = FOOTER.within(text) or (text.count(" ") < 4 and _HOUSEKEEPING_TEXT.within(text))
        if not is_housekeeping and not _HOUSEKEEPING_ADDRESS.search(link.url):
            url = _untracked(link.url)
            if url not in found or not found[url].label:
                found[url] = Candidate(value=url, words=link.text or url, label=link.text, passage=Passage(text=""))
    return list(found.values())


def _untracked(url: str) -> str:
    address, mark, fragment = url.partition("#")
    page, _, query = address.partition("?")
    kept = "&".join(pair for pair in query.split("&") if not _TRACKING.match(pair))
    return f"{page}{'?' * bool(kept)}{kept}{mark}{fragment}"
