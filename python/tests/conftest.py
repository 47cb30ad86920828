import json
import subprocess
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest


@pytest.fixture(autouse=True)
def beside_the_fixtures(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(Path(__file__).parents[2])


@pytest.fixture
def program() -> Path:
    """The command that the wheel installed."""
    return Path(sysconfig.get_path("scripts"), "orthant")


@pytest.fixture
def command(program: Path) -> Callable[..., Any]:
    """Gives the JSON that the command prints."""

    def run(*arguments: object) -> Any:
        line = [str(program), *map(str, arguments), "--json"]
        return json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=False).stdout)

    return run
