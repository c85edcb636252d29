"""The real OpenCode, installed once into the cache."""

import subprocess

from tests.stack.programs import built_once, from_debian


def opencode_program():
    def install(folder):
        npm = from_debian("npm", "npm")
        subprocess.run(
            [npm, "install", "--no-audit", "--no-fund", "--prefix", folder, "opencode-ai@1.19.5"], check=True
        )

    return str(built_once("opencode-1.19.5", install) / "node_modules/.bin/opencode")
