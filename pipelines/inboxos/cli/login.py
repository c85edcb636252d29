"""`inboxos login`."""

from pathlib import Path
from typing import Annotated

import typer

from inboxos.errors import ServiceError


def login(
    context: typer.Context,
    account: Annotated[str | None, typer.Argument(help="IMAP, IMAP2… when several accounts use OAuth.")] = None,
) -> None:
    """Sign in to Gmail or Microsoft 365 with OAuth, and save the refresh token in the settings file."""
    from inboxos.commands.login import login as sign_in

    installation = context.obj.installation()
    save_to = Path(context.find_root().params.get("env_file") or ".env")
    findings = sign_in(installation.settings, installation.store, save_to=save_to, tell=typer.echo, account=account)
    if faults := [finding.detail for finding in findings if not finding.ok]:
        raise ServiceError(f"The token was saved, but the mailbox could not be read. {faults[0]}")
    typer.echo(f"{findings[0].subject}: {findings[0].detail}")
