#!/bin/bash
# usage: hip7.sh RUNNER ARGUMENT...
# Runs that scenario-runner binary on HIP 7.2 over the simulated device. The first use unpacks HIP and
# all that it needs from Debian experimental into $SIMULATED_HIP7, which defaults to target/simulated-hip7.
# It needs Debian, but not root, and changes nothing outside that folder and the simulated device's.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
target=$here/../../../target
directory=$(realpath -m "${SIMULATED_HIP7:-$target/simulated-hip7}")
device=${SIMULATED_HIP:-$target/simulated-hip}
libraries=$directory/root/usr/lib/x86_64-linux-gnu
loader=$libraries/ld-linux-x86-64.so.2

patch_elf() { "$loader" --library-path "$libraries" "$directory/root/usr/bin/patchelf" "$@"; }

unpack_hip() {
  local mirror suite package
  # shellcheck disable=SC2016 # apt expands it.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  mkdir -p "$directory"/apt/{lists,archives}/partial
  for suite in experimental unstable; do
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror:?run apt-get update first} $suite main"
  done >"$directory/apt/sources.list"
  # With no package installed, apt fetches every dependency, down to the C library.
  : >"$directory/apt/status"
  local apt=(apt-get -qq -o Debug::NoLocking=1 -o Dir::Etc::SourceParts=-
    -o "Dir::Etc::SourceList=$directory/apt/sources.list" -o "Dir::Cache=$directory/apt"
    -o "Dir::State::Lists=$directory/apt/lists" -o "Dir::State::Status=$directory/apt/status")
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends --target-release experimental \
    'libamdhip64-7=7.2.*' libhiprtc7 patchelf
  for package in "$directory"/apt/archives/*.deb; do
    dpkg -x "$package" "$directory/root"
  done
  rm -r "$directory/apt"
  # With a search path of its own, it would not use the runner's.
  patch_elf --remove-rpath "$libraries"/libLLVM.so.*
  touch "$directory/unpacked"
}

[[ -e $directory/unpacked ]] || unpack_hip >&2
[[ -v SIMULATED_HIP ]] || "$here/install.sh"

# HIP 7.2 needs a newer C library than Debian 12's, so a copy of the runner gets the unpacked loader.
# Starting that loader by hand would not do, since the runner starts its workers through /proc/self/exe.
copy=$(mktemp -d)
trap 'rm -r "$copy"' EXIT
patch_elf --set-interpreter "$loader" --force-rpath --set-rpath "$libraries" --output "$copy/scenario-runner" "$1"
chmod +x "$copy/scenario-runner"

# By default its pools need the virtual memory API, which the device lacks.
DEBUG_HIP_MEM_POOL_VMHEAP=0 LD_PRELOAD=$(realpath "$device/libhsa-runtime64.so.1") \
  "$copy/scenario-runner" "${@:2}" --backend hip --library "$libraries/libamdhip64.so.7"
