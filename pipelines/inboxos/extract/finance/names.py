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
_ENDING = re.compile(rf"(?:[ ,]{{1,2}}{LEGAL_FORM}\.?){{1,3}}$")
_WEB_ENDING = re.compile(r"(?i)(?<=\w)\.(?:com?\.[a-z]{2}|com|net|org|io|de|fr|es|it|nl|be|at|ch|ca|in|pl|se|eu)$")
_ROLES = SELLER + BUYER
LONGEST_NAME = 80


def tidy_name(name: str) -> str:
    """The name without its legal form and web ending, and not in capitals: APPLE INC. and apple.com are Apple."""
    name = " ".join(name.split())[:LONGEST_NAME].strip(" \"'*,;:-–|•·")
    bare = _ENDING.sub("", name).rstrip(" .,")
    if _ROLES.pattern.fullmatch(fold(bare)):
        return name  # "Supplier Ltd" would be no name without its legal form.
    name = _WEB_ENDING.sub("", bare.removeprefix("www."))
    is_shouted = name.isupper() and len(name) > 3
    return " ".join(map(_capitalised, name.split())) if is_shouted or (name.islower() and "@" not in name) else name


def _capitalised(word: str) -> str:
    """Capitals with no vowel among them are initials."""
    return word.capitalize() if re.search("[AEIOUYa-z]", word) else word


def name_key(name: str) -> str:
    """What all spellings of a name have in common."""
    return fold(tidy_name(name)).replace(" ", "")
