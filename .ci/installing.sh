# shellcheck shell=bash
# What the install scripts share: installing packages, finding a version of HIP in Debian's suites, and installing a folder.

fail() {
  echo "error: $*" >&2
  exit 3
}

install_packages() {
  if ! dpkg -s "$@" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
  fi
}

# The archive that this system's own sources name, which apt knows without having any list.
debian_mirror() {
  local codename
  codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  # shellcheck disable=SC2016 # apt expands them.
  apt-get indextargets --no-release-info --format '$(RELEASE) $(COMPONENT) $(REPO_URI)' |
    awk -v suites="^($codename|stable|testing|unstable|sid)\$" '$1 ~ suites && $2 == "main" && !seen++ { print $3 }'
}

# An apt with its own state in $work, and none of the system's hooks, which act on the system's state.
# With no package installed, it fetches every dependency, down to the C library.
prepare_apt() {
  mkdir -p "$work"/{lists/partial,archives/partial,none}
  touch "$work/status"
  cat >"$work/apt.conf" <<END
#clear APT::Update;
#clear DPkg;
#clear Acquire::IndexTargets::deb::DEP-11;
Acquire { Languages none; Retries 3; };
Debug::NoLocking true;
Dir::Cache "$work";
Dir::Cache::pkgcache pkgcache.bin;
Dir::Etc { SourceList "$work/sources.list"; SourceParts "$work/none"; };
Dir::Etc { Preferences "$work/none/file"; PreferencesParts "$work/none"; };
Dir::State { Lists "$work/lists"; Status "$work/status"; extended_states "$work/extended_states"; };
END
}

add_suites() {
  local suite
  for suite in "$@"; do
    echo "deb [signed-by=$keyring] $mirror $suite main"
  done >>"$work/sources.list"
  apt-get -qq -c "$work/apt.conf" update --error-on=any || fail "cannot read Debian's suites: $*"
}

# Prints DISTANCE VERSION SUITE for the HIP in the suites that is nearest to the one wanted, or the newer of two.
nearest_hip() {
  apt-cache -c "$work/apt.conf" madison libamdhip64-6 libamdhip64-7 | awk -v wanted="$version" '
    function rank(text, parts) { split(text, parts, "."); return parts[1] * 100 + parts[2] }
    { distance = rank($3) - rank(wanted); sub("/.*", "", $6); print (distance < 0 ? -distance : distance), $3, $6 }' |
    sort -s -k1,1n -k2,2Vr | sed -n 1p
}

# usage: find_hip VERSION WORK
# Sets up an apt in the new folder WORK, with WORK/apt.conf as its configuration, and sets `release` and `suite` to the
# HIP that is nearest to VERSION. If that is another version, WORK/root/substitution holds a warning.
find_hip() {
  local version=$1 work=$2 keyring=/usr/share/keyrings/debian-archive-keyring.gpg mirror distance
  mirror=$(debian_mirror || true)
  [[ $(uname -m) == x86_64 && -e $keyring && $mirror ]] ||
    fail "HIP $version comes from Debian's archive, so it needs Debian on x86-64"
  prepare_apt
  add_suites unstable experimental
  read -r distance release suite <<<"$(nearest_hip)"
  if [[ $distance != 0 ]]; then
    add_suites testing stable
    read -r distance release suite <<<"$(nearest_hip)"
  fi
  [[ $release ]] || fail "no suite of Debian has HIP 6 or 7"
  if [[ $distance != 0 ]]; then
    echo "warning: HIP $version has left Debian's suites, so this is the nearest: ${release%-*}, from $suite" \
      >"$work/root/substitution"
  fi
}

# usage: install_once FOLDER COMMAND...
# Unless FOLDER is there, runs COMMAND with an empty work folder as its last argument, and keeps what it leaves in that
# folder's root/. FOLDER appears whole or not at all, so an interrupted installation is simply done again.
install_once() {
  local folder=$1 work=$1.partial
  shift
  if [[ ! -e $folder ]]; then
    mkdir -p "${folder%/*}"
    exec 9>"$folder.lock"
    flock 9
  fi
  if [[ ! -e $folder ]]; then
    echo "Installing $folder" >&2
    rm -rf "$work"
    mkdir -p "$work/root"
    "$@" "$work" >&2
    mv "$work/root" "$folder"
    rm -r "$work"
  fi
  [[ ! -e $folder/substitution ]] || cat "$folder/substitution" >&2
}
