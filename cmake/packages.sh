# shellcheck shell=bash
# Sourced by the scripts that need Debian packages.

# What every build needs.
# shellcheck disable=SC2034  # the scripts that source this use it
build_packages=(g++ cmake ninja-build pkg-config xz-utils libboost-dev libcli11-dev libeigen3-dev libfmt-dev
  libhowardhinnant-date-dev nlohmann-json3-dev zlib1g-dev libtomlplusplus-dev libuchardet-dev libutf8proc-dev
  libexpat1-dev libminizip-dev libxlsxwriter-dev libxxhash-dev tzdata)

# Installs those of the named packages that are missing, after saying which they are.
install_packages() {
  local package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not a Debian system, so nothing is installed. The build needs: $*"
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | sort | head -n 1) == installed ]] ||
      missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0

  echo "Installing with apt-get: ${missing[*]}"
  if [[ $EUID -ne 0 ]]; then
    if ! command -v sudo >/dev/null; then
      echo "That needs root, and sudo is missing. Have those packages installed, then run this again." >&2
      return 1
    fi
    as_root=(sudo)
  fi
  # One unreachable source must not stop an install that the others can serve.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}
