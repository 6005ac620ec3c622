#!/usr/bin/env bash
# Prints the tables of docs/accuracy.md, which says where the data comes from.
# Usage: accuracy.sh EMMSP DATA_FOLDER
set -euo pipefail

if [[ $# -ne 2 ]]; then
  echo "usage: $0 EMMSP DATA_FOLDER" >&2
  exit 2
fi
emmsp=$1
data=$2

# row LABEL MEASURE FILE OPTION...: one backtest, as a table row. With several series, the rows
# with their means come last and so are the ones that count.
row() {
  local label=$1 measure=$2
  shift 2
  "$emmsp" backtest "$@" --format csv 2> >(grep -v "^emmsp: note:" >&2) |
    awk -F, -v label="$label" -v measure="$measure" '
    NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
    { score[$2] = $column[measure] }
    $2 == "auto" { cover = sprintf("%.0f%% | %.0f%%", $column["cover-80"], $column["cover-95"]) }
    END {
      printf "| %s | %.4g | %.4g | %.4g | %.4g | %s |\n", label, score["naive"],
        score["seasonal-naive"], score["classic"], score["auto"], cover
    }'
}

# single NAME HORIZON ORIGINS OPTION...
single() {
  local name=$1 horizon=$2 origins=$3
  shift 3
  row "\`$name${*:+ $*}\` | $horizon × $origins" mae "$data/$name.csv" --value y \
    -H "$horizon" --origins "$origins" "$@"
}

# Each M4 series followed by its held-out values.
m4_hourly() {
  tr -d '"\r' <"$data/m4_hourly_train.csv" | sed '1d; s/,*$//' |
    paste -d, - <(tr -d '"\r' <"$data/m4_hourly_test.csv" | sed 1d | cut -d, -f2-)
}

# The quarterly means of each file's first seven years, or of all it has.
quarters() {
  echo unique_id,ds,y
  for name in "$@"; do
    awk -F, -v name="$name" '
      NR == 1 { next }
      { now = substr($1, 1, 4) "Q" int((substr($1, 6, 2) + 2) / 3) }
      now != quarter && count { if (++done <= 28) print name "," quarter "," sum / count; sum = count = 0 }
      { quarter = now; sum += $2; count++ }' "$data/$name.csv"
  done
}

# holidays OPTION...: the mean absolute percentage error of day-ahead forecasts of pjme, on the six
# main U.S. holidays of three years and their observed days.
holidays() {
  local day
  for day in 2015-{01-01,05-25,07-03,07-04,09-07,11-26,12-25} 2016-{01-01,05-30,07-04,09-05,11-24,12-25,12-26} \
    2017-{01-01,01-02,05-29,07-04,09-04,11-23,12-25}; do
    "$emmsp" backtest "$data/pjme.csv" --cutoff "$day 23:00" -H 24 --origins 1 --baselines none \
      --quiet --output /dev/null --predictions /dev/stdout "$@" | sed 1d
  done | awk -F, -v options="${*:-no options}" '
    { error = $5 / $4 - 1; sum += error < 0 ? -error : error }
    END { printf "pjme on %d holidays, with %s: %.1f%%\n", NR / 24, options, 100 * sum / NR }'
}

header() {
  echo "| Data | Horizon × origins | \`naive\` | \`seasonal-naive\` | \`classic\` | \`auto\` | In 80% | In 95% |"
  echo "|---|---|--:|--:|--:|--:|--:|--:|"
}

header
bikes=$(dirname "$0")/../../data/bike_sharing.csv
row "Bike Sharing | 24 × 364" mae "$bikes" --origins 365
row "Bike Sharing with its 7 factors | 24 × 364" mae "$bikes" --origins 365 --exog 3,4,5,6,7,8,9
single pjme 24 365
single vic_elec 48 365
single solar 48 365
single etth1_ot 24 365
single epf_np 24 728 --exog x1,x2
single epf_de 24 728 --exog x1,x2
single airpass 12 4
m4_hourly | row "M4 Hourly, 414 series (MASE) | 48 × 1" mase - --layout rows --period 24,168 \
  -H 48 --origins 1
echo
header
single bitcoin 7 150
quarters pjme epf_np epf_de airpass |
  row "Four quarterly series of up to 28 values (MASE) | 4 × 2" mase - -H 4 --origins 2
echo
holidays
holidays --holidays US
