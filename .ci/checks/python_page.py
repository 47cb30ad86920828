"""Runs the code blocks of docs/python.md, in order, as one program."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

if __name__ == "__main__":
    page = Path("docs/python.md").read_text()
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    assert blocks
    path = f"{Path(os.environ['ORTHANT']).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree("fixtures", Path(scratch) / "fixtures")
        command = [sys.executable, "-c", "\n".join(blocks)]
        subprocess.run(command, cwd=scratch, env={**os.environ, "PATH": path}, check=True)
