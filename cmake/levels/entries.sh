#!/usr/bin/env bash
# Writes the source that gives each function of a sealed module its own name back, as a jump to the
# chosen level's copy. A function that some level lacks has a vector type in its name, and so is
# internal.
#
# Usage: entries.sh OUTPUT MODULE LEVEL.entries...
set -euo pipefail
output=$1 module=$2
shift 2

{
  echo '#include "device/level_entry.hpp"'
  echo "EMMSP_START_MODULE($module)"
  awk -v levels=$# '++seen[$1] == levels { print "EMMSP_" $2 "_ENTRY(" $1 ")" }' "$@"
} >"$output"
