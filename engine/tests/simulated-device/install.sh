#!/bin/bash
# usage: install.sh [DIR]
# Installs AMD's HIP runtime in DIR/rocm and builds the simulated device as
# DIR/libhsa-runtime64.so.1, skipping what is up to date. DIR defaults to target/simulated-hip.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../../.." && pwd)
host_kernels=$root/engine/tests/host-kernels
library=libhsa-runtime64.so.1
directory=${1:-$root/target/simulated-hip}

mkdir -p "$directory"
cd "$directory"
exec 9>install.lock
flock 9 # Tests may install side by side.

if [[ ! -e rocm/lib/libamdhip64.so.6 ]]; then
  micromamba create --yes --quiet --prefix "$PWD/rocm" --override-channels --channel conda-forge \
    hip-runtime-amd=6.3.3 >&2
fi

digest=$(cat "$here"/*.{cpp,h,map,sh} "$host_kernels"/*.{cpp,h} "$root"/kernels/*.{hip,h} | sha256sum)
if [[ -e $library && -e sources.sha256 && $(<sources.sha256) == "$digest" ]]; then
  exit 0
fi

# One translation unit builds several times faster than one per file. The C++ library is linked
# statically because preloading the system's would hide the newer one that HIP needs.
# Kernels read threadIdx in their innermost loop, and initial-exec makes that a plain load.
printf '#include "%s"\n' "$here"/*.cpp "$host_kernels"/*.cpp |
  "${CXX:-g++}" -x c++ - -std=c++17 -O2 -g1 -Wall -Wextra -Wno-subobject-linkage -pthread \
    -isystem rocm/include -I "$host_kernels" -I "$root/kernels" \
    -shared -fPIC -ftls-model=initial-exec -static-libstdc++ -static-libgcc \
    -Xlinker --version-script="$here/exports.map" -Wl,-soname,$library,-z,nodelete,-z,defs \
    -o $library.new
mv $library.new $library # A running process keeps the file that it mapped.
echo "$digest" >sources.sha256
