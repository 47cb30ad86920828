#!/bin/bash
# Coq accepts the scripts of the paper's findings and of fixtures/coq.claims, and rejects falsified ones.
# `all` takes every claim of the audit that has a script.
set -euo pipefail
coqc --version
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

findings=(--findings)
[ "$1" = sample ] || findings=()
"$ORTHANT" audit "${findings[@]}" --coq "$work/paper" > /dev/null
"$ORTHANT" audit fixtures/coq.claims --coq "$work/kinds" > /dev/null
cd "$work"
for name in eq2_minimum claim_2_2_gaussian C_1_small A_4_beta A_6_separates A_9_reach claim_4_2_absolute; do
    test -s "paper/$name.v"
done
[ "$(find kinds -name '*.v' | wc -l)" = "$(grep -c '^claim ' "$OLDPWD/fixtures/coq.claims")" ]
if grep -riE 'admit|axiom|abort|parameter|hypothesis' paper kinds; then exit 1; fi

# Loading Interval takes longer than most proofs, so a sample puts many scripts into one run.
if [ "$1" = sample ]; then
    for folder in paper kinds; do
        for script in "$folder"/*.v; do
            name=$(basename "$script" .v)
            printf 'Module script_%s.\nLoad "%s".\nEnd script_%s.\n' "$name" "$work/$script" "$name"
        done > "all_$folder.v"
    done
    parallel --halt now,fail=1 coqc -w -require-in-module,-undeclared-scope ::: all_paper.v all_kinds.v paper/A_4_beta.v
else
    parallel --halt now,fail=1 coqc ::: paper/*.v kinds/*.v
fi
echo "Coq accepts $(find paper kinds -name '*.v' | wc -l) scripts"

falsify() {
    sed "$2" "$1" > falsified.v
    if cmp -s "$1" falsified.v || coqc falsified.v 2> error; then
        echo "$1 was not falsified by $2"
        exit 1
    fi
    grep -qE 'No applicable tactic|Numerical evaluation failed|Tactic failure' error || { cat error; exit 1; }
}
falsify paper/A_4_beta.v 's/ln (13 /ln (51 /'
falsify kinds/box.v 's|13/50|6/25|'
echo "Coq rejects the falsified scripts"
