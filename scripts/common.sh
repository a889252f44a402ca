# shellcheck shell=bash
# What the other scripts share. Source it.

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        die "this step needs root and there is no sudo; as root, run: $*"
    fi
}

# Installs those of the named Debian packages that are missing.
need_packages() {
    command -v dpkg-query >/dev/null || die "this is not Debian or Ubuntu; install the equivalents of: $*"
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "Installing ${missing[*]}"
    as_root apt-get update -q >&2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends "${missing[@]}" >&2
}

# The words of a list file, less its comments.
listed() {
    sed 's/#.*//' "$1" | xargs
}

need_build_packages() {
    # shellcheck disable=SC2046 # One word for each package.
    need_packages $(listed "$project/scripts/build-packages.txt")
}

# build FOLDER [CMAKE OPTION...]: quiet when there is nothing to do.
build() {
    local folder=$project/$1
    shift
    if [ ! -f "$folder/build.ninja" ]; then
        say "Configuring ${folder#"$project"/}"
        cmake -S "$project" -B "$folder" -G Ninja "$@" >&2
    fi
    cmake --build "$folder" | sed -u '/^ninja: no work to do/d; /Re-checking globbed/d' >&2
}

# node_tools NAME: installs what tests/NAME/package.json lists in build/NAME, beside a copy of that folder, and goes there.
node_tools() {
    command -v npm >/dev/null || need_packages nodejs npm
    mkdir -p "$project/build/$1"
    cd "$project/build/$1" || exit
    cp "$project/tests/$1"/* .
    npm install --silent --no-audit --no-fund --ignore-scripts
}

# python_tools NAME REQUIREMENT...: puts a cached Python environment that has these first on the PATH.
python_tools() {
    local folder
    folder=${XDG_CACHE_HOME:-$HOME/.cache}/quire/tools/$1-$(cksum <<<"$*" | cut -d' ' -f1)
    shift
    if [ "$(cat "$folder/.requirements" 2>/dev/null)" != "$*" ]; then
        say "Installing $*"
        rm -rf "$folder"
        if command -v micromamba >/dev/null; then
            micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge python=3.11 "$@" >&2 ||
                die "micromamba could not install $*"
        else
            need_packages python3-venv
            python3 -m venv "$folder"
            "$folder/bin/pip" install --quiet "$@" >&2
        fi
        echo "$*" >"$folder/.requirements"
    fi
    PATH=$folder/bin:$PATH
}
