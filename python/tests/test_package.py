"""The wheel, its command, its manual, and how it shares a process."""

import contextlib
import itertools
import multiprocessing
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from importlib.metadata import distribution
from pathlib import Path

import joblib
import numpy as np
import pytest

import orthant


def pigeonhole(holes: int) -> list[list[int]]:
    """No search refutes it for 20 holes."""
    rows = np.arange(1, holes * (holes + 1) + 1).reshape(-1, holes)
    pairs = [list(pair) for hole in (-rows.T).tolist() for pair in itertools.combinations(hole, 2)]
    return [*rows.tolist(), *pairs]


def test_the_command_has_the_packages_version_and_its_own_exit_codes(program: Path) -> None:
    version = subprocess.check_output([program, "--version"], text=True)
    assert version.split() == ["orthant", orthant.__version__]
    assert orthant.__version__ == distribution("orthant").version
    for claim, code in [("1 < 2", 0), ("2 < 1", 1), ("1 <", 2)]:
        assert subprocess.run([program, "prove", claim], check=False).returncode == code


def test_the_command_does_not_wait_for_numpy() -> None:
    script = "import sys, orthant.__main__; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_wheel_has_its_licences_and_stubs() -> None:
    names = {file.name for file in distribution("orthant").files or []}
    assert {"LICENSE", "NOTICE.txt", "LGPL-3.0.txt", "GPL-3.0.txt"} <= names
    assert {"py.typed", "_native.pyi"} <= names


def test_every_name_is_documented() -> None:
    assert all(getattr(orthant, name).__doc__ for name in orthant.__all__)


def test_the_manual_runs(tmp_path: Path) -> None:
    page = Path("docs/python.md").read_text()
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    assert blocks
    shutil.copytree("fixtures", tmp_path / "fixtures")
    subprocess.run([sys.executable, "-c", "\n".join(blocks)], cwd=tmp_path, check=True)


def test_ctrl_c_ends_the_call_and_its_work() -> None:
    """The signal comes from another Python thread, which runs only if the GIL is released."""
    formula = pigeonhole(20)
    main = threading.get_ident()
    threading.Timer(1, signal.pthread_kill, [main, signal.SIGINT]).start()
    # A script's background jobs start with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        orthant.check(formula, timeout=float("inf"))

    def is_idle() -> bool:
        before = time.process_time()
        time.sleep(1)
        return time.process_time() - before < 0.01

    assert any(is_idle() for _ in range(60))
    assert orthant.check([[1]]).models == 1


def test_the_timeout_leaves_a_formula_undecided() -> None:
    # On a busy machine, the work may be given up before it has written its result.
    with contextlib.suppress(orthant.UndecidedError):
        assert orthant.check(pigeonhole(12), timeout=1).partition == "unknown"


def test_joblib_spreads_the_work() -> None:
    target = orthant.Target.from_energy("x1^4 - x1^2")
    calls = [joblib.delayed(target.sample)(10, seed=2), joblib.delayed(orthant.check)([[1, 2]])]
    draws, result = joblib.Parallel(n_jobs=2)(calls)
    np.testing.assert_array_equal(draws, target.sample(10, seed=2))
    assert result.models == 3


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_gets_threads_of_its_own() -> None:
    target = orthant.Target.from_energy("x1^2")
    x = np.linspace(-1, 1, 300_000)[:, None]
    expected = target.log_prob(x)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_array_equal(pool.apply_async(target.log_prob, [x]).get(120), expected)
