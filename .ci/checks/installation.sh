#!/bin/bash
# Installs from a package archive and from a Git URL, and uses each binary outside the checkout.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
checkout=$PWD
# The builds share their dependencies with the checkout's. A sample leaves the crate unoptimised.
options=(--quiet --locked --target-dir "$checkout/target/installation")
[ "$1" = all ] || options=(--quiet --locked --debug --config profile.dev.opt-level=0 --target-dir "$checkout/target")

use() (
    cd "$1"
    bin/orthant generate planted --vars 20 | bin/orthant check - --html page.html | grep 'holds' > /dev/null
    bin/orthant audit > /dev/null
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
