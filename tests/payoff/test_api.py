import ast
import re
import subprocess
import sys
from pathlib import Path

import inboxos
from tests.support.cli import ROOT

PAGE = (ROOT / "docs/python-api.md").read_text()


def test_the_documented_examples_run(tmp_path, capsys):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for example in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(example, {})
    printed = capsys.readouterr().out
    assert "new mails" in printed and "application/pdf" in printed and "missing.mbox" in printed
    assert (tmp_path / "expenses-2025/finance.xlsx").is_file() and (tmp_path / "report.html").is_file()


def test_every_public_name_is_documented_and_is_what_type_checkers_see():
    tree = ast.parse(Path(inboxos.__file__).read_text())
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    typed = {node.names[0].asname: node.module for node in imports if node.names[0].asname}
    assert typed == {name: getattr(inboxos, name).__module__ for name in inboxos.__all__}
    assert sorted(re.findall(r"^\| `(\w+)", PAGE, re.MULTILINE)) == sorted(inboxos.__all__)


def test_importing_the_package_imports_none_of_its_parts():
    code = "import sys, inboxos; sys.exit(any(name.startswith('inboxos.') for name in sys.modules))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
