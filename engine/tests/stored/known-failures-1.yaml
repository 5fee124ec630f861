version: 1
known_failures:
  - id: sample[ending=listed-fail]
    reason: There is no device 99.
    backend: [cpu, hip]
    os: [linux, windows]
    verdict: fail
    phase: steps
  - id: "*=listed-pass]"
    reason: It was fixed.
    expect: fails
  - id: sample[ending=listed-skip]
    reason: It takes the machine down.
    expect: skip
  - id:
      - sample[ending=listed-race]
      - removed-*
    reason: A race.
    expect: flaky
  - id: sample*
    reason: Only on other machines.
    backend: hip
    arch: [gfx942, gfx11*]
    runtime_version: [5.7, {from: 6.2, before: 7}]
    expect: skip
