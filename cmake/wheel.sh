#!/usr/bin/env bash
# Makes a self-contained wheel in build/dist, with the Python package and the emmsp command. Run it on
# Debian as root, or as a user who may use sudo. The wheel suits any Linux whose C library is as new.
#
# Usage: [PYTHON=python3.12] cmake/wheel.sh
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=cmake/packages.sh
source cmake/packages.sh

install_packages "${build_packages[@]}" python3-dev python3-venv
tools=$PWD/build/wheel-tools
"${PYTHON:-/usr/bin/python3}" -m venv --clear "$tools"
PATH=$tools/bin:$PATH
# The build's own requirements go here too: with the same paths each time, a second build is quick.
mapfile -t requirements < <(python -c '
import tomllib
print(*tomllib.load(open("pyproject.toml", "rb"))["build-system"]["requires"], sep="\n")')
pip install --quiet --no-compile "${requirements[@]}" auditwheel patchelf

# pip would call the compiler by another name than the presets do, and ccache then shares nothing.
export CXX=${CXX:-c++}
rm -rf build/dist
pip wheel --no-build-isolation --no-deps --config-settings build-dir=build/wheel -w build/dist/unrepaired .
auditwheel repair -w build/dist build/dist/unrepaired/*.whl
rm -r build/dist/unrepaired
echo "Made" build/dist/*.whl
