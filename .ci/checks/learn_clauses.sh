#!/bin/bash
# The example asserts that it reads its formula back from the estimate.
set -euo pipefail
cargo run --quiet --release --locked --example learn_clauses
