# Sourced by run, test and .ci/run. `set_up EXTRAS` leaves a working .venv in the checkout.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv="$root/.venv"

say() { echo "mlpviz: $*" >&2; }

# Installs those of the named Debian packages that are missing. Elsewhere it does nothing.
install_system_packages() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        # Newer releases add t64 to the names of some libraries.
        [[ $(dpkg-query -W -f='${Status}' "$package" "${package}t64" 2>/dev/null || true) == *"ok installed"* ]] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "installing system packages with apt-get: ${missing[*]}"
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    if ! { "${as_root[@]}" apt-get update -qq; "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null; }; then
        say "that failed. Ask an administrator to run: apt-get install ${missing[*]}"
    fi
}

find_python() {
    local name
    for name in ${PYTHON:-} python3 python python3.{14,13,12,11}; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    say "Python 3.11 or later is needed. Install it, or name it in PYTHON."
    return 1
}

set_up() {
    local extras=$1 python stamp="$venv/installed-${1:-run}"
    # shellcheck disable=SC2046
    install_system_packages $(cat "$root/assets/debian-packages.txt")
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        python=$(find_python)
        "$python" -c 'import ensurepip' 2>/dev/null ||
            install_system_packages "$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
        say "making a virtual environment in .venv"
        "$python" -m venv --clear "$venv"
    fi
    if ! cmp -s "$root/pyproject.toml" "$stamp"; then
        say "installing the Python packages"
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "$root${extras:+[$extras]}" >&2
        cp "$root/pyproject.toml" "$stamp"
    fi
}
