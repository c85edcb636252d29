"""The links that lead to what a mail is about."""

import re
from collections.abc import Iterable

from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.labels import Words, fold
from inboxos.mail.model import Link

_TRACKING = re.compile(r"(?i)(?:utm_\w+|mc_[ce]id|fbclid|gclid|_hsenc|_hsmi|mkt_tok|ck_subscriber_id)=")
_HOUSEKEEPING_ADDRESS = re.compile(
    r"(?i)unsub|opt-?out|preferences|privacy|listinfo|abmeld|afmeld|desinscri|webversion|view-?online"
    r"|//(?:www\.)?(?:facebook|instagram|pinterest|tiktok|twitter)\.com"
)
_HOUSEKEEPING_TEXT = Words("""
unsubscribe*, subscribe, preferences, browser, view online, web version, privacy, terms, contact us, forward to, advertise,
abmelden, abbestellen, impressum, datenschutz*, agb, désinscri*, désabonn*, navigateur, version en ligne, mentions légales, baja,
navegador, privacidad, disiscri*, iscrizione, afmelden, uitschrijven, webversie, facebook, instagram, twitter, linkedin
""")


def find_links(links: Iterable[Link]) -> list[Candidate]:
    """One candidate for each address, labelled with the link's words. Unsubscribing, sharing and the like are left out."""
    found: dict[str, Candidate] = {}
    for link in links:
        is_housekeeping = len(link.text.split()) < 8 and _HOUSEKEEPING_TEXT.within(fold(link.text))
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
