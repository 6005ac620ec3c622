#!/usr/bin/env bash
# Makes a self-contained wheel in build/dist, with the Python package and the emmsp command. Run it on
# Debian as root, or as a user who may use sudo. It fails unless the wheel suits WHEEL_PLATFORM, by default
# any Linux from RHEL 9 on. Debian 12 can build that; on a later system, give WHEEL_PLATFORM=auto.
#
# Usage: [PYTHON=python3.12] [WHEEL_PLATFORM=auto] cmake/wheel.sh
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
if ! auditwheel repair --plat "${WHEEL_PLATFORM:-manylinux_2_34_$(uname -m)}" -w build/dist build/dist/unrepaired/*.whl; then
  auditwheel show build/dist/unrepaired/*.whl >&2
  echo "The wheel needs newer system libraries than RHEL 9 has. Build it on Debian 12, or to accept that, set WHEEL_PLATFORM=auto." >&2
  exit 1
fi
rm -r build/dist/unrepaired
echo "Made" build/dist/*.whl
