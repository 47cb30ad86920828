"""What a job is, and how orthant and its peers are timed."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PEER_LIMIT_SECONDS = 60
REPEAT_BELOW_SECONDS = 2


@dataclass(frozen=True)
class Timing:
    """CPU seconds unless said otherwise, with the peak memory and the output where known."""

    seconds: float
    mib: float = 0
    output: Any = None


@dataclass(frozen=True)
class Job:
    """One row of the table. It is met if `theirs` takes `target` times as long as `ours`."""

    name: str
    ours: Callable[[], Timing]
    peer: str
    theirs: Callable[[], Timing]
    target: float
    most_mib: float | None = None


@dataclass(frozen=True)
class Bench:
    binary: Path
    shared: Path
    scratch: Path
    is_sample: bool

    def files(self, family: str, sample: int = 3) -> list[Path]:
        """The files of a benchmark family; the first `sample` under --sample."""
        files = sorted((self.shared / "benchmarks" / family).glob("*.cnf*"), key=by_number)
        if not files:
            raise FileNotFoundError(f"no benchmark files for {family}")
        return files[:sample] if self.is_sample else files

    def orthant(self, *arguments: object, jobs: int = 1, wall: bool = False) -> Timing:
        """Times the whole process, which must exit 0; a short one is the best of three."""
        command = [str(self.binary), *map(str, arguments), "--jobs", str(jobs)]
        timings = [run(command, wall)]
        if timings[0].seconds < REPEAT_BELOW_SECONDS:
            timings += [run(command, wall), run(command, wall)]
        return min(timings, key=lambda timing: timing.seconds)

    def generate(self, name: str, *arguments: object) -> Path:
        """A formula from `orthant generate`, made once."""
        path = self.scratch / name
        if not path.exists():
            run([str(self.binary), "generate", *map(str, arguments), "--output", str(path)], False)
        return path

    def peer(self, job: str, *arguments: object, limit: float = PEER_LIMIT_SECONDS) -> Timing:
        """One run of the peers' script. One that is stopped counts as the limit."""
        command = [sys.executable, str(self.shared / "peers.py"), job, *map(str, arguments)]
        try:
            done = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=limit)
        except subprocess.TimeoutExpired:
            return Timing(limit)
        reply = json.loads(done.stdout.splitlines()[-1])
        return Timing(reply["seconds"], output=reply["result"])

    def peer_on_each(self, job: str, files: Iterable[Path]) -> Timing:
        """The total over the files, each with its own limit."""
        return Timing(sum(self.peer(job, file).seconds for file in files))


def by_number(path: Path) -> tuple[int, str]:
    return len(path.name), path.name


def run(command: list[str], wall: bool) -> Timing:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=output) as process:
            _, status, usage = os.wait4(process.pid, 0)
            elapsed = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, command[:4])
        output.seek(0)
        seconds = elapsed if wall else usage.ru_utime + usage.ru_stime
        return Timing(seconds, usage.ru_maxrss / 1024, output.read().decode())
