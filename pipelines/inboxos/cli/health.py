"""The commands that look after an installation."""

from dataclasses import asdict
from itertools import groupby
from typing import Annotated, Any

import typer

from inboxos.cli.gaps import tell_if_empty
from inboxos.cli.options import Json
from inboxos.cli.terminal import duration, print_columns, print_json, printable
from inboxos.errors import ServiceError

SHOWN = 10  # Of each kind of failure or mismatch. --json gives all.
Step = Annotated[str | None, typer.Option(help="Only this step: read, route, extract or deliver.")]
Kind = Annotated[str | None, typer.Option(help="Only this kind, as `inboxos failures` names it.")]


def status(context: typer.Context, json: Json = False) -> None:
    """Count mail and rows; show what is owed and the last runs."""
    from inboxos.commands.status import status

    found = status(context.obj.installation())
    if json:
        print_json(found)
    else:
        _print_status(found)
    if found["errors"]:
        raise ServiceError("\n".join(found["errors"]))


def _print_status(found: dict[str, Any]) -> None:
    age = found["backlog_age_seconds"]
    notes = {
        "waiting": f"for up to {duration(age)}" if age is not None else "",
        "done": f"{found['skipped']:,} of them skipped" if found["skipped"] else "",
        "failed": "see `inboxos failures`" if found["failed"] else "",
    }
    states = ("archived", "waiting", "done", "failed")
    print(printable(f"Store: {found['store']}\n"))
    print_columns(
        [
            *((state.capitalize(), f"{found[state]:,}", notes.get(state, "")) for state in states),
            *((f"Rows in {module}", f"{count:,}", "") for module, count in found["rows"].items()),
            *((f"Owed to {target}", f"{count:,}", "mails") for target, count in found["owed"].items()),
        ]
    )
    if found["runs"]:
        names = ("started", "command", "ending", "seconds", "archived", "processed", "model_calls")
        print()
        print_columns([["Last runs", *names[1:]], *([run[name] for name in names] for run in found["runs"][:5])])
        print(*map(printable, found["runs"][0]["errors"]), sep="\n", end="\n" * bool(found["runs"][0]["errors"]))


def failures(context: typer.Context, step: Step = None, kind: Kind = None, json: Json = False) -> None:
    """List dead-lettered mail by step, kind and reason."""
    from inboxos.commands.failures import failures

    found = failures(context.obj.installation(), step=step, kind=kind)
    if json:
        for failure in found:
            print_json(asdict(failure))
        return
    for title, group in groupby(found, lambda each: f"{each.step}, {each.kind}: {each.reason}"):
        _print_group(title, [each.key for each in group])
    print(f"{len(found):,} failed. `inboxos retry` queues them again." if found else "No mail has failed.")


def retry(
    context: typer.Context,
    keys: Annotated[list[str] | None, typer.Argument(help="Only these mails. Default: all that failed.")] = None,
    step: Step = None,
    kind: Kind = None,
) -> None:
    """Queue dead-lettered mail again."""
    from inboxos.commands.failures import retry

    count = retry(context.obj.installation(), keys or (), step=step, kind=kind)
    print(f"Queued {count:,} for the next run, such as `inboxos process`." if count else "There is nothing to retry.")


def verify(context: typer.Context, json: Json = False) -> None:
    """Check the archive, the ledger and the tables against each other."""
    from inboxos.commands.verify import verify

    installation = context.obj.installation()
    verdict = verify(installation)
    installation.reporter.clear()
    tell_if_empty(installation)
    if json:
        print_json({"counts": verdict.counts, "mismatches": [asdict(each) for each in verdict.mismatches]})
    else:
        shown = verdict.counts.items()
        print_columns((name.capitalize(), f"{count:,}") for name, count in shown if count or name == "mails")
        for kind, group in groupby(sorted(verdict.mismatches, key=lambda each: each.kind), lambda each: each.kind):
            _print_group(kind.capitalize(), [f"{each.key}  {each.mend}" for each in group])
        print(f"Mismatches: {len(verdict.mismatches):,}" if verdict.mismatches else "Everything agrees.")
    raise typer.Exit(1 if verdict.mismatches else 0)


def setup(context: typer.Context) -> None:
    """Create the bucket, tables, columns and views. Safe to repeat."""
    from inboxos.commands.setup import setup

    print(*map(printable, setup(context.obj.installation()) or ["Everything was in place."]), sep="\n")


def doctor(context: typer.Context) -> None:
    """Try each configured service, and say how to mend faults."""
    from inboxos.commands.doctor import doctor

    healthy = True
    for finding in doctor(context.obj.installation()):
        print(printable(f"{'ok' if finding.ok else 'FAULT':<5}  {finding.subject}: {finding.detail}"), flush=True)
        healthy &= finding.ok
    raise typer.Exit(0 if healthy else 1)


def _print_group(title: str, lines: list[str]) -> None:
    more = [f"and {len(lines) - SHOWN:,} more"] if len(lines) > SHOWN else []
    print(printable("\n    ".join([title, *lines[:SHOWN], *more])))
