"""The historical pipeline: `inboxos import`, run from a checkout."""

import sys

from inboxos.cli.app import main

if __name__ == "__main__":
    main(["import", *sys.argv[1:]])
