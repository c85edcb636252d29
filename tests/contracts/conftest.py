from tests.stack.databases import mariadb, mariadb_server, postgres, postgres_server, sqlite  # noqa: F401
from tests.stack.nocodb import base, base_on_postgres, nocodb, nocodb_on_postgres  # noqa: F401
from tests.stack.seaweedfs import bucket, seaweedfs  # noqa: F401
from tests.support.fake_nocodb import fake_nocodb  # noqa: F401
from tests.support.fake_papra import papra  # noqa: F401
