"""Where a run can deliver. A service that fails is left alone for the rest of the run, and its share stays owed."""

from inboxos.deliver.base import Documents, Table
from inboxos.errors import ServiceError
from inboxos.run import Run
from inboxos.store.record import DOCUMENTS, OTHER_FILES

FAILED_IN_A_ROW = 4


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
        self._failed_uploads = 0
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

    def upload_failed(self, error: ServiceError) -> bool:
        """Whether the service now counts as down. One file that it always fails on must not starve the others."""
        self._run.problem(error)
        self._failed_uploads += 1
        if self._failed_uploads >= FAILED_IN_A_ROW:
            self._document_ids = {}
        return not self._document_ids

    def upload_worked(self) -> None:
        self._failed_uploads = 0
