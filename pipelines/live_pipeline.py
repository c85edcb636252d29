"""The live pipeline: `inboxos poll`, run from a checkout."""

import sys

from inboxos.cli.app import main

if __name__ == "__main__":
    main(["poll", *sys.argv[1:]])
