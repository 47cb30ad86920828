#!/bin/bash
# Installs from a package archive and from a Git URL, and uses each binary outside the checkout.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
checkout=$PWD
if [ "$1" = all ]; then
    options=(--quiet --locked --target-dir "$checkout/target/installation")
    entries=()
else
    # An unoptimised build on the tests' dependencies, which is too slow for the whole ledger.
    options=(--quiet --locked --debug --config profile.dev.opt-level=0 --target-dir "$checkout/target")
    entries=(--only A.4)
fi

use() (
    cd "$1"
    bin/orthant generate planted --vars 20 | bin/orthant check - --html page.html | grep 'holds' > /dev/null
    bin/orthant audit "${entries[@]}" > /dev/null
    bin/orthant completions bash > completions.bash
    bash -c 'source completions.bash && complete -p orthant' > /dev/null
)

cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$scratch"
tar -xzf "$scratch"/package/orthant-*.crate -C "$scratch"
cargo install "${options[@]}" --path "$scratch"/orthant-*/ --root "$scratch/from-archive"
rm -rf "$scratch"/orthant-*/
use "$scratch/from-archive"

if [ "$1" = all ]; then
    cargo install "${options[@]}" --git "file://$checkout" --root "$scratch/from-git"
    use "$scratch/from-git"
fi
