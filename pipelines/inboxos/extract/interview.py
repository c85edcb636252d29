"""One mail's questions to the model, and the items that come of the answers."""

from collections.abc import Sequence
from dataclasses import replace

from inboxos.errors import MailError
from inboxos.extract.asking import ask
from inboxos.extract.context import Context
from inboxos.extract.drafting import Draft
from inboxos.extract.excerpt import ROOM_TO_CHOOSE, ROOM_TO_OBEY, ROOM_TO_WRITE, Excerpt, make_excerpt
from inboxos.extract.fields.sheet import FINANCE_FIELDS, Sheet, as_item, read_sheet, with_notes, with_sheet
from inboxos.extract.finance.draft import DraftRow
from inboxos.extract.finance.reader import finish
from inboxos.extract.forms import Form, Say, say_in
from inboxos.extract.routing import by_model
from inboxos.llm.base import Model
from inboxos.modules import Module
from inboxos.rows import Item

_MOST_ROWS_ASKED = 10
_LASTING = ("bad answer", "too long")  # Another try would end the same, so the rules' row stands.
_UNREAD_ROW = DraftRow(findings={}, doubts=("The rules do not take this mail for finance.",))


class Interview:
    """The questions are all put about the same text, which a server therefore reads only once."""

    def __init__(self, draft: Draft, context: Context, model: Model | None) -> None:
        self._draft, self._context, self._model = draft, context, model
        self._finance = draft.finance if draft.finance.rows else replace(draft.finance, rows=(_UNREAD_ROW,))
        self._sheets = dict(draft.sheets)
        self._answered: dict[str, dict[str, str]] = {}

    def route(self, wanted: Sequence[str]) -> tuple[str, ...]:
        routing, context = self._draft.routing, self._context
        question = by_model.kind_question(routing, context)
        if self._model is None or question is None:
            return routing.modules(routing.kind)
        is_final = by_model.is_final(context.prompts)
        # When every mail is asked about, the rules are mostly right: one call also serves the fields of their choice.
        ahead = routing.kind in wanted and by_model.is_open(context) and not is_final
        questions = [form.question for form in self._forms(routing.kind)[:1] if form.question.blanks] if ahead else []
        try:
            answers = ask(self._model, self._excerpt().text, [question, *questions], step="route")
        except MailError as error:
            if is_final or error.kind not in _LASTING:
                raise
            return routing.modules(routing.kind)
        answer = answers.pop(by_model.KIND, None)
        if questions:
            self._answered[routing.kind] = answers
        return by_model.settle(routing, answer, context)

    def extract(self, module: Module) -> list[Item]:
        forms, letter = self._forms(module.name), self._draft.letter
        answers = [self._answers(module.name, form, number) for number, form in enumerate(forms)]
        excerpt = self._excerpt(module.name) if any(answers) else Excerpt("")
        changes = [form.filled(answer, letter, excerpt.text) for form, answer in zip(forms, answers, strict=True)]
        if module.name == "finance":
            rows = finish(self._finance, [form.picks(answer) for form, answer in zip(forms, answers, strict=True)])
            items = [
                with_sheet(row, module, self._sheet(module), each) for row, each in zip(rows, changes, strict=True)
            ]
        else:
            items = [as_item(module, forms[0].sheet, changes[0])]
        objections = [form.objections(answer) for form, answer in zip(forms, answers, strict=True)]
        return [self._noted(item, excerpt, each) for item, each in zip(items, objections, strict=True)]

    def _sheet(self, module: Module) -> Sheet:
        if module.name not in self._sheets:
            self._sheets[module.name] = read_sheet(module, self._draft.letter)
        return self._sheets[module.name]

    def _forms(self, name: str) -> list[Form]:
        """One for each row."""
        module = self._context.prompts.modules[name]
        form = Form(
            prompt=module.prompt, fields=module.fields, sheet=self._sheet(module), say=say_in(module, self._context)
        )
        if name != "finance":
            return [form]
        rows, forms = self._finance.rows, []
        for number, row in enumerate(rows, start=1):
            which = f"\nAnswer for document {number} of {len(rows)}: {row['Reference'].value or ''}" * (len(rows) > 1)
            sheet = form.sheet | row.findings
            forms.append(replace(form, prompt=module.prompt + which, sheet=sheet, never_written=FINANCE_FIELDS))
        return forms

    def _answers(self, name: str, form: Form, number: int) -> dict[str, str]:
        if number == 0 and name in self._answered:
            return self._answered[name]
        if self._model is None or number >= _MOST_ROWS_ASKED or not form.question.blanks:
            return {}
        letter = self._draft.letter
        if form.say is Say.WHERE_UNSURE and not letter.paragraphs and not letter.files:
            return {}  # A summary of nothing could only be made up.
        try:
            return ask(self._model, self._excerpt(name).text, [form.question], step="extract")
        except MailError as error:
            # No shortcut answers in the place of the user's own prompt.
            if form.say is Say.FINAL or error.kind not in _LASTING:
                raise
            return {}

    def _excerpt(self, *also: str) -> Excerpt:
        """What the modules that the rules expect need to see, and any that they did not."""
        routing = self._draft.routing
        names = routing.modules(routing.kind, routing.rival or routing.kind, *also)
        forms = [form for name in names for form in self._forms(name)[:_MOST_ROWS_ASKED]]
        writes = any(blank.length for form in forms for blank in form.question.blanks.values())
        room = ROOM_TO_WRITE if writes else ROOM_TO_CHOOSE
        if by_model.is_final(self._context.prompts) or any(form.say is Say.FINAL for form in forms):
            room = ROOM_TO_OBEY
        return make_excerpt(self._draft.letter, names, [option for form in forms for option in form.shown], room)

    def _noted(self, item: Item, excerpt: Excerpt, objections: list[str]) -> Item:
        item = with_notes(item, evidence=[excerpt.note], doubts=objections)
        return replace(item, cells=item.cells | {"Subject": self._draft.letter.subject}) if self._draft.masked else item
