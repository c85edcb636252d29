"""One mail to rows, with no store and no tables."""

from inboxos.common import Installation
from inboxos.extract.reader import complete, draft
from inboxos.mail.identity import identify
from inboxos.process.opening import Opener
from inboxos.process.read import envelope_of
from inboxos.rows import Cells, canonical, format_time, row_key


def read_mail(installation: Installation, data: bytes) -> dict[str, list[Cells]]:
    """The rows that a mail's bytes give, by module. Nothing is stored, so `Eml` and `Documents` are empty."""
    identity = identify(data)
    context = installation.reading_context(frozenset(filter(None, [identity.delivered_to])))
    content = Opener(installation.sandbox, lambda: installation.ocr, None, keep=False).open(
        data, labels=identity.labels
    )
    reading = complete(installation.sandbox.run(draft, content, context), context, installation.model)
    envelope = envelope_of(content) | {"Received": format_time(content.received) if content.received else None}
    return {
        name: [
            canonical(context.prompts.modules[name].columns, envelope | item.cells | {"Key": row_key(identity.key, n)})
            for n, item in enumerate(items, 1)
        ]
        for name, items in reading.items.items()
        if items
    }
