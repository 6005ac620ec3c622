#!/usr/bin/env bash
# Installs a build, moves the installation, and uses it as a stranger would.
# Usage: check.sh CMAKE BUILD_FOLDER [OPTION FOR THE CONSUMERS' CONFIGURE STEP]...
set -euxo pipefail

cmake=$1 build=$2
shift 2
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$cmake" --install "$build" --prefix "$work/first"
mv first prefix

prefix/bin/emmsp forecast prefix/share/emmsp/bike_sharing.csv --model classic >forecast.csv
[[ $(wc -l <forecast.csv) == 25 ]]
# The library that writes workbooks is loaded on first use, since OpenSSL would slow every start.
prefix/bin/emmsp forecast prefix/share/emmsp/bike_sharing.csv --model classic -o forecast.xlsx
prefix/bin/emmsp inspect forecast.xlsx --sheet Forecast --value emmsp | grep -E 'points.*24'
if readelf --dynamic prefix/bin/emmsp | grep -E 'libxlsxwriter|libcrypto'; then exit 1; fi
for program in emmsp emmsp-bench; do
  "prefix/bin/$program" --version
  grep -q '^\.SH COMMANDS' "prefix/share/man/man1/$program.1"
  [[ -s prefix/share/bash-completion/completions/$program ]]
done

nm --dynamic --defined-only --demangle "$(find prefix -name libemmsp.so)" >symbols
grep -q ' emmsp::forecast(' symbols
if grep -E 'Kokkos|emmsp::(device|engine|io)::' symbols; then exit 1; fi

for consumer in example with_kokkos; do
  "$cmake" -S "$here/$consumer" -B "$consumer" --no-warn-unused-cli "-DCMAKE_PREFIX_PATH=$work/prefix" "$@"
  "$cmake" --build "$consumer"
done
example/example >printed
with_kokkos/with_kokkos

# The manual shows the example's code, and what it prints.
set +x
manual=$(<"$here/../../docs/library.md")
for file in "$here/example/example.cpp" "$here/example/CMakeLists.txt" printed; do
  [[ -s $file && $manual == *"$(<"$file")"* ]] && continue
  echo "docs/library.md lacks this:" && cat "$file" && exit 1
done
