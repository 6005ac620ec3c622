#!/usr/bin/env bash
# Checks a portable build's choice among its levels of vector instructions.
#
# Usage: levels.sh sealed|lowered|emulated BUILD_FOLDER
set -euo pipefail
shopt -s inherit_errexit
build=$2
emmsp=$build/bin/emmsp
data=$(dirname "$0")/../../data/bike_sharing.csv
unset EMMSP_CPU_LEVEL

fail() { echo "$*" >&2; exit 1; }

level_of() { "$@" "$emmsp" info | sed -n 's/^instruction set,portable (\(.*\))$/\1/p'; }

expect_level() {
  local expected=$1 found
  found=$(level_of "${@:2}")
  [[ $found == "$expected" ]] || fail "${*:2} runs at '$found', not at $expected"
}

# The default model, a dense classic backtest and tune each run different kernels.
results() {
  head -n 700 "$data" | "$@" "$emmsp" backtest - --origins 2 --threads 1
  head -n 700 "$data" | "$@" "$emmsp" backtest - --model classic --origins 300 --stride 1 --threads 1
  head -n 700 "$data" | "$@" "$emmsp" tune - --model classic --origins 4 --windows 12:48 --threads 1
}

case $1 in
  sealed)
    # No other code can be linked to a level's, and the loader runs none of it.
    for object in "$build"/src/*/*-levels/{avx2,avx512}.o; do
      level=$(basename "$object" .o)
      open=$(nm --extern-only --defined-only "$object" | grep ' [TWiu] ' | grep -v "\.$level$" || true)
      [[ -z $open ]] || fail "$object shares: $open"
      [[ $(objdump --section-headers "$object") != *' .init_array'* ]] || fail "$object runs at start-up"
    done
    ;;
  lowered)
    highest=$(level_of env)
    expect_level SSE2 env EMMSP_CPU_LEVEL=sse2
    expect_level "${highest/AVX-512/AVX2}" env EMMSP_CPU_LEVEL=avx2
    expect_level "$highest" env EMMSP_CPU_LEVEL=avx512
    status=0
    message=$(EMMSP_CPU_LEVEL=avx3 "$emmsp" info 2>&1) || status=$?
    [[ $status == 2 && $message == *'must be sse2, avx2 or avx512'* ]] || fail "avx3 gave $status: $message"
    ;;
  emulated)
    # An instruction that the emulated processor lacks ends the program.
    command -v qemu-x86_64 >/dev/null || { echo "This needs qemu-x86_64."; exit 4; }
    expect_level SSE2 env EMMSP_CPU_LEVEL=avx512 qemu-x86_64 -cpu qemu64
    expect_level SSE2 qemu-x86_64 -cpu SandyBridge
    expect_level SSE2 qemu-x86_64 -cpu Haswell,-fma
    expect_level AVX2 qemu-x86_64 -cpu Haswell
    for cpu in qemu64 Haswell; do
      rows=$(results qemu-x86_64 -cpu $cpu)
      [[ $(grep -c '^unique_id,' <<<"$rows") == 3 ]] || fail "$cpu gave: $rows"
    done
    ;;
esac
