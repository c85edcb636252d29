"""Where a run can deliver. A service that fails is left alone for the rest of the run, and its share stays owed."""

from inboxos.deliver.base import Documents, Table
from inboxos.errors import ServiceError
from inboxos.run import Run
from inboxos.store.record import DOCUMENTS, OTHER_FILES


def document_ids(documents: Documents) -> dict[str, str]:
    return dict.fromkeys([DOCUMENTS, OTHER_FILES] if documents.wants_all else [DOCUMENTS], documents.id)


class Destinations:
    def __init__(self, run: Run) -> None:
        self._run = run
        installation = run.installation
        self.tables: dict[str, Table] = {}
        self._document_ids = document_ids(installation.documents)
        # Where each target belongs, reachable or not. A module with no table yet belongs nowhere.
        self.all_ids = dict.fromkeys(installation.prompts.modules, "") | self._document_ids
        self.missing: set[str] = set()
        try:
            self.tables = installation.tables.open(list(installation.prompts.modules.values()))
            self.missing = installation.prompts.modules.keys() - self.tables.keys()
        except ServiceError as error:
            run.problem(error)
        self.all_ids |= self.ids

    @property
    def ids(self) -> dict[str, str]:
        """The destination of each target that can be delivered now."""
        return {module: table.id for module, table in self.tables.items()} | self._document_ids

    def lose_table(self, module: str, error: ServiceError) -> None:
        self._run.problem(error)
        del self.tables[module]

    def lose_documents(self, error: ServiceError) -> None:
        self._run.problem(error)
        self._document_ids = {}
