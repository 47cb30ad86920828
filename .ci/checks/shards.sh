#!/bin/bash
# Shards under GNU parallel merge into what one run gives, and a lost shard is noticed.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
formulas=$SHARED/benchmarks/uf20-91

parallel --will-cite --quote "$ORTHANT" check "$formulas" --jobs 1 --shard {}/4 --output "$scratch/{}.jsonl" \
    ::: 1 2 3 4 > /dev/null
cmp <("$ORTHANT" report "$scratch" --csv) <("$ORTHANT" check "$formulas" --csv)

rm "$scratch/3.jsonl"
status=0
"$ORTHANT" report "$scratch" > /dev/null 2> "$scratch/errors" || status=$?
[ $status = 3 ]
grep -q 'shard 3/4' "$scratch/errors"
