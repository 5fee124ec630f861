//! The interpreter's cost per step, over a runtime whose functions are empty.
//!
//! Each sample is a run of the real binary. The scenario times its own loop, so starting the process is left out.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use tempfile::TempDir;

/// Steps in a pass, so that the loop's own cost is a small share.
const UNROLLED: usize = 16;
const DATA_BYTES: u64 = 16 << 20;

struct Bench {
    folder: TempDir,
    runner: PathBuf,
}

impl Bench {
    fn new() -> Self {
        let runner =
            std::env::var_os("SCENARIO_RUNNER").unwrap_or(env!("CARGO_BIN_EXE_scenario-runner").into());
        let bench = Self { folder: TempDir::new().expect("a folder"), runner: runner.into() };
        bench.write("empty.cpp", include_str!("../tests/empty-runtime/empty_runtime.cpp"));
        bench.output(Command::new("c++").args(["-O2", "-shared", "-fPIC", "empty.cpp", "-o", "libempty.so"]));
        bench
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.folder.path().join(name), text).expect("a file");
    }

    fn output(&self, command: &mut Command) {
        let output = command.current_dir(&self.folder).output().expect("the command starts");
        assert!(output.status.success(), "{output:?}");
    }

    /// The mean time that each of the threads takes over its passes.
    fn time(&self, threads: usize, passes: u64, prepare: &str, pass: &str) -> Duration {
        let scenario = format!(
            "
barriers: [together]
counters: [total]
kernels: {{kernel: {{binary: empty.cpp}}}}
threads:
  lane:
    count: {threads}
    streams: [s]
    events: [e]
    buffers: {{dev: {{size: 8}}, host: {{size: {DATA_BYTES}, memory: pageable}}}}
    steps:
      - {prepare}
      - barrier: together
      - {{repeat: {{times: {passes}, index: n}}, steps: [{pass}], measure: loop}}
"
        );
        self.write("case.yaml", &scenario);
        let mut command = Command::new(&self.runner);
        self.output(command.args([
            "run",
            "case.yaml",
            "--backend=hip",
            "--library=./libempty.so",
            "--json=report.json",
        ]));
        let report = std::fs::read(self.folder.path().join("report.json")).expect("the report");
        let report: serde_json::Value = serde_json::from_slice(&report).expect("JSON");
        Duration::from_nanos(
            report["cases"][0]["metrics"]["loop"]["mean_ns"].as_u64().expect("the loop's time"),
        )
    }
}

fn steps(criterion: &mut Criterion) {
    let (bench, cores) = (Bench::new(), std::thread::available_parallelism().map_or(1, usize::from));
    let mut group = criterion.benchmark_group("step");
    group.sampling_mode(SamplingMode::Flat);
    let copy = "memcpy: {to: dev, from: host + 8, size: 4, stream: s}";
    for (name, threads, step) in [
        ("query", 1, "query: e"),
        ("record", 1, "record: {event: e, stream: s}"),
        ("memcpy", 1, copy),
        ("memcpy on all cores", cores, copy),
        ("launch", 1, "launch: {kernel: kernel, stream: s}"),
        ("launch with arguments", 1, "launch: {kernel: kernel, stream: s, args: [dev, {i64: n}]}"),
        ("query with when", 1, "{query: e, when: n & 1 == 0}"),
        ("query with measure", 1, "{query: e, measure: call}"),
        ("increment", 1, "increment: total"),
    ] {
        let pass = [step; UNROLLED].join(", ");
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|steps| {
                let passes = steps.div_ceil(UNROLLED as u64).max(1 << 16);
                bench
                    .time(threads, passes, "last_error", &pass)
                    .mul_f64(steps as f64 / (passes * UNROLLED as u64) as f64)
            });
        });
    }
    group.bench_function("two clock reads", |bencher| {
        bencher.iter(|| (std::time::Instant::now(), std::time::Instant::now()));
    });
}

fn data(criterion: &mut Criterion) {
    let bench = Bench::new();
    let mut group = criterion.benchmark_group("data");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::BytesDecimal(DATA_BYTES));
    for (name, value) in [("a constant", "7"), ("a line", "2 * element + 1")] {
        let fill = format!("fill: {{buffer: host, type: f32, value: {value}}}");
        let check = format!("check: {{buffer: host, type: f32, equals: {value}}}");
        for (op, step) in [("fill", &fill), ("check", &check)] {
            group.bench_function(format!("{op} {name}"), |bencher| {
                bencher.iter_custom(|passes| bench.time(1, passes, &fill, step));
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = steps, data
}
criterion_main!(benches);
