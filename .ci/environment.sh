# shellcheck shell=bash
# Installs what the checks need, and defines how they are run.
#
# A check is a script .ci/checks/NAME.sh or NAME.py. It is run from the repository's root with the
# argument `sample` or `all`, and finds the binary in $ORTHANT and the benchmark files in $SHARED.
# Without that folder, the checks that use it are named and left out. Under CI=true that is a failure.

export SHARED=${SHARED:-../shared}
VENV=${VENV:-target/venv}

step() {
    echo "== $*"
    local start=$SECONDS
    "$@"
    echo "   $((SECONDS - start)) s"
}

install_packages() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" > /dev/null
}

run_checks() {
    local extent=$1 check name left_out=()
    shift
    if [ -z "${ORTHANT:-}" ]; then
        step cargo build --release --locked
        export ORTHANT=$PWD/target/release/orthant
    fi
    for check in .ci/checks/*.sh .ci/checks/*.py; do
        name=$(basename "${check%.*}")
        [[ $# = 0 || " $* " = *" $name "* ]] || continue
        if [ ! -d "$SHARED" ] && grep -q SHARED "$check"; then
            left_out+=("$name")
            continue
        fi
        case $check in
            *.sh) step bash "$check" "$extent" ;;
            *.py) step python "$check" "$extent" ;;
        esac
    done
    if [ ${#left_out[@]} != 0 ]; then
        echo "These checks need the benchmark folder $SHARED, and were not run: ${left_out[*]}"
        [ "${CI:-}" != true ]
    fi
}

packages=(cadical chromium coq libcoq-interval m4 parallel procps shellcheck)
dpkg -s "${packages[@]}" > /dev/null 2>&1 || step install_packages "${packages[@]}"
[ -x "$VENV/bin/python" ] || python3 -m venv "$VENV"
PATH=$(realpath "$VENV")/bin:$PATH
step python -m pip install --quiet --disable-pip-version-check -r .ci/requirements.txt
