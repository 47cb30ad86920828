#!/bin/bash
# The audit gives the recorded verdicts, its certificates verify, and the errata page is current.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$ORTHANT" audit --certificate "$work/certificates" --errata "$work/errata.md" | tail -n 3
"$ORTHANT" verify "$work/certificates" proofs/certificates > "$work/verified" ||
    { grep -v ': valid: ' "$work/verified"; exit 1; }
echo "$(wc -l < "$work/verified") certificates verify"
diff docs/errata.md "$work/errata.md" ||
    { echo "out of date: run 'orthant audit --errata docs/errata.md'"; exit 1; }
