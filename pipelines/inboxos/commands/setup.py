"""Create what the configured services lack."""

from inboxos.common import Installation


def setup(installation: Installation) -> list[str]:
    """Create the bucket, tables, columns and views that are missing, and say which. Safe to repeat."""
    modules = list(installation.prompts.modules.values())
    created = installation.bucket.setup() if installation.bucket else []
    installation.start()
    return created + installation.tables.setup(modules)
