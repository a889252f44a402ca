# shellcheck shell=bash
# What the checks on containers share. Source it after common.sh.

# Builds the image with Podman, and prints its reference. Its base is the default root, which has the packages already.
test_image() {
    local root=${QUIRE_SANDBOX_ROOT:-${XDG_CACHE_HOME:-$HOME/.cache}/quire/root} base
    need_packages podman runc containernetworking-plugins iptables
    # shellcheck disable=SC2154 # common.sh sets it.
    "$project/scripts/build-sandbox"
    base=localhost/quire-root:$(cut -c 1-12 "$root/.packages")
    if ! podman image exists "$base"; then
        say "Importing the default root as a base image"
        tar -c -C "$root" --owner=0 --group=0 . | podman import --quiet - "$base" >&2
    fi
    # Podman's own limits are above what some machines allow.
    "$project/scripts/build-image" --engine podman --base "$base" -- --quiet --runtime runc --network none \
        --ulimit nofile=1024 --ulimit nproc=1024
}

# conformance JSON: runs the conformance test with that as the config's [sandbox].
conformance() {
    QUIRE_TEST_SANDBOX=$1 "$project/build-test/tests/test_real_sandbox"
}

build_conformance() {
    "$project/scripts/test" -N -R test_real_sandbox >/dev/null
}
