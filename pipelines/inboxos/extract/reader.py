"""Mail to rows. `draft` does all that rules can; `complete` asks the model whatever is left."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from inboxos.errors import MailError
from inboxos.extract.asking import ask
from inboxos.extract.context import Content, Context
from inboxos.extract.excerpt import Excerpt, make_excerpt
from inboxos.extract.fields.crm import find_requests
from inboxos.extract.fields.intel import find_points
from inboxos.extract.fields.sheet import Sheet, as_item, read_sheet
from inboxos.extract.finance.draft import FinanceDraft
from inboxos.extract.finance.reader import finish, read_finance
from inboxos.extract.forms import Form, Say, say_in
from inboxos.extract.letter import Letter, open_letter
from inboxos.extract.routing import by_model
from inboxos.extract.routing.rules import Routing, route
from inboxos.extract.secrets import without_secrets
from inboxos.llm.base import Model
from inboxos.modules import Module, digest
from inboxos.rows import Cells, Item, Reading

VERSION = 1  # Raise it when a change to the rules is worth a `replay --stale`.

_ROOM = {Say.WHERE_UNSURE: 900, Say.EVERYWHERE: 900, Say.FINAL: 6_000}  # Characters of a mail that the model is shown.
_MOST_ROWS_ASKED = 10
_COMPUTED = ("Spend", "Duplicate_Of", "Items")


@dataclass(frozen=True, kw_only=True)
class Draft:
    letter: Letter
    routing: Routing
    finance: FinanceDraft
    sheets: dict[str, Sheet]  # For the modules that the rules chose.
    masked: bool  # The subject held a secret.


def draft(content: Content, context: Context) -> Draft:
    """Pure, so that it can run in a worker process."""
    subject = content.mail.subject
    content, signs_in = without_secrets(content)
    letter, modules = open_letter(content), context.prompts.modules
    finance = read_finance(content, context) if "finance" in modules else FinanceDraft(likelihood="no")
    routing = route(content, letter, context, finance.likelihood, signs_in=signs_in)
    if "finance" in modules and not finance.rows and context.has_model and by_model.is_open(context):
        finance = read_finance(content, context, always=True)
    chosen = [modules[name] for name in routing.modules(routing.kind) if name != "finance"]
    sheets = {module.name: read_sheet(module.name, module.fields, letter) for module in chosen}
    return Draft(letter=letter, routing=routing, finance=finance, sheets=sheets, masked=content.mail.subject != subject)


def complete(
    draft: Draft,
    context: Context,
    model: Model | None,
    *,
    routed: tuple[str, ...] | None = None,
    only: Collection[str] | None = None,
) -> Reading:
    """`routed` is a routing that was already paid for. `only` names the modules to extract; all are still listed."""
    reading = _Reading(draft, context, model, only)
    modules = reading.route() if routed is None else routed
    return Reading(modules=modules, items={module.name: reading.extract(module) for module in reading.wanted(modules)})


def stamps(context: Context, model_name: str | None) -> dict[str, str]:
    """For routing and for each module, a digest of everything but the mail that decides the result."""
    prompts = context.prompts
    reader = (VERSION, model_name, context.shortcuts or model_name is None)
    kinds = [(module.name, module.description, module.words) for module in prompts.modules.values()]
    found = {"routing": digest(*reader, prompts.classify, kinds)}
    for name, module in prompts.modules.items():
        found[name] = digest(*reader, module.digest, sorted(context.aliases.items()) if name == "finance" else "")
    return found


class _Reading:
    """One mail's talk with the model. Every question is put about the same text, so a server reads it only once."""

    def __init__(self, draft: Draft, context: Context, model: Model | None, only: Collection[str] | None) -> None:
        self._draft, self._context, self._model, self._only = draft, context, model, only
        self._excerpts: list[Excerpt] = []
        self._answered: dict[str, dict[str, str]] = {}

    def wanted(self, names: tuple[str, ...]) -> list[Module]:
        modules = self._context.prompts.modules
        return [modules[name] for name in names if name in modules and (self._only is None or name in self._only)]

    def route(self) -> tuple[str, ...]:
        routing, context = self._draft.routing, self._context
        by_rules = routing.modules(routing.kind)
        question = by_model.kind_question(routing, context)
        if self._model is None or question is None:
            return by_rules
        final = by_model.is_final(context.prompts)
        # The rules are mostly right, so the fields of their choice are asked for in the same call.
        likely = [] if final or routing.rival else self.wanted((routing.kind,))
        forms = [form for module in likely for form in self._forms(module)[:1] if form.question.blanks]
        try:
            excerpt = self._excerpt(forms, Say.FINAL if final else Say.WHERE_UNSURE)
            answers = ask(self._model, excerpt.text, [question, *(form.question for form in forms)], step="route")
        except MailError:
            if final:
                raise
            return by_rules
        if forms:
            self._answered[routing.kind] = answers
        return by_model.settle(routing, answers.get(by_model.KIND), context)

    def extract(self, module: Module) -> list[Item]:
        forms, letter = self._forms(module), self._draft.letter
        answers = [self._answers(module, forms, number) for number in range(len(forms))]
        excerpt = self._excerpts[-1] if any(answers) else Excerpt("")
        if module.name == "finance":
            picks = [form.picks(answer) for form, answer in zip(forms, answers, strict=True)]
            items = finish(self._draft.finance, picks)
        else:
            changed = forms[0].filled(answers[0], letter, excerpt.text)
            items = [as_item(module.fields, forms[0].sheet | changed, by_model=bool(changed))]
        return [self._noted(item, excerpt) for item in items]

    def _forms(self, module: Module) -> list[Form]:
        say, letter = say_in(module, self._context), self._draft.letter
        if module.name != "finance":
            sheet = self._draft.sheets.get(module.name) or read_sheet(module.name, module.fields, letter)
            return [Form(prompt=module.prompt, fields=module.fields, sheet=sheet, say=say)]
        fields = tuple(field for field in module.fields if field.name not in _COMPUTED)
        return [
            Form(prompt=module.prompt, fields=fields, sheet=row.findings, say=say) for row in self._draft.finance.rows
        ]

    def _answers(self, module: Module, forms: list[Form], number: int) -> dict[str, str]:
        form = forms[number]
        if number == 0 and module.name in self._answered:
            return self._answered[module.name]
        if self._model is None or number >= _MOST_ROWS_ASKED or not form.question.blanks:
            return {}
        try:
            return ask(self._model, self._excerpt([form], form.say).text, [form.question], step="extract")
        except MailError:
            if form.say is Say.FINAL:
                raise
            return {}

    def _excerpt(self, forms: list[Form], say: Say) -> Excerpt:
        letter = self._draft.letter
        leads = find_requests(letter) if self._draft.routing.kind == "crm" else find_points(letter)
        options = [option for form in forms for option in form.shown]
        room = max(_ROOM[each] for each in (say, *(form.say for form in forms)))
        self._excerpts.append(make_excerpt(letter, room, leads=leads, options=options))
        return self._excerpts[-1]

    def _noted(self, item: Item, excerpt: Excerpt) -> Item:
        cells: Cells = dict(item.cells)
        if excerpt.note:
            cells["Evidence"] = f"{cells.get('Evidence') or ''}\n{excerpt.note}".strip()
        if self._draft.masked:
            cells["Subject"] = self._draft.letter.subject
        return replace(item, cells=cells)
