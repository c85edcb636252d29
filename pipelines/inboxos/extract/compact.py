"""A mail's own words: its text without quoted history, footers and links."""

import re
from collections.abc import Sequence

from inboxos.extract.routing.words import FOOTER, SPONSOR
from inboxos.extract.values.labels import Words, fold
from inboxos.mail.model import Mail

LONGEST_TEXT = 40_000  # Characters of a body that are read for anything but finance.
URL = re.compile(r"(?i)(?:https?://|\bwww\.)[^\s<>\"\])]+")

_REPLY = re.compile(r"(?i)(?:\[[^\]]{0,40}\] ?)?(?:re|aw|sv|r|rif|antw|odp|fwd?|wg|tr|rv)(?:\[\d+\])? ?:")
_WROTE = re.compile(
    r"(?i)(?:on|am|le|el|il|op|em|den|w dniu) .{0,200}?\d.{0,200}?"
    r"\b(?:wrote|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|skrev|napisał\w*)\b.{0,200}:$"
)
_DIVIDER = re.compile(
    r"(?i)[-_ ]{2,}(?:original message|forwarded (?:by|message)|ursprüngliche nachricht|weitergeleitete nachricht"
    r"|message d.origine|message transféré|mensaje (?:original|reenviado)|messaggio (?:originale|inoltrato)"
    r"|oorspronkelijk bericht|doorgestuurd bericht)|begin forwarded message"
)
_HEADER = re.compile(
    r"(?i)\*?(?:(?P<first>from|von|de|da|van)|to|an|à|para|a|aan|cc|sent|gesendet|envoyé|enviado(?: el)?|inviato"
    r"|verzonden|date|datum|fecha|data|subject|betreff|objet|asunto|oggetto|onderwerp) ?:"
)
_DECORATION = re.compile(r"([-=_*~#+.·•─━ ])\1{3,}|[<(\[] ?[>)\]]|<mailto:[^>]{0,200}>|\[(?:image|cid)[^\]]{0,200}\]")
# A stop after a day's number, an initial or an abbreviation ends no sentence.
_SENTENCE_GAP = re.compile(
    r" (?=[^a-z])(?:(?<=[?!。] )|(?<=\d{4}\. )|(?<=\D\. )(?<!\b\w\. )(?<!\b(?:[A-Z][a-z]|ca|vs)\. )"
    r"(?<!\b(?:Mrs|Inc|Ltd|Vol|Rep|Sen|bzw)\. ))"
)
_SMALL_PRINT = FOOTER + Words("""
all rights reserved, copyright, before printing, to leave the list, hear from me, privacy policy, intended recipient,
confidential and, and confidential, sent from my, get outlook for, alle rechte vorbehalten, impressum, vertrauliche,
gesendet von, von meinem iphone, tous droits réservés, mentions légales, envoyé de mon, derechos reservados,
política de privacidad, enviado desde mi, diritti riservati, inviato da, rechten voorbehouden, verzonden vanaf,
verstuurd vanaf
""")


def is_reply(mail: Mail) -> bool:
    # Some newsletter services give every issue an In-Reply-To header.
    is_threaded = "list-unsubscribe" not in mail.headers and any(map(mail.headers.get, ("in-reply-to", "references")))
    return is_threaded or bool(_REPLY.match(mail.subject))


def own_lines(mail: Mail) -> list[str]:
    """The lines that the sender wrote. A forward with no word added gives the forwarded text."""
    lines = [line.strip() for line in mail.text[:LONGEST_TEXT].splitlines()]
    end = next((number for number in range(len(lines)) if _starts_history(lines, number)), len(lines))
    own, rest = lines[:end], [line for line in lines[end + 1 :] if not _HEADER.match(line.lstrip("> "))]
    if not (rest or is_reply(mail)) or not any(line and line[0] != ">" for line in own + rest):
        return [line.lstrip("> ") for line in own + rest]  # Nothing is answered here: the marks only indent.
    if any(line.startswith(">") for line in rest[:3]) or not any(own):
        own += rest  # Answers may stand between the quoted lines.
    return [line for line in own if not line.startswith(">")]


def _starts_history(lines: list[str], number: int) -> bool:
    line = lines[number]
    if not line or len(line) > 400 or line[0] == ">":
        return False
    following = [other for other in lines[number + 1 : number + 5] if other]
    if header := _HEADER.match(line):
        return bool(header["first"]) and sum(bool(_HEADER.match(other)) for other in following) >= 2
    if following and following[0].lower().startswith("to:") and re.search(r"\d:\d\d", line):
        return True  # Lotus Notes: the author and the time, then To, cc and Subject.
    return bool(_DIVIDER.match(line) or _WROTE.match(line) or (following and _WROTE.match(f"{line} {following[0]}")))


def paragraphs(lines: list[str]) -> list[str]:
    """The lines without links and decoration, joined where they were wrapped, and without the small print."""
    joined: list[str] = []
    wrapped = 0  # The length of the line above, if it may have been broken in mid-sentence.
    is_hard_wrapped = 10 * sum(len(line) > 85 and " " in line[80:] for line in lines) <= sum(map(bool, lines))
    for raw in lines:
        line = " ".join(_DECORATION.sub(" ", URL.sub("", raw)).split())
        if not any(map(str.isalnum, line)):
            wrapped = 0
            continue
        runs_on = wrapped > (45 if line[0].islower() else 62) and not re.match(r"[-*•]|\d+[.)] ", line)
        if runs_on and len(joined[-1]) < 3000:
            joined[-1] += f" {line}"
        else:
            joined.append(line)
        wrapped = len(raw) if is_hard_wrapped and len(raw) <= 85 and "\t" not in raw and line[-1] not in ".!?:" else 0
    return [paragraph for paragraph in joined if not _is_small_print(paragraph)]


def _is_small_print(paragraph: str) -> bool:
    return len(paragraph) < 900 and ("©" in paragraph or _SMALL_PRINT.within(fold(paragraph)))


def without_sponsors(texts: Sequence[str]) -> list[str]:
    """The paragraphs that neither open with a word such as "Sponsor" nor stand under one."""
    marked = [SPONSOR.within(fold(text[:60])) for text in texts]
    under = [False, *(is_marked and len(text) < 60 for text, is_marked in zip(texts, marked, strict=True))]
    return [text for index, text in enumerate(texts) if not marked[index] and not under[index]]


def sentences(paragraph: str) -> list[str]:
    return _SENTENCE_GAP.split(paragraph)


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rsplit(" ", 1)[0].rstrip(" ,;:") + "…"
