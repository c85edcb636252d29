"""A mail's own words: its text without quoted history, footers and links."""

import re

from inboxos.extract.routing.words import FOOTER
from inboxos.extract.values.labels import Words, fold

LONGEST_TEXT = 40_000  # Characters of a body that are read for anything but finance.
URL = re.compile(r"(?i)(?:https?://|\bwww\.)[^\s<>\"\])]+")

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
_SMALL_PRINT = FOOTER + Words("""
all rights reserved, privacy policy, intended recipient, confidential and, and confidential, sent from my, get outlook for,
alle rechte vorbehalten, impressum, vertrauliche, gesendet von, von meinem iphone, tous droits réservés, mentions légales,
envoyé de mon, derechos reservados, política de privacidad, enviado desde mi, diritti riservati, inviato da, rechten voorbehouden,
verzonden vanaf, verstuurd vanaf
""")


def own_lines(text: str) -> list[str]:
    """The lines that the sender wrote. A forward with no word added gives the forwarded text as well."""
    lines = [line.strip() for line in text[:LONGEST_TEXT].splitlines()]
    end = next((number for number in range(len(lines)) if _starts_history(lines, number)), len(lines))
    own, rest = lines[:end], lines[end + 1 :]
    is_quoted = any(line.startswith(">") for line in rest[:3])  # Then answers may stand between the quoted lines.
    if is_quoted or not any(own):
        own += [line for line in rest if not _HEADER.match(line)]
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
    wrapped = False
    for raw in lines:
        line = " ".join(_DECORATION.sub(" ", URL.sub("", raw)).split())
        if not any(map(str.isalnum, line)):
            wrapped = False
            continue
        if wrapped and len(joined[-1]) < 3000 and not re.match(r"[-*•]|\d+[.)] ", line):
            joined[-1] += f" {line}"
        else:
            joined.append(line)
        wrapped = 55 <= len(raw) <= 82 and "\t" not in raw and (line[-1].islower() or line[-1] in ",;")
    return [paragraph for paragraph in joined if not _is_small_print(paragraph)]


def _is_small_print(paragraph: str) -> bool:
    return len(paragraph) < 900 and ("©" in paragraph or _SMALL_PRINT.within(fold(paragraph)))


def sentences(paragraph: str) -> list[str]:
    # A stop after a digit, an initial or a short capitalised word (Mr., Dr.) ends no sentence.
    return re.split(
        r"(?:(?<=[?!。])|(?<=[^\dA-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\bMrs\.)|(?<=\d{4}\.)) (?=[^a-z])", paragraph
    )


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rsplit(" ", 1)[0].rstrip(" ,;:") + "…"
