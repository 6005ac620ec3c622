#!/usr/bin/env bash
# Makes the .deb of a portable build, and uses what it holds. Status 77 means that none can be made.
# Usage: deb.sh CPACK BUILD_FOLDER
set -euxo pipefail

cpack=$1 build=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
grep -q 'CPACK_EMMSP_CPU_ARCH "portable"' "$build/CPackConfig.cmake" || exit 77
command -v dpkg-shlibdeps file || exit 77
"$cpack" --config "$build/CPackConfig.cmake" -B "$work"
dpkg-deb --extract emmsp_*.deb root
depends=$(dpkg-deb --field emmsp_*.deb Depends)

LD_DEBUG=files LD_DEBUG_OUTPUT=loaded \
  root/usr/bin/emmsp forecast root/usr/share/emmsp/bike_sharing.csv --model classic -o forecast.xlsx
root/usr/bin/emmsp inspect forecast.xlsx --sheet Forecast --value emmsp | grep -E 'points.*24'

# The loader lists what the program links, and also what it loads later.
libraries=$(sed -nE 's/.*file=(lib\S+) .*(needed|loaded) by root\/usr\/bin\/emmsp.*/\1/p' loaded.*)
[[ $libraries == *libxlsxwriter* && $depends == *tzdata* ]]
for library in $libraries; do
  package=$(dpkg-query --search "/*lib/$(uname -m)-*/$library" | sed -n '1s/:.*//p')
  [[ " $depends," == *" $package"[\ ,]* ]]
done
