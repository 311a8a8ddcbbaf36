# shellcheck shell=bash
# What the release scripts share. They source it from the top of the repository.

built=${CARGO_TARGET_DIR:-target}
mkdir -p "$built/dist"
built=$(cd "$built" && pwd)
# shellcheck disable=SC2034
dist=$built/dist version=$(cargo pkgid --package whilter | sed 's/.*[#@]//')

# The oldest systems that the files run on. Rocky 8 and many clusters have this glibc.
glibc=2.28
export MACOSX_DEPLOYMENT_TARGET=11.0

# This replaces the builder's own flags, since `target-cpu=native` would tie the files to one
# processor. It also keeps the builder's home folder out of them.
export CARGO_ENCODED_RUSTFLAGS=--remap-path-prefix=$HOME=home
export CARGO_PROFILE_RELEASE_STRIP=symbols
unset CFLAGS

fail() {
    echo "error: $1" >&2
    exit 1
}

# Has Cargo compile C and link for this Linux against the old glibc, and not the builder's own.
use_old_glibc() {
    local folder=$built/glibc-$glibc host root
    host=$(rustc --print host-tuple | tr - _)
    if [ ! -d "$folder" ]; then
        hash micromamba || fail "the files for Linux need micromamba, to install glibc $glibc"
        micromamba create --quiet --yes --prefix "$folder" --channel conda-forge \
            "sysroot_linux-$(uname -m | sed s/x86_//)=$glibc"
    fi
    root=$folder/$(uname -m)-conda-linux-gnu/sysroot
    # The builder's libgcc_s needs a newer glibc, but the user's system brings its own.
    printf '#!/usr/bin/env bash\nexec cc %s "$@"\n' "$(printf '%q ' --sysroot="$root" \
        -B"$root/usr/lib64" -L"$root/usr/lib64" -Wl,--allow-shlib-undefined)" >"$folder/cc"
    chmod +x "$folder/cc"
    export "CC_$host=$folder/cc" "CARGO_TARGET_${host^^}_LINKER=$folder/cc"
}

# Fails if a file needs a symbol that the old glibc lacks.
check_glibc() {
    local newest
    newest=$(readelf --version-info "$1" | sed -n 's/.*Name: GLIBC_\([^ ]*\).*/\1/p' | sort -V | tail -1)
    [ -n "$newest" ] || fail "$1 names no version of glibc"
    printf '%s\n' "$newest" "$glibc" | sort -V -C || fail "$1 needs glibc $newest, not $glibc"
}
