#!/bin/bash
# usage: run.sh expression|planner [SECONDS]
# Fuzzes one target with libFuzzer on stable Rust. An input that panics is saved in target/.
set -euo pipefail
cd "$(dirname "$0")"
target=${1:?name a target: expression or planner}
host=$(rustc --print host-tuple)
coverage=(level=3 inline-8bit-counters pc-table trace-compares)

cp ../../Cargo.lock .
RUSTFLAGS="--cfg fuzzing -Cpasses=sancov-module ${coverage[*]/#/-Cllvm-args=-sanitizer-coverage-}" \
  cargo build --quiet --example "$target" --target "$host"
mkdir -p "target/corpus-$target"
if [[ $target == planner ]]; then
  find ../../scenarios ../tests -name '*.yaml' -exec cp {} target/corpus-planner \;
else
  sed -nE 's/.*(assert|when|size): //p' ../tests/*/*.yaml | split -l 1 -a 3 - target/corpus-expression/
fi
exec "target/$host/debug/examples/$target" -max_total_time="${2:-600}" -timeout=20 -artifact_prefix=target/ "target/corpus-$target"
