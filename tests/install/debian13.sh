#!/usr/bin/env bash
# Follows the README on a bare Debian 13, in a chroot: both quickstart commands and the install.
# It needs root and takes as long as a whole build, so CI does not run it.
#
# Usage: tests/install/debian13.sh [FOLDER [COMMAND]]
# FOLDER keeps the chroot for another run; without it, a temporary one is used. COMMAND runs in the
# chroot's copy of the tracked files, in place of the README's commands.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=cmake/packages.sh
source "$checkout/cmake/packages.sh"

readme='
  cmake/quickstart.sh
  build/openmp/bin/emmsp info | grep OpenMP
  rm -rf ~/.local
  cmake --install build/openmp --prefix ~/.local
  ~/.local/bin/emmsp forecast ~/.local/share/emmsp/bike_sharing.csv -o /tmp/forecast.xlsx
  ~/.local/bin/emmsp inspect /tmp/forecast.xlsx --sheet Forecast --value emmsp | grep workbook
  cmake/quickstart.sh test'

if [[ $# -gt 0 ]]; then
  root=$(realpath -m "$1")
else
  root=$(mktemp -d)
  trap 'rm -rf --one-file-system "$root"' EXIT
fi

if [[ ! -e $root/.emmsp-chroot ]]; then
  if [[ -n $(ls -A "$root" 2>/dev/null) ]]; then
    echo "$root is not empty, and is no finished chroot of this script. Name a new folder." >&2
    exit 2
  fi
  install_packages debootstrap debian-archive-keyring git
  apt-get update -qq || true
  # shellcheck disable=SC2016  # apt expands this field itself
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  debootstrap --variant=minbase trixie "$root" "${mirror:?apt knows no Debian mirror}"
  touch "$root/.emmsp-chroot"
fi
cp -L /etc/hosts /etc/resolv.conf "$root/etc/"

# Only Kokkos is kept from an earlier run, since it takes longest and does not change.
mkdir -p "$root/emmsp"
find "$root/emmsp" -mindepth 1 -maxdepth 1 ! -name .deps -exec rm -rf {} +
git -C "$checkout" ls-files -z | tar -C "$checkout" --null -T - -cf - | tar -C "$root/emmsp" -xf -

# The mounts belong to a namespace of their own, so they vanish however this ends.
# shellcheck disable=SC2016  # the inner shell expands these
unshare --mount bash -ec '
  for folder in proc sys dev; do mount --rbind "/$folder" "$0/$folder"; done
  chroot "$0" env -i --chdir=/emmsp HOME=/root PATH=/usr/sbin:/usr/bin bash -exo pipefail -c "$1"
' "$root" "${2:-$readme}"
echo "Passed on Debian 13."
