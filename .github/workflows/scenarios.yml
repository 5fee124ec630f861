# Runs scenarios/ as a matrix of shards and once on Windows, and merges their reports into one answer.
# Hosted runners have no GPU. For yours, change BACKEND and the `runs-on` of `plan`, `shard` and `windows`.
name: scenarios

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  BACKEND: cpu

jobs:
  plan:
    runs-on: ubuntu-24.04
    outputs:
      matrix: ${{ steps.list.outputs.matrix }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal
      - run: cargo +stable install --locked --path . --root .
      - id: list
        run: |
          matrix=$(bin/scenario-runner list scenarios --backend "$BACKEND" --format github --shards 4)
          echo "matrix=$matrix" >>"$GITHUB_OUTPUT"
      - uses: actions/upload-artifact@v5
        with:
          name: bin
          path: bin/scenario-runner
          overwrite: true

  shard:
    needs: plan
    name: shard ${{ matrix.shard }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: bin
          path: bin
      # An artifact loses its permissions.
      - run: chmod +x bin/scenario-runner
      - run: >-
          bin/scenario-runner run scenarios --backend "$BACKEND" --strict
          --shard "$SHARD" --json "$NAME.json"
        env:
          SHARD: ${{ matrix.shard }}
          NAME: ${{ matrix.name }}
      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.name }}
          path: ${{ matrix.name }}.json
          overwrite: true

  windows:
    runs-on: windows-2025
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal
      - run: cargo +stable install --locked --path . --root .
      # The image has MinGW-w64's g++, which builds the cpu device's kernels.
      - run: bin/scenario-runner run scenarios --backend $env:BACKEND --strict --json windows.json
        env:
          CXX: g++
      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: shard-windows
          path: windows.json
          overwrite: true

  merge:
    needs: [plan, shard, windows]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: bin
          path: bin
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - run: chmod +x bin/scenario-runner
      - run: bin/scenario-runner merge shards/*.json --strict --github --json report.json --junit report.xml --html report.html
      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.*
          overwrite: true
