"""Mail to rows. `draft` does all that rules can; `complete` asks the model whatever is left."""

from collections.abc import Collection

from inboxos.extract.context import Context
from inboxos.extract.drafting import Draft, draft
from inboxos.extract.interview import Interview
from inboxos.llm.base import Model
from inboxos.modules import digest
from inboxos.rows import Reading

__all__ = ["Draft", "complete", "draft", "stamps"]

VERSION = 1  # Raise it when a change to the rules is worth a `replay --stale`.


def complete(
    draft: Draft,
    context: Context,
    model: Model | None,
    *,
    routed: tuple[str, ...] | None = None,
    only: Collection[str] | None = None,
) -> Reading:
    """`routed` is a routing that was already paid for. `only` names the modules to extract; all are still listed.

    Raises ServiceError for an outage, and MailError when the model fails on this mail and the rules cannot stand in.
    """
    interview, modules = Interview(draft, context, model), context.prompts.modules
    wanted = [name for name in modules if only is None or name in only]
    names = interview.route(wanted) if routed is None else routed
    return Reading(modules=names, items={name: interview.extract(modules[name]) for name in names if name in wanted})


def stamps(context: Context, model_name: str | None) -> dict[str, str]:
    """For routing and for each module, a digest of the prompts and settings that decide the result."""
    prompts = context.prompts
    reader = (VERSION, model_name, context.shortcuts)
    kinds = [(module.name, module.description, module.words) for module in prompts.modules.values()]
    found = {"routing": digest(*reader, prompts.classify, kinds)}
    for name, module in prompts.modules.items():
        found[name] = digest(*reader, module.digest, sorted(context.aliases.items()) if name == "finance" else "")
    return found
