"""InboxOS turns a mailbox into tables that can be trusted.

The names below are the Python API, which docs/python-api.md describes. Each is imported when it is first used, since
every command and every worker process passes through this file.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from inboxos.commands.export.job import export as export
    from inboxos.commands.export.rows import table_rows as table_rows
    from inboxos.commands.import_mail import import_mail as import_mail
    from inboxos.commands.period import Period as Period
    from inboxos.commands.poll import poll as poll
    from inboxos.commands.process import process_backlog as process_backlog
    from inboxos.commands.read_mail import read_mail as read_mail
    from inboxos.commands.replay import replay as replay
    from inboxos.commands.report.page import report as report
    from inboxos.commands.review import flagged_rows as flagged_rows
    from inboxos.commands.search import search_mail as search_mail
    from inboxos.commands.show import show_mail as show_mail
    from inboxos.commands.status import status as status
    from inboxos.commands.verify import verify as verify
    from inboxos.common import Installation as Installation
    from inboxos.errors import InboxError as InboxError
    from inboxos.errors import MailError as MailError
    from inboxos.errors import RefusedError as RefusedError
    from inboxos.errors import ServiceError as ServiceError
    from inboxos.errors import UsageError as UsageError
    from inboxos.reporting import Reporter as Reporter
    from inboxos.settings import load_settings as load_settings
    from inboxos.store.record import Selection as Selection
else:  # Hidden from type checkers, which would otherwise accept any misspelt name.
    _HOMES = {
        "Installation": "common",
        "load_settings": "settings",
        "Reporter": "reporting",
        "Selection": "store.record",
        "Period": "commands.period",
        "InboxError": "errors",
        "MailError": "errors",
        "RefusedError": "errors",
        "ServiceError": "errors",
        "UsageError": "errors",
        "read_mail": "commands.read_mail",
        "import_mail": "commands.import_mail",
        "poll": "commands.poll",
        "process_backlog": "commands.process",
        "replay": "commands.replay",
        "status": "commands.status",
        "verify": "commands.verify",
        "search_mail": "commands.search",
        "show_mail": "commands.show",
        "table_rows": "commands.export.rows",
        "export": "commands.export.job",
        "report": "commands.report.page",
        "flagged_rows": "commands.review",
    }
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'inboxos' has no attribute {name!r}")
        return getattr(import_module(f"inboxos.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_HOMES]
