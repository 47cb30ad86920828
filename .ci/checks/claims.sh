#!/bin/bash
# The true claims of fixtures/claims are proved, the false ones refuted, and their certificates verify.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for pair in true:proved false:refuted; do
    file=fixtures/claims/${pair%:*}.claims
    "$ORTHANT" prove --file "$file" --certificate "$work/${pair%:*}" 2> /dev/null |
        grep -v '^  read as: ' > "$work/verdicts" || true
    if grep -v ": ${pair#*:}" "$work/verdicts"; then exit 1; fi
    [ "$(wc -l < "$work/verdicts")" = "$(grep -c '^[^#]' "$file")" ]
    echo "$(wc -l < "$work/verdicts") claims ${pair#*:}"
done
"$ORTHANT" verify "$work/true" "$work/false" > "$work/verified" || { grep -v ': valid: ' "$work/verified"; exit 1; }
