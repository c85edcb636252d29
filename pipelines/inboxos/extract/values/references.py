"""References: order, invoice, tracking and like numbers. Only a label tells which is which."""

import re
from dataclasses import replace
from operator import itemgetter

from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.dates import ends_in_a_day
from inboxos.extract.values.layout import Spot, cells_of, place, spots

_REFERENCE = re.compile(
    r"(?<![\w@/$€£=?&%-])(?<!\d[.,:])(?!(?i:n[or]\.|n[or]-))(?!(?!(?!INV|REF|NUM)[A-Z]{3}\.)[^\W\d]{2,20}\.\d)"
    # After a label's colon, a series may stand apart (RE 2025/17); at the end of a cell, digits may come in groups.
    r"(?:(?:(?<=:[ \t])|(?<=[nN]r )|(?<=um[bm]er )|(?<=[nN][ro]\. ))(?!NO|NR|ID|PO)[A-Z]{1,3} )?"
    r"(?:\d{2,6}(?: \d{2,4}){1,4}(?:-\d\d?)?(?=\t|$)"
    r"|(?=[A-Za-z_/.-]{0,20}\d)[A-Za-z0-9](?:[A-Za-z0-9]|[_/.-](?=[A-Za-z0-9])|(?<=\d)\.(?=\.\d)){0,49}+)"
    r"(?![\w@%]|[,:]\d| ?[%€])"
)
_OTHER_VALUE = re.compile(
    r"\d\d?([./-])\d\d?\1(?:\d\d|(?:19|20)\d\d)|(?:19|20)\d\d[/-][01]\d[/-][0-3]\d|\d+\.\d\d|\d\d?(?:st|nd|rd|th|er)"
    r"|\d\d?-[A-Za-z]{3}-\d{2,4}"
)
_POSTCODE = re.compile(r"[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b")
_YEAR = re.compile(r"(?:19|20)\d\d")
_NUMBER_WORD = re.compile(r"(?i)(?:n[uú]m(?:[bm]er|[eé]ro)|nr\.?|\bno\.|\bn[°º]|#) ?:? ?$")


def find_references(passage: Passage) -> list[Candidate]:
    """Each word that holds a digit and is not a date or an amount, in reading order."""
    return [place(passage, _headed(spot), spot.match[0]) for spot in spots(passage, _REFERENCE, _is_reference)]


def _headed(spot: Spot) -> Spot:
    """A row's first cell stands under the first head, even if the row has fewer cells."""
    opens_a_row = spot.match.start() == 0 and len(cells_of(spot.match.string[:400])) > 2
    return replace(spot, head_among=itemgetter(0)) if opens_a_row else spot


def _is_reference(match: re.Match[str]) -> bool:
    """Right after the word "number" it is one, whatever it looks like."""
    before = match.string[max(0, match.start() - 12) : match.start()]
    if _YEAR.fullmatch(match[0]) and ends_in_a_day(match.string[max(0, match.start() - 24) : match.start()]):
        return False
    if _POSTCODE.match(match.string, match.start()) or _POSTCODE.fullmatch(before.rpartition("\t")[2] + match[0]):
        return False
    return not _OTHER_VALUE.fullmatch(match[0]) or bool(_NUMBER_WORD.search(before))
