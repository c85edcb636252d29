"""A run's summary, for people."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from inboxos.cli.terminal import duration

_COUNTS = {
    "seen": "Mails seen",
    "archived": "Newly archived",
    "passed_over": "Passed over",
    "processed": "Mails read",
    "rows_created": "Rows created",
    "rows_updated": "Rows updated",
    "rows_deleted": "Rows deleted",
    "documents": "Documents stored",
    "model_calls": "Model calls",
    "dead_lettered": "Dead-lettered",
    "waiting": "Still waiting",
    "owed": "Deliveries owed",
}


def summary_lines(summary: Mapping[str, Any]) -> list[tuple[str, str]]:
    title = summary["command"].capitalize() + (" (dry run, nothing was written)" if summary["dry_run"] else "")
    lines = [(title, f"{summary['ending']} after {duration(summary['seconds'])}")]
    lines += [(label, f"{summary[name]:,}") for name, label in _COUNTS.items() if summary.get(name)]
    if methods := summary["rows_by_method"]:
        lines.append(("Rows by method", ", ".join(f"{method} {count:,}" for method, count in methods.items())))
    return lines if len(lines) > 1 or summary["errors"] else [*lines, ("Nothing to do", "")]


def write_step_summary(summary: Mapping[str, Any]) -> None:
    """Under Actions, add the summary to the job's page."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        head, *rest = (f"| {label} | {value} |\n" for label, value in summary_lines(summary))
        errors = (f"\n    {' '.join(error.split())}\n" for error in summary["errors"])
        with Path(path).open("a", encoding="utf-8") as page:
            page.writelines([head, "|---|---|\n", *rest, *errors, "\n"])
