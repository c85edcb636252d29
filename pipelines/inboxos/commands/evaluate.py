"""Score the current prompts and model on labelled mail. Nothing is stored."""

import json
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from inboxos.commands.read_mail import read_mail
from inboxos.common import Installation
from inboxos.errors import MailError, UsageError
from inboxos.modules import Module
from inboxos.rows import Cells, FieldType

Label = dict[str, Any]
_DECISIVE = (FieldType.AMOUNT, FieldType.CURRENCY, FieldType.DATE)


@dataclass
class Score:
    """`right` of `asked` by measure: "routing", "<module> found", "<module> flagged" and "<module>.<Field>"."""

    right: Counter[str] = field(default_factory=Counter)
    asked: Counter[str] = field(default_factory=Counter)
    wrong_unflagged: int = 0  # Amounts, currencies and dates that are wrong, in rows that nothing flags.
    misses: list[str] = field(default_factory=list)
    model_calls: int = 0
    seconds: float = 0

    def count(self, measure: str, is_right: bool) -> bool:
        self.asked[measure] += 1
        self.right[measure] += is_right
        return is_right


def evaluate(installation: Installation, folder: Path) -> Score:
    """The folder holds .eml files, and their answers in labels.jsonl."""
    labels, score, started = _labels(installation, folder), Score(), time.monotonic()
    model, _ = installation.model, installation.sandbox

    def read(label: Label) -> dict[str, list[Cells]] | MailError:
        try:
            return read_mail(installation, (folder / label["file"]).read_bytes())
        except MailError as error:
            return error

    pool = ThreadPoolExecutor(installation.settings.llm_concurrency)
    try:
        for done, (label, rows) in enumerate(zip(labels, pool.map(read, labels), strict=True), 1):
            if isinstance(rows, MailError):
                score.misses.append(f"{label['file']}: failed. {rows}")
            _score_mail(score, label, {} if isinstance(rows, MailError) else rows, installation.prompts.modules)
            installation.reporter.progress("Scoring", done, len(labels))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    score.model_calls, score.seconds = model.usage["calls"] if model else 0, round(time.monotonic() - started, 1)
    return score


def _score_mail(score: Score, label: Label, rows: dict[str, list[Cells]], modules: dict[str, Module]) -> None:
    needed = set(label["modules"])
    allowed = needed | set(label.get("also_right", ()))
    if not score.count("routing", needed <= rows.keys() <= allowed):
        score.misses.append(f"{label['file']}: went to {sorted(rows)}, belongs in {sorted(needed)}")
    for name, module in modules.items():
        found = rows.get(name, [])
        types = {each.name: each.type for each in module.fields}
        trusted = [row for row in found if not row["Needs_Review"]]
        for row in found:
            score.count(f"{name} flagged", bool(row["Needs_Review"]))
        if name in needed:
            score.count(f"{name} found", bool(found))
        elif name not in allowed:
            score.wrong_unflagged += any(
                row[each] for row in trusted for each in types if types[each] is FieldType.AMOUNT
            )
        for column, expected in label.get(name, {}).items():
            values = [str(row[column]) for row in found if row[column]]
            if not score.count(f"{name}.{column}", _is_right(types[column], expected, values)):
                score.misses.append(f"{label['file']}: {name}.{column} is {values}, should be {expected}")
                score.wrong_unflagged += types[column] in _DECISIVE and any(row[column] for row in trusted)


def _is_right(kind: FieldType, expected: object, values: list[str]) -> bool:
    """A mail may give several rows: their amounts must add up, and every other value must fit."""
    accepted = [str(each) for each in (expected if isinstance(expected, list) else [expected])]
    if expected is None or not values:
        return expected is None and not values
    if kind is FieldType.AMOUNT:
        try:
            return sum((abs(Decimal(value)) for value in values), Decimal()) in map(Decimal, accepted)
        except InvalidOperation:
            return False
    return all(any(_fits(kind, value, answer) for answer in accepted) for value in values)


def _fits(kind: FieldType, value: str, answer: str) -> bool:
    if kind in (FieldType.LINE, FieldType.TEXT, FieldType.LINKS):
        return answer.casefold() in value.casefold()
    if kind is FieldType.PHONE:  # With or without the country and trunk prefixes.
        return re.sub(r"\D", "", value)[-8:] == re.sub(r"\D", "", answer)[-8:]
    return value.lstrip("# ") == answer


def _labels(installation: Installation, folder: Path) -> list[Label]:
    path, modules = folder / "labels.jsonl", installation.prompts.modules
    if not path.is_file():
        raise UsageError(f"{path} does not exist. Name a folder that holds labels.jsonl and its .eml files.")
    labels = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            label = json.loads(line)
            is_there = (folder / label["file"]).is_file()
            unknown = [name for name in label["modules"] if name not in modules] + [
                f"{name}.{column}"
                for name in modules.keys() & label.keys()
                for column in label[name].keys() - {each.name for each in modules[name].fields}
            ]
        except (ValueError, KeyError, TypeError, AttributeError):
            raise UsageError(f'Line {number} of {path} must be a JSON object with "file" and "modules".') from None
        if not is_there or unknown:
            raise UsageError(f"Line {number} of {path} names {(unknown or [label['file']])[0]}, which does not exist.")
        labels.append(label)
    if not labels:
        raise UsageError(f"{path} is empty.")
    return labels
