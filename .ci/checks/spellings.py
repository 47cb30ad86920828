"""Claims as people type them get their verdicts, and `read_as` reads back as itself."""

import json
import os
import subprocess
from pathlib import Path

EXIT_CODES = {"proved": 0, "refuted": 1, "error": 2}


def prove(claim: str, *options: str) -> subprocess.CompletedProcess[str]:
    command = [os.environ["ORTHANT"], "prove", "--json", *options, claim]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def main() -> None:
    rows = (Path(os.environ["SHARED"]) / "claims/spellings.tsv").read_text().splitlines()[1:]
    wrong = []
    for row in rows:
        verdict, claim = row.split("\t")
        done = prove(claim)
        if done.returncode != EXIT_CODES[verdict]:
            wrong.append(f"not {verdict}: {claim}\n{done.stdout}{done.stderr}")
        elif verdict != "error":
            read_as = json.loads(done.stdout)["read_as"]
            if json.loads(prove(read_as, "--timeout", "1").stdout)["read_as"] != read_as:
                wrong.append(f"does not read back: {read_as}")
    print(f"{len(rows) - len(wrong)} of {len(rows)} spellings get their verdict")
    assert not wrong, "\n".join(wrong)


main()
