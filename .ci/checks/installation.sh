#!/bin/bash
# Checks the two walls between the crates. Then installs from package archives and from a Git URL,
# and uses each binary outside the checkout.
set -euo pipefail

# Every package that a build of the crate compiles on some platform, with its version.
packages() {
    cargo tree --quiet --locked -p "$1" --edges normal,build --target all --prefix none |
        cut -d ' ' -f 1,2 | sort -u
}

# Fails if the list of packages has one whose name matches the pattern.
refuse() {
    local wall=$1 list=$2 pattern=$3
    if grep -E "^($pattern) " <<< "$list"; then
        echo "$wall"
        exit 1
    fi
}

checker=$(packages orthant-checker)
search=$(packages orthant-partition)
refuse "The checker must share no code with the searches." \
    "$(grep -v '^orthant-checker ' <<< "$checker")" 'orthant.*|malachite.*|varisat.*|rug'
refuse "The search for Z must not see a solver." "$search" 'orthant-sat|.*(varisat|cadical|kissat).*'
trusted=$(wc -l <<< "$checker")
echo "The checker is built from $trusted packages, of at most 25."
[ "$trusted" -le 25 ]

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
checkout=$PWD
options=(--quiet --locked --target-dir "$checkout/target/installation")
entries=()
if [ "$1" = sample ]; then
    # An unoptimised build, which is too slow for the whole ledger.
    options+=(--debug --config profile.dev.opt-level=0)
    entries=(--only A.4)
fi

use() (
    cd "$1"
    bin/orthant generate planted --vars 20 > formula.cnf
    bin/orthant check formula.cnf --html page.html --certificate . | grep 'holds' > /dev/null
    bin/orthant-verify formula.*.json > /dev/null
    bin/orthant audit "${entries[@]}" > /dev/null
    bin/orthant completions bash > completions.bash
    bash -c 'source completions.bash && complete -p orthant' > /dev/null
)

cargo package --quiet --locked --workspace --no-verify --allow-dirty --target-dir "$scratch"
mkdir "$scratch/sources"
for archive in "$scratch"/package/*.crate; do
    tar -xzf "$archive" -C "$scratch/sources"
done
# The main archive names the others as registry packages, so each is patched to its unpacked copy.
(
    cd "$scratch"/sources/orthant-[0-9]*
    mkdir .cargo
    for source in "$scratch"/sources/orthant-[a-z]*; do
        echo "patch.crates-io.$(basename "${source%-*}").path = '$source'"
    done > .cargo/config.toml
    cargo update --quiet --workspace
)
for source in "$scratch"/sources/orthant-{[0-9],checker}*; do
    cargo install "${options[@]}" --path "$source" --root "$scratch/from-archive"
done
rm -rf "$scratch/sources"
use "$scratch/from-archive"

if [ "$1" = all ]; then
    cargo install "${options[@]}" --git "file://$checkout" orthant orthant-checker --root "$scratch/from-git"
    use "$scratch/from-git"
fi
