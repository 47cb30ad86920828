#!/bin/bash
# Builds the Python wheel, installs it in a fresh environment outside the checkout, and runs its
# tests, its lints and its examples there. `all` also installs from a Git URL.
#
# The build shares the checkout's target/. MATURIN_PEP517_ARGS='--profile dev' makes it a quick one.
set -euo pipefail

checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=$checkout/target
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_CONSTRAINT=$checkout/.ci/requirements.txt

python3 -m venv "$scratch/environment"
PATH=$scratch/environment/bin:$PATH
cd "$scratch"
pip wheel --no-deps --wheel-dir wheels "$checkout"
pip install --no-compile wheels/orthant-*-abi3-*.whl mypy ruff -r "$checkout/python/requirements.txt"

# The copy has no package beside it, so only the installed one can be imported.
mkdir python
cp -r "$checkout"/python/{benches,examples,tests} python
cp -r "$checkout"/{docs,fixtures,pyproject.toml} .
pytest --quiet
for example in python/examples/*.py; do
    python "$example"
done

(cd "$checkout" && ruff check python && mypy --strict python/orthant)
mypy --strict python
python -m mypy.stubtest --mypy-config-file pyproject.toml orthant._native

if [ "$1" = all ]; then
    pip uninstall --yes orthant
    pip install "git+file://$checkout"
    pytest --quiet python/tests/test_package.py
fi
