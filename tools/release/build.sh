#!/usr/bin/env bash
# Builds an archive of the program, the CheckerBoard library and the six-piece tables for each
# target, in target/dist.
# Usage: tools/release/build.sh [TARGET...]    The default is Linux and Windows, built on Linux.
set -euo pipefail
cd "$(dirname "$0")/../.."

[ $# -gt 0 ] || set -- x86_64-unknown-linux-gnu x86_64-win7-windows-gnu
source tools/release/common.sh
[ "$(uname)" != Linux ] || use_old_glibc

compile() (
    flags=(--release --locked --target "$1")
    if [[ $1 == *-win7-* ]]; then
        # Rust ships no standard library for this target, the only one that Wine 8 can run.
        # Nor does the `cc` crate know its C compiler.
        export RUSTC_BOOTSTRAP=1 TARGET_CC=x86_64-w64-mingw32-gcc TARGET_AR=x86_64-w64-mingw32-ar
        flags+=("-Zbuild-std=std,panic_unwind")
    fi
    cargo build "${flags[@]}" --package whilter
    # As a cdylib alone: only the tests need the rlib.
    cargo rustc "${flags[@]}" --package whilter-checkerboard --crate-type cdylib
)

# Fails if a file needs a DLL that is not part of Windows.
check_imports() {
    local imports known='advapi32|api-ms-win-core-.*|bcrypt.*|combase|kernel32|msvcrt|ntdll|ole32'
    known+='|oleaut32|pdh|powrprof|psapi|rpcrt4|shell32|userenv|ws2_32'
    imports=$(x86_64-w64-mingw32-objdump --private-headers "$1" | sed -n 's/.*DLL Name: //p')
    if grep --ignore-case --invert-match --extended-regexp "^($known)\.dll$" <<<"$imports"; then
        fail "$1 needs the DLLs above"
    fi
}

# The files are the same on every system, so the builder's own program makes them.
tables=$built/tablebases
cargo run --release --locked --target "$(rustc --print host-tuple)" -- \
    tb build --pieces 6 --wdl-only --dir "$tables"

for target in "$@"; do
    case $target in
        *-linux-gnu) system=linux files=(whilter libwhilter_checkerboard.so) ;;
        *-apple-darwin) system=macos files=(whilter libwhilter_checkerboard.dylib) ;;
        x86_64-*-windows-gnu)
            system=windows files=(whilter.exe whilter_checkerboard.dll)
            hash x86_64-w64-mingw32-gcc zip || fail "the Windows archive needs MinGW-w64 and zip"
            ;;
        *) fail "no archive is defined for '$target'" ;;
    esac
    compile "$target"

    name=whilter-$version-$system-${target%%-*}
    rm -rf "${dist:?}/$name" "$dist/$name.zip"
    mkdir -p "$dist/$name"
    for file in "${files[@]}"; do
        cp "$built/$target/release/$file" "$dist/$name"
        [ $system != windows ] || check_imports "$dist/$name/$file"
        [ $system != linux ] || check_glibc "$dist/$name/$file"
    done
    cp tools/release/README.txt tools/checkerboard/whilter.html LICENSE-* "$dist/$name"
    mkdir "$dist/$name/tablebases"
    cp "$tables"/*.wdl "$tables"/*.dtc "$dist/$name/tablebases"
    if [ $system = windows ]; then
        (cd "$dist" && zip --quiet --recurse-paths "$name.zip" "$name")
    else
        tar --create --gzip --file "$dist/$name.tar.gz" --directory "$dist" "$name"
    fi
    rm -r "${dist:?}/$name"
    ls "$dist/$name".*
done
