#!/usr/bin/env bash
# Packs each crate that is published into target/package, and checks it against the registry's rules.
# Arguments go to `cargo package`: --no-verify skips building each crate from its package.
set -euo pipefail
cd "$(dirname "$0")/../.."
packages=${CARGO_TARGET_DIR:-target}/package

rm -f "$packages"/*.crate
cargo package --quiet --locked --workspace --exclude whilter-checkerboard --exclude whilter-python \
    --exclude whilter-wasm "$@"
for crate in "$packages"/*.crate; do
    size=$(wc -c <"$crate")
    licences=$(tar --list --file "$crate" | grep --count '^[^/]*/LICENSE-' || true)
    echo "$(basename "$crate"): $size bytes, $licences licences"
    if ((size >= 10000000 || licences != 2)); then
        echo "error: a crate must be under 10 MB, and hold both licences" >&2
        exit 1
    fi
done
