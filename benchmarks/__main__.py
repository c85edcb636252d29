"""python -m benchmarks [NAME…]"""

import sys
import tempfile
from pathlib import Path

from benchmarks import archiving, processing, reading, scale

USUAL = {
    "index": archiving.index,
    "attachments": archiving.attachments,
    "imap": archiving.imap,
    "rules": reading.rules,
    "stack": processing.whole_stack,
    "workers": processing.workers,
    "large": scale.large_archive,
    "huge": scale.huge_mbox,
    "model": reading.model,
}
ON_REQUEST = {"model-large": reading.model_large}

benchmarks = USUAL | ON_REQUEST
if unknown := set(sys.argv[1:]) - benchmarks.keys():
    sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from {', '.join(benchmarks)}.")
for name in sys.argv[1:] or USUAL:
    print(f"\n{name}: {benchmarks[name].__doc__}", flush=True)
    with tempfile.TemporaryDirectory(prefix="inboxos-bench-") as folder:
        benchmarks[name](Path(folder))
