#!/usr/bin/env bash
# Builds the Python wheel for this system, installs it and plays a game, and only then puts it in
# target/dist. On Linux the source distribution goes there too. PYTHON names the interpreter.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/release/common.sh

work=$built/wheel
rm -rf "$work" python/whilter.egg-info
scripts=bin machine=$(uname -m)
case $(uname) in
    Linux)
        platform=manylinux_${glibc/./_}_$machine
        use_old_glibc
        ;;
    Darwin)
        # Otherwise the tag is that of the builder's Python, which may be for two processors.
        platform=macosx_${MACOSX_DEPLOYMENT_TARGET/./_}_$machine
        export ARCHFLAGS="-arch $machine" _PYTHON_HOST_PLATFORM=macosx-$MACOSX_DEPLOYMENT_TARGET-$machine
        ;;
    *)
        platform=win_amd64 scripts=Scripts
        # The program lies apart from Python's copy of the C runtime.
        CARGO_ENCODED_RUSTFLAGS+=$'\x1f'-Ctarget-feature=+crt-static
        ;;
esac

"${PYTHON:-python3}" -m venv "$work/tools"
PATH=$work/tools/$scripts:$PATH
export PIP_DISABLE_PIP_VERSION_CHECK=1
pip install --quiet build
# The wheel is built from the source distribution, which shows that it is whole.
CARGO_TARGET_DIR=$work/cargo python -m build --outdir "$work" .
if [[ $platform == manylinux* ]]; then
    pip install --quiet auditwheel patchelf
    # It refuses a file that needs any symbol that the platform lacks.
    auditwheel repair --only-plat --plat "$platform" --wheel-dir "$work" "$work"/*.whl
    rm "$work"/*-linux_*.whl
fi
wheel=$work/whilter-$version-cp310-abi3-$platform.whl
[ -f "$wheel" ] || fail "the wheel is not $wheel"

python -m venv "$work/user"
"$work/user/$scripts/python" -m pip install --quiet "$wheel"
"$work/user/$scripts/python" tools/release/play.py

mv "$wheel" "$dist"
[[ $platform != manylinux* ]] || mv "$work"/*.tar.gz "$dist"
