#!/bin/bash
# Runs each fuzz target for ten minutes, starting from the fixtures. The sample runs none of them,
# since they need a build of their own. An input that fails is left in fuzz/artifacts.
set -euo pipefail
[ "$1" = all ] || exit 0
read -ra targets <<< "${FUZZ_TARGETS:-dimacs certificate claim}"
seconds=${FUZZ_SECONDS:-600}

cd fuzz
mkdir -p artifacts corpus/{certificate,claim,dimacs}
cp ../{fixtures,proofs}/certificates/*.json corpus/certificate
cp ../fixtures/*.cnf corpus/dimacs
grep -hvE '^(#|$)' ../fixtures/claims/*.claims | split --lines 1 --suffix-length 3 - corpus/claim/seed-

# The dependencies are those that users get, and the instrumentation is that of `cargo fuzz -s none`.
cp ../Cargo.lock .
export RUSTFLAGS="-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares"
for target in "${targets[@]}"; do
    # Naming the platform keeps the flags away from build scripts.
    cargo run --quiet --release --target "$(rustc --print host-tuple)" \
        --no-default-features --features "$target" --bin "$target" -- \
        "corpus/$target" -artifact_prefix="artifacts/$target-" \
        -max_total_time="$seconds" -max_len=4096 -timeout=10 -verbosity=0 -print_final_stats=1
done
