"""Sign-in codes and reset links are blanked before anything reads a mail, so that no row and no model sees them."""

import re
from dataclasses import replace

from inboxos.attachments.model import Attachment
from inboxos.extract import secret_words as words
from inboxos.extract.compact import LONGEST_TEXT, URL
from inboxos.extract.context import Content
from inboxos.extract.values.labels import fold
from inboxos.mail.model import Link

MASK = "[hidden]"
_REACH = 160  # Characters between the words that announce a secret and the secret.
_MOST_LINKS = 300
_LONGEST_SIGN_IN_MAIL = 4_000  # Characters. A longer mail with such a subject is an article.
_CODE = re.compile(
    r"(?<![\w.,/#€$£+-])(?<!\d:)(?:\d{3,4}[ -]\d{3,4}|\d(?: \d){3,7}|(?:[A-Z]-)?\d{4,10}|[A-Z0-9]{3,5}-[A-Z0-9]{3,5}"
    r"|(?=[A-Za-z]{0,15}\d)(?=\d{0,15}[A-Za-z])[A-Za-z0-9]{5,16})(?![\w%/@-]|[.,:]\d| \d)",
    re.ASCII,
)
_STATED = re.compile(r"(?: is:?| lautet:?| ?:)\s{1,4}(?=\S{0,40}(?:\d|[A-Z]{4}))(?!http)(\S{3,64}?)[.,]?(?!\S)")
_TOKEN = re.compile(r"[?&#](?!utm_)[\w-]{1,40}=|/(?=[\w.-]{0,40}[^\W\d]\d)[\w.-]{6}|/\w{20}")
_WORD = re.compile(r"\S+")
_YEAR = re.compile(r"(?:19|20)\d\d")


def without_secrets(content: Content) -> tuple[Content, bool]:
    """The content with its secrets blanked, and whether it held a sign-in code."""
    mail = content.mail
    links, title = mail.links[:_MOST_LINKS], mail.subject[:LONGEST_TEXT]
    signs_in = len(mail.text) < _LONGEST_SIGN_IN_MAIL and words.SIGN_IN_SUBJECT.within(fold(title))
    codes = _codes(f"{title}\n{mail.text[:LONGEST_TEXT]}", signs_in)
    urls = {link.url for link in links if signs_in or _is_secret(link.url, link.text, button=True)}
    blanker = _Blanker(codes, urls, signs_in)
    subject, text = blanker.text(mail.subject), blanker.text(mail.text)
    mail = replace(mail, subject=subject, text=text, links=tuple(map(blanker.link, links)))
    return replace(content, mail=mail, attachments=tuple(map(_attached, content.attachments))), bool(codes)


def _attached(attachment: Attachment) -> Attachment:
    if attachment.file.media_type != "message/rfc822":
        return attachment
    text = attachment.content.text
    blanked = _Blanker(_codes(text[:LONGEST_TEXT], signs_in=False), set(), all_urls=False).text(text)
    return replace(attachment, content=replace(attachment.content, text=blanked))


class _Blanker:
    def __init__(self, codes: set[str], urls: set[str], all_urls: bool) -> None:
        self._codes, self._urls, self._all_urls = codes, urls, all_urls

    def text(self, text: str) -> str:
        """Only the head is blanked, as no row quotes a sentence or a link from further down."""
        text, tail = URL.sub(self._url, text[:LONGEST_TEXT]), text[LONGEST_TEXT:]
        if self._codes:
            for pattern in (_WORD, _CODE):
                text = pattern.sub(lambda match: MASK if match[0].rstrip(".,") in self._codes else match[0], text)
        return text + tail

    def link(self, link: Link) -> Link:
        is_secret = link.url in self._urls or not self._codes.isdisjoint(re.findall(r"[\w-]+", link.url))
        return Link(self.text(link.text), MASK if is_secret else link.url)

    def _url(self, match: re.Match[str]) -> str:
        url, lead = match[0].rstrip(".,;"), match.string[max(0, match.start() - _REACH) : match.start()]
        if self._all_urls or url in self._urls or _is_secret(url, lead, button=False):
            self._urls.add(url)
            return MASK
        return match[0]


def _is_secret(url: str, lead: str, *, button: bool) -> bool:
    named = (words.SECRET_BUTTON if button else words.SECRET_LINK).within(fold(lead[:_REACH]))
    return named or bool(words.SECRET_ADDRESS.search(url) and _TOKEN.search(url, 10))


def _codes(text: str, signs_in: bool) -> set[str]:
    lower = text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    codes = set()
    for match in words.CODE.finditer(lower):
        start, end = match.span()
        before, after = lower[max(0, start - _REACH) : start], lower[end : end + _REACH]
        phrase, near = fold(f"{before[-30:]}{match[0]}{after[:30]}"), fold(f"{before} {after}".replace("%", " pct "))
        may_be = words.MAYBE_A_SIGN_IN_CODE.within(phrase) or signs_in
        is_likely = may_be or (words.YOUR_CODE.within(phrase) and words.SIGNING_IN.within(near))
        if words.SIGN_IN_CODE.within(phrase) or (is_likely and not words.COUPON.within(near)):
            codes |= _codes_near(text, start, end)
    return codes


def _codes_near(text: str, start: int, end: int) -> set[str]:
    """The code that is stated, else those just before and after the words, as in `123456 is your code`."""
    if stated := _STATED.match(text, end):
        whole = _CODE.match(text, stated.start(1))
        return {whole[0] if whole and " " in whole[0] else stated[1]}
    line_start = max(text.rfind("\n", max(0, start - 60), start) + 1, start - 60)
    codes = set()
    for matches in (reversed(list(_CODE.finditer(text, line_start, start))), _CODE.finditer(text, end, end + _REACH)):
        for match in matches:
            label = fold(text[max(0, match.start() - 30) : match.start()])
            if not _YEAR.fullmatch(match[0]) and words.OTHER_NUMBER.gap(label) not in (0, 1):
                codes.add(match[0])
                break
    return codes
