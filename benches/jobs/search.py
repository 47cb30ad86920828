"""The orthant search beside model counters and SAT solvers, on two threads, and with certificates."""

import lzma
import os
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Bench, Job, Timing

STRUCTURED = ("flat100-239", "ais", "logistics", "par8", "blocksworld")
VERDICT = ("--solver", "none", "--tol", "inf")


def jobs(bench: Bench) -> Iterator[Job]:
    def beside(
        title: str, family: str, command: tuple[str, ...], peer: tuple[str, str], target: float
    ) -> Job:
        files = bench.files(family)
        ours = partial(bench.orthant, *command, *files)
        theirs = partial(bench.peer_on_each, peer[1], files)
        return Job(
            f"{title} {family.split('-')[0]}, {len(files)} files", ours, peer[0], theirs, target
        )

    ganak = ("Ganak", "count")
    yield beside("log Z of", "uf250-1065", ("logz",), ganak, 90)
    yield beside("Default check of", "uf250-1065", ("check",), ganak, 100)
    yield beside("Default check of", "uuf250-1065", ("check",), ("Kissat", "kissat"), 30)
    yield beside("Verdict from Z on", "uuf250-1065", ("check", *VERDICT), ("Kissat", "kissat"), 90)
    yield beside("log Z of", "uuf150-645", ("logz",), ("RC2", "maxsat"), 10)
    for family in STRUCTURED:
        yield beside("log Z of", family, ("logz",), ganak, 4)

    def harder(folder: str) -> list[Path]:
        """The peers' script reads only plain files."""
        packed = sorted((bench.shared / "harder" / folder).glob("*.xz"), key=os.path.getsize)
        for file in packed:
            (bench.scratch / file.stem).write_bytes(lzma.decompress(file.read_bytes()))
        return [bench.scratch / file.stem for file in packed[: 3 if bench.is_sample else None]]

    loose = [
        bench.generate(f"loose-{seed}.cnf", "random", "--vars", 60, "--ratio", 2, "--seed", seed)
        for seed in range(5)
    ]
    count = ("logz", "--tol", "1")
    for title, files, command, (peer, job), target in (
        (
            "Default check of harder formulas",
            harder("verdicts"),
            ("check",),
            ("CaDiCaL", "cadical"),
            1,
        ),
        ("Counts of harder formulas", harder("counts"), count, ganak, 4),
        ("Counts of loose random formulas", loose, count, ganak, 2),
    ):
        ours = partial(bench.orthant, *command, *files)
        theirs = partial(bench.peer_on_each, job, files)
        yield Job(f"{title}, {len(files)} files", ours, peer, theirs, target)

    def on_threads(threads: int) -> Timing:
        hard = bench.generate("hard.cnf", "random", "--vars", 350, "--clauses", 1540)
        return bench.orthant("check", hard, *VERDICT, jobs=threads, wall=True)

    name = "Two threads on one file, n = 350 (wall time)"
    yield Job(name, partial(on_threads, 2), "One thread", partial(on_threads, 1), 1.7)

    def certify(files: list[Path]) -> Timing:
        shutil.rmtree(bench.scratch / "certificates", ignore_errors=True)
        return bench.orthant("check", *files, "--certificate", bench.scratch / "certificates")

    for family in ("uf100-430", "uf250-1065", "uuf250-1065"):
        files = bench.files(family)[:3]
        name, plain = f"{family.split('-')[0]}, 3 files", partial(bench.orthant, "check", *files)
        yield Job(
            f"Check with certificates, {name}", partial(certify, files), "Without", plain, 0.5
        )
        verify = partial(bench.orthant, "verify", bench.scratch / "certificates")
        writing = partial(certify, files)
        yield Job(f"Verify those certificates, {name}", verify, "Writing them", writing, 1 / 3)
