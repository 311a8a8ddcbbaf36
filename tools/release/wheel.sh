#!/usr/bin/env bash
# Builds the Python wheel for this system, in target/dist, and on Linux the source distribution too.
set -euo pipefail
cd "$(dirname "$0")/../.."

built=${CARGO_TARGET_DIR:-target}
dist=$built/dist
# As in build.sh: no flag of the builder's ties the files to one processor.
export CARGO_ENCODED_RUSTFLAGS=--remap-path-prefix=$HOME=home
export CARGO_PROFILE_RELEASE_STRIP=symbols
unset CFLAGS

# setuptools would put the files of an earlier build into the wheel.
rm -rf build "$built/wheel"
if [ "$(uname)" != Linux ]; then
    python3 -m pip wheel --no-deps --wheel-dir "$dist" .
    exit
fi

python3 -m venv "$built/wheel/tools"
PATH=$(realpath "$built/wheel/tools/bin"):$PATH
pip install --quiet --disable-pip-version-check auditwheel build patchelf
# The wheel is built from the source distribution, which shows that it is whole.
python -m build --outdir "$built/wheel" .
# Names the oldest glibc that the files can run on, so that pip refuses an older one.
auditwheel repair --wheel-dir "$dist" "$built"/wheel/*.whl
mv "$built"/wheel/*.tar.gz "$dist"
