#!/bin/bash
# The example asserts that it reads its formula back from the estimate.
set -euo pipefail
cargo run --quiet --locked --example learn_clauses
