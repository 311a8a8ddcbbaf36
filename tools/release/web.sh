#!/usr/bin/env bash
# Builds the static site, target/dist/site, and the npm package, target/dist/whilter-VERSION.tgz.
# It needs Node, and Rust with the target wasm32-unknown-unknown: docs/site.md says how to get them.
set -euo pipefail
cd "$(dirname "$0")/../.."

triple=wasm32-unknown-unknown
if [ ! -d "$(rustc --print target-libdir --target $triple)" ]; then
    echo "error: this Rust cannot build WebAssembly; run 'rustup target add $triple'" >&2
    exit 1
fi

# The stack is that of SEARCH_STACK_BYTES. No path of this machine goes into the module.
flags=(-Ctarget-feature=+simd128 "-Clink-arg=-zstack-size=$((8 << 20))" "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo")
CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") \
    cargo rustc --locked --package whilter-wasm --example module --profile web --target $triple --target-dir target/web \
    -- -Copt-level=3 -Clink-arg=--compress-relocations

# TypeScript writes the package's declarations, and takes the comments out of the site.
mkdir -p target/linters
cp .ci/package.json target/linters
npm install --silent --no-audit --prefix target/linters

version=$(cargo pkgid --package whilter | sed 's/.*[#@]//')
node tools/release/web.mjs "target/web/$triple/web/examples/module.wasm" "$version"
