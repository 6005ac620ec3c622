#!/usr/bin/env bash
# Links one level's objects into FOLDER/LEVEL.o, which shares no code or constants with the rest of
# the program. The linker would otherwise keep one copy of each inline function and template, from
# any level, and an AVX-512 copy could run on a processor without it.
#
# Usage: seal.sh FOLDER MODULE LEVEL OBJECT...
set -euo pipefail
export LC_ALL=C
module=$2 level=$3 stem=$1/$3
mkdir -p "$1"
shift 3

ld -r --force-group-allocation -T "$(dirname "$0")/seal.ld" -o "$stem.joined" "$@"

# Functions that are not inline are the ways in. They take the level as a suffix.
readelf --wide --syms "$stem.joined" |
  awk '$4 == "FUNC" && $5 == "GLOBAL" && $7 != "UND" { print $8, $6 }' >"$stem.entries"
{
  awk -v level="$level" '{ print $1, $1 "." level }' "$stem.entries"
  echo "emmsp_initializers emmsp_${module}_$level"
} >"$stem.renamed"

# Variables defined in headers, such as Kokkos's, stay single. So does type information, which
# holds no code.
{
  cut -d ' ' -f 2 "$stem.renamed"
  nm --format=sysv --extern-only --defined-only "$stem.joined" | tr -d ' ' |
    awk -F '|' '$3 ~ /[VW]/ && ($1 ~ /^_ZT[IS]/ || ($7 ~ /^\.t?(bss|data)/ && $7 !~ /^\.data\.rel\.ro/)) { print $1 }'
} >"$stem.global"

objcopy --redefine-syms="$stem.renamed" --keep-global-symbols="$stem.global" "$stem.joined" "$stem.o"
rm "$stem".{joined,renamed,global}
