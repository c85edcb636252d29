"""When the model is asked what kind a mail is, and how far its answer counts."""

from inboxos.extract.asking import Blank, Question
from inboxos.extract.context import Context
from inboxos.extract.routing.rules import Routing
from inboxos.extract.routing.weights import NONE
from inboxos.modules import Prompts

KIND = "Mail kind"  # With a space, so that it is no field's name.
_SOMETHING_ELSE = "a notification, a list discussion or private mail"


def is_final(prompts: Prompts) -> bool:
    """Whether the user has changed what the kinds mean, so that the rules' idea of them no longer counts."""
    return prompts.edited or any(module.redescribed for module in prompts.modules.values())


def is_open(context: Context) -> bool:
    """Whether a model is asked about every mail."""
    return is_final(context.prompts) or not context.shortcuts or bool(_unworded(context.prompts))


def kind_question(routing: Routing, context: Context) -> Question | None:
    """One plain kind is asked for: given a list to tick, small models tick nearly everything."""
    prompts = context.prompts
    kinds = [*prompts.modules, NONE] if is_open(context) else [routing.kind, routing.rival] if routing.rival else []
    options = tuple(dict.fromkeys(_description(kind, prompts) for kind in kinds))
    if len(options) < 2:
        return None
    return Question(prompts.classify, {KIND: Blank(options=options, listed=True, tests_the_rules=not is_open(context))})


def settle(routing: Routing, answer: str | None, context: Context) -> tuple[str, ...]:
    """The mail's modules, given the model's answer."""
    prompts = context.prompts
    named = tuple(name for name in prompts.modules if _description(name, prompts) == answer)
    kind = named[0] if named else NONE
    if is_final(prompts):
        return named
    if kind in _unworded(prompts):
        return routing.modules(kind, *(["finance"] if routing.kind == "finance" else []))
    if answer is None or routing.kind == "finance" or (context.shortcuts and kind != routing.rival):
        return routing.modules(routing.kind)
    return routing.modules(kind)


def _unworded(prompts: Prompts) -> list[str]:
    """The user's modules that only a model can route to."""
    return [name for name, module in prompts.modules.items() if not module.built_in and not module.words]


def _description(kind: str, prompts: Prompts) -> str:
    return _SOMETHING_ELSE if kind == NONE else prompts.modules[kind].description
