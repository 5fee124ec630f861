#!/bin/bash
# usage: engine/tests/wine/run.sh [CARGO COMMAND...]
# Builds for Windows with MinGW-w64, and runs the tests that apply there under Wine. `run -- ARGS` runs the binary.
# It needs micromamba, and Debian's wine, wine64 and g++-mingw-w64-x86-64-posix.
# KERNEL_CXX names another compiler for the cpu device's kernels.
set -euo pipefail
cd "$(dirname "$0")/../../.."

cross=x86_64-w64-mingw32-g++-posix
for tool in wine "$cross"; do
  command -v "$tool" >/dev/null ||
    { echo "$tool is missing: apt-get install wine wine64 g++-mingw-w64-x86-64-posix" >&2 && exit 1; }
done

folder=$PWD/target/windows
export WINEPREFIX=$folder/wine WINEDEBUG=${WINEDEBUG:--all} WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe=' LC_ALL=C.UTF-8
[[ -d $WINEPREFIX ]] || wineboot --init 2>/dev/null

# Builds a helper into Wine's system folder, unless it is up to date.
helper() {
  local source=engine/tests/wine/$1 output=$WINEPREFIX/drive_c/windows/system32/$2
  [[ $output -nt $source ]] || "$cross" -std=c++17 -O1 -static -s "$source" -o "$output" "${@:3}"
}
helper random.cpp bcryptprimitives.dll -shared
helper on_host.cpp on-host.exe -municode
helper press_ctrl_c.cpp press-ctrl-c.exe -municode

# For the binary and its tests. No build script here compiles C++.
export CXX="on-host ${KERNEL_CXX:-$cross}" TEST_LIBRARY_CXX="on-host $cross"
# A folder of its own, since the two builds would each rebuild the macros of the other.
export CARGO_TARGET_DIR=$folder/build CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
RUSTC=$(.ci/windows-sysroot)/rustc
RUSTC=$RUSTC RUSTC_BOOTSTRAP=1 cargo "${1:-test}" -Zbuild-std --target x86_64-pc-windows-gnu "${@:2}"
