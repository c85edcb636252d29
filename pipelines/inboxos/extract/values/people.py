"""People in mail: their names, and how they open and close a letter."""

import re

from inboxos.extract.values.labels import Words, fold
from inboxos.mail.model import Address

GREETING = re.compile(
    r"(?i)(?:hi|hello|hey|dear|good (?:morning|afternoon|evening)|hallo|liebe[rs]?|sehr geehrter?|guten (?:tag|morgen)"
    r"|moin|servus|bonjour|bonsoir|salut|ch[eè]re?|madame|monsieur|hola|estimad[oa]s?|buen[oa]s \w+|ciao|buongiorno"
    r"|buonasera|gentile|egregi[oa]|car[oa]|salve|beste|geachte|hoi|dag|goede(?:morgen|middag)|olá|prezad[oa]|hej"
    r"|dzień dobry|szanown[iay]|cześć|witam|bom dia|boa tarde|hei|kære)"
    r"\b[^\n,!:]{0,40}(?:[,!:]|$)\s*|(?-i:[A-Z][a-z]{1,15})(?:[,:]| ?-+)(?:\n|$)",
    re.MULTILINE,
)
_CLOSING = Words("""
regards, best, best wishes, all the best, thanks, thank you, many thanks, cheers, sincerely, yours, warmly, talk soon,
speak soon, *gruss, *grüsse, grüssen, mfg, vg, lg, danke, vielen dank, cordialement, bien à vous, salutations, merci,
bonne journée, à bientôt, saludo*, atentamente, gracias, abrazo, saluti, cordialmente, grazie, a presto, groet*, mvg,
bedankt, cumprimentos, atenciosamente, hälsningar, hilsen, pozdrawiam, obrigad*, abraço*, pozdrowienia, poważaniem, mvh,
vänligen, terveisin, thx, br, rgds
""")
_PARTICLES = {
    *("van", "von", "de", "der", "den", "del", "della", "di", "da", "la", "le", "du", "ter", "ten", "y", "al"),
    *("do", "dos", "das", "af"),
}
_TITLE = re.compile(r"(?i)^(?:(?:dr|prof|mr|mrs|ms|ing|dott|avv)\.? )+")
_DEPARTMENT = re.compile(
    r"(?i)(?:[ |-]{1,3}(?:newsletters?|alerts|offers|deals|team|marketing|angebote|ofertas)){1,3}$"
)
_ASIDE = re.compile(r"\s*(?:[(<\[|@/]| [-–—·] | (?:via|from|at|bei|chez) ).*")


def person_name(sender: Address) -> str:
    """The name as one would write it: `Reyes, Ada (Sales)` and `ada.reyes@…` are both Ada Reyes."""
    name = "" if "@" in sender.name.replace(" @", "") else _ASIDE.sub("", sender.name).strip(" '\"")
    if not name:
        parts = re.split(r"[._]+", sender.address.partition("@")[0])
        return " ".join(parts).title() if len(parts) > 1 and all(map(str.isalpha, parts)) else ""
    last, comma, first = name.partition(", ")
    if comma and "." not in first[2:] and len([word for word in last.split() if word not in _PARTICLES]) == 1:
        return f"{first} {last}"
    return last


def is_name(text: str) -> bool:
    words = [word for word in _TITLE.sub("", text).split() if word not in _PARTICLES]
    return 1 <= len(words) <= 4 and all(re.fullmatch(r"[^\W\d_a-z](?:[^\W\d_]|[.'’-])*", word) for word in words)


def looks_like_a_person(sender: Address) -> bool:
    """A name that the mailbox is called after, or initials, and that is not just the name of the domain."""
    mailbox, _, domain = sender.address.partition("@")
    name = person_name(sender)
    parts = fold(_TITLE.sub("", name)).split()
    if not parts or not is_name(name.title()):
        return False
    if parts[0] in fold(domain) and (parts[0] not in mailbox or parts == [domain_name(sender.address)]):
        return False
    initials = "".join(part[0] for part in parts)
    return any(len(part) > 2 and part[:5] in mailbox for part in parts) or mailbox in (initials, parts[0])


def closing_line(lines: list[str]) -> int | None:
    """The number of the last line that closes a letter, such as `Kind regards,`. No sentence follows it."""
    below = ""
    for number in range(len(lines) - 1, max(0, len(lines) - 40), -1):
        line = lines[number]
        closes = 0 < len(line) < 40 and len(line.split()) < 6 and _CLOSING.within(fold(line))
        is_sentence = below.endswith((".", "?", "!")) and sum(word.islower() for word in below.split()) > 2
        if line == "--" or (closes and not is_sentence):
            return number
        below = line or below
    return None


def domain_name(address: str) -> str:
    """The label that its owner registered: `fernleaf` for `news@mail.fernleaf.co.uk`."""
    labels = address.rpartition("@")[2].split(".")[:-1]
    if len(labels) > 1 and labels[-1] in ("co", "com", "org", "net", "ac", "gov"):
        labels.pop()
    return labels[-1] if labels else ""


def organisation_of(sender: Address) -> str:
    """The shop or publication in a sender's name, as in `Ada from Fernleaf` or `Fernleaf Offers`."""
    name = "" if "@" in sender.name else sender.name.strip(" '\"")
    person, *rest = re.split(r" (?:from|at|von|bei|chez|van|de|di) ", name, maxsplit=1)
    if rest and is_name(person) and fold(rest[0]).replace(" ", "")[:5] in sender.address.replace("-", ""):
        name = rest[0]
    return _DEPARTMENT.sub("", name)


def domain_in(text: str, address: str) -> re.Match[str] | None:
    """Where a text spells out the name of the address's domain: `Fern & Leaf` for fernleaf.example."""
    letters = domain_name(address).replace("-", "")
    pattern = r"[ &-]{0,3}".join(map(re.escape, letters))
    return re.search(rf"(?i)(?<![\w@/.-]){pattern}\b(?!\.\w|@)", text) if letters else None
