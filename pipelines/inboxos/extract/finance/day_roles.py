"""What a date is, by its label and its place: the day of issue, of an order, of a payment."""

import re
from itertools import pairwise

from inboxos.extract.finance.kinds import ends_in_a_price, kind_in
from inboxos.extract.finance.words import facts as words
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.labels import fold
from inboxos.extract.values.layout import cells_of, lines_of, loose_labels

_NEAREST = 6  # Words before a date that may tell what it is.
_TOWN = re.compile(r"(?:Fait à )?[A-ZÀ-Ý][^\d,:]{2,25},(?: (?:den|am|le|a|il|lì|dnia|dn\.))?")  # Bremen, den 3. Mai
_ENDS_IN_A_FIGURE = re.compile(r"\t\W?[\d., ]+\W{0,2}$")
_RANGE = re.compile(r"(?:[-–]|to|al|au|bis|t/m|tot) ?\d+[./-]")
_NUMBERED = re.compile(r"([^\d\t]{3,30}) [\w/-]{0,12}\d{3}[\w/-]{0,20}[ (,/–-]{0,3}$")
_BY_PRECEDENCE = (
    (words.ISSUED, "issued"),
    (words.DUE_ON, "due"),
    (words.ORDERED, "ordered"),
    (words.OTHER_DAY, "other"),
    (words.PAID_ON, "paid"),
)


def _role_of(label: str) -> str:
    near = fold(label).split()[-_NEAREST:]
    if words.OTHER_PAPER.within(" ".join(near[-4:])):
        return "other"
    if near and words.UP_TO.gap(" ".join(near[-2:])) == 0 and not words.DUE_ON.within(" ".join(near)):
        return "other"
    # The words closest to the date speak first, as in "date of invoice 1 May, due date".
    for text in (" ".join(near[-2:]), " ".join(near)):
        if role := next((role for names, role in _BY_PRECEDENCE if names.within(text)), ""):
            return role
    own = fold(re.split(r"\d\S*|[,;] |(?i:^(?:number|nummer|no|nr)\.? ?/)", label)[-1])
    if own and not words.DATE.pattern.sub("", words.TIME.pattern.sub("", own)).strip() and words.DATE.within(own):
        return "date"  # Nothing but the word: "Date of visit" is another day.
    if words.DATED.gap(" ".join(near)) == 0 and (kind := kind_in(" ".join(label.split()[-_NEAREST:]))):
        return {"order": "ordered", "payment": "paid", "refund": "credited", "quote": "other"}.get(kind, "dated")
    return ""


def role_of_day(day: Candidate, total: Candidate | None) -> str:
    if _RANGE.match(day.after) or re.fullmatch(r".*\d ?[-–]", day.label):
        return "other"  # One end of a period.
    lines = lines_of(day.passage.text)
    line = lines[day.line][:400]
    label = lines[day.line - 1][-80:] + day.label if day.label.startswith("/") else day.label
    if "/" in label and any(_role_of(name) == "issued" for name in label.split("/")[-2:]):
        return "issued"  # Invoice date / Delivery date
    role = _role_of(label) or _role_of(day.heading)
    is_in_a_file = day.passage.part != "body"
    if role == "dated" and is_in_a_file and ends_in_a_price(line):
        return "other"  # Of an earlier paper that this one lists.
    if role == "date" and day.label not in line and ends_in_a_price(line):
        return "listed"  # The first of a column, which may be the day of one item.
    if role:
        return role
    if is_in_a_file:
        if _TOWN.fullmatch(day.label) and day.label in line and not day.after and not _ENDS_IN_A_FIGURE.search(line):
            return "date"
        if not day.after.strip(")") and _follows_number(day):
            return "issued" if kind_in(day.label) == "refund" else "dated"
        if loose := set(map(_role_of, loose_labels(day))) - {""}:
            return "issued" if loose == {"issued"} else ""
    is_with_total = total is not None and (total.passage, total.line) == (day.passage, day.line)
    return "paid" if is_with_total and words.ON.gap(fold(day.label)) == 0 else ""


def _follows_number(day: Candidate) -> bool:
    """As in "Invoice 17 (3 May)", or with a break of the line in "Invoice no. 17 of 3 May"."""
    label = day.label
    if words.DATED.pattern.fullmatch(fold(label)) and fold(label) != "from":
        label = lines_of(day.passage.text)[max(0, day.line - 1)][-80:]
    elif words.NUMBER.pattern.match(fold(label)) and words.DATED.gap(fold(label)) == 0:
        label = f"{lines_of(day.passage.text)[max(0, day.line - 1)][-24:]} {label.rpartition(' ')[0]}"
    numbered = _NUMBERED.search(label)
    return bool(numbered and words.REFERENCES["invoice"].within(fold(numbered[1])) and _role_of(numbered[1]) != "other")


def is_in_a_row(day: Candidate) -> bool:
    """Whether it is labelled only by the head of a wide table, as the day of an item or a journey is."""
    line = lines_of(day.passage.text)[day.line][:400]
    return len(cells_of(line)) > 3 and not (day.label in line and _role_of(day.label))


def is_beside_an_order(day: Candidate) -> bool:
    """Whether its head is a bare "Date" that follows one such as "Order no."."""
    above = lines_of(day.passage.text)[max(0, day.line - 2) : day.line]
    heads = (fold(first) for line in above for first, second in pairwise(cells_of(line[:400])) if _is_head(second, day))
    return any(map(words.REFERENCES["order"].within, heads))


def _is_head(cell: str, day: Candidate) -> bool:
    return cell in (day.label, day.heading) and _role_of(cell) == "date"
