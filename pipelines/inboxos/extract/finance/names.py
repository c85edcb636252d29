"""One name for one counterparty."""

import re

from inboxos.extract.finance.words.facts import BUYER, SELLER
from inboxos.extract.values.labels import fold

_IN_ANY_CASE = (
    r"gmbh(?: ?(?:&|und|\+) ?co\.?(?: ?(?:kg|ohg))?)?|ggmbh|mbh|e\.[vk]|ug \(haftungsbeschränkt\)",
    r"inc|incorporated|llc|l\.l\.c|llp|ltda?|limited|plc|corp|corporation",
    r"(?:pty|pvt|pte|private|co)\.?,? ?(?:ltd|limited)",
    r"s\.? ?[aà]\.? ?r\.? ?l|sasu|eurl|et cie|s\.?r\.?l|s\.p\.a|s\.n\.c|s\.a\.s|s\.[al]\.u|s\.c\.a|s\.[al]",
    r"[bn]\.v|v\.o\.f|bvba|sprl|sp\. ?z ?o\.? ?o|s\.r\.o|lda|oyj|kft",
)
_AS_WRITTEN = "AG|KG|KGaA|OHG|GbR|UG|SE|SA|SAS|SL|SLU|SpA|BV|NV|VOF|AB|AS|ASA|A/S|ApS|Oy|OÜ|LP"  # Else they are words.
LEGAL_FORM = f"(?:(?i:{'|'.join(_IN_ANY_CASE)})|{_AS_WRITTEN})"
_FORM = re.compile(rf"^(?i:sarl|eurl|sasu) |(?:[ ,–-]{{0,2}}[ ,]{LEGAL_FORM}\.?){{1,3}}$")
_WEB_ENDING = re.compile(r"(?i)(?<=\w)\.(?:com?\.[a-z]{2}|com|net|org|io|de|fr|es|it|nl|be|at|ch|ca|in|pl|se|eu)$")
_ROLES = SELLER + BUYER
_PARTICLES = ("of", "and", "the", "for", "und", "für", "von", "der", "de", "des", "du", "et", "del", "y", "di", "van")
_INITIALS = ("uk", "us", "usa", "eu", "it", "ai")
LONGEST_NAME = 80


def tidy_name(name: str) -> str:
    """The name without legal form and web ending, in one case however it was written: APPLE INC. is Apple."""
    name = " ".join(name.split())[:LONGEST_NAME].strip(" \"'*,;:-–|•·")
    bare = _FORM.sub("", name).rstrip(" .,")
    if _ROLES.pattern.fullmatch(fold(bare)):
        return name  # "Supplier Ltd" would be no name without its legal form.
    name = _WEB_ENDING.sub("", bare.removeprefix("www."))
    if "@" in name:
        return name.lower()
    first, *rest = name.lower().split() or [""]
    if not rest and len(first) < 4:
        return first.upper()
    return " ".join([_capitalised(first), *(word if word in _PARTICLES else _capitalised(word) for word in rest)])


def _capitalised(word: str) -> str:
    """Letters with no vowel among them are initials."""
    if word in _INITIALS or not re.search("[aeiouy]|^(?:dr|mrs?|ms|st)$", fold(word)):
        return word.upper()
    return re.sub(r"(?:^|(?<=[-&.(/])|(?<=^\w['’]))\w", lambda letter: letter[0].upper(), word)


def name_key(name: str) -> str:
    """What all spellings of a name have in common."""
    return fold(tidy_name(name)).replace(" ", "")
