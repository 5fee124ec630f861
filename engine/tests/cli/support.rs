//! Runs the binary, and finds the runtimes that tests need.

use std::ffi::OsStr;
use std::fmt::Debug;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use tempfile::TempDir;

use crate::test_libraries::cache_compilations;

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The scenario files in a folder of `engine/tests`.
pub fn scenarios_in(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(repository("engine/tests").join(folder)).expect("the folder");
    let paths = entries.map(|entry| entry.expect("an entry").path());
    paths.filter(|path| path.extension() == Some("yaml".as_ref())).collect()
}

/// Tests them side by side, and goes on past those that fail.
pub fn for_each<Item: Debug + Sync>(items: &[Item], test: impl Fn(&Item) + Sync) {
    assert!(!items.is_empty(), "there is nothing to test");
    // What the pool's threads print is kept with whichever test started them, so the messages are repeated here.
    let complaint = |item: &Item| {
        let panic = catch_unwind(AssertUnwindSafe(|| test(item))).err()?;
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Some(format!("{item:?}: {}", message.unwrap_or_default()))
    };
    let complaints: Vec<_> = items.par_iter().filter_map(complaint).collect();
    assert!(complaints.is_empty(), "these went wrong:\n{}", complaints.join("\n"));
}

/// The binary, run from the repository.
pub fn runner<S: AsRef<OsStr>>(arguments: impl IntoIterator<Item = S>) -> Command {
    let mut command = isolated(Command::new(env!("CARGO_BIN_EXE_scenario-runner")));
    command.args(arguments);
    command
}

/// Gives a command that starts the binary a kernel cache that the tests share and nobody else does.
pub fn isolated(mut command: Command) -> Command {
    command.current_dir(repository(""));
    command.env("SCENARIO_RUNNER_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("kernel-cache"));
    // No test has a real GPU, so none should wait for another's.
    static COMMANDS: AtomicU32 = AtomicU32::new(0);
    let locks = format!("locks/{}", COMMANDS.fetch_add(1, Relaxed));
    command.env("SCENARIO_RUNNER_LOCKS", Path::new(env!("CARGO_TARGET_TMPDIR")).join(locks));
    command.env("NO_COLOR", "1").env_remove("CLICOLOR_FORCE");
    command
}

/// What a command came to.
pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Finished {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let (stdout, stderr) = (&self.stdout, &self.stderr);
        assert!(stdout.contains(text) || stderr.contains(text), "no `{text}` in:\n{stdout}{stderr}");
        self
    }
}

pub trait Finish {
    fn finish(&mut self) -> Finished;

    /// Also asks for a JSON report, and reads it.
    fn finish_with_report(&mut self) -> (Finished, serde_json::Value);
}

impl Finish for Command {
    fn finish(&mut self) -> Finished {
        self.output().expect("the command starts").into()
    }

    fn finish_with_report(&mut self) -> (Finished, serde_json::Value) {
        let folder = Folder::new();
        let finished = self.arg("--json").arg(folder.path("report.json")).finish();
        let report = std::fs::read(folder.path("report.json"))
            .unwrap_or_else(|_| panic!("no report:\n{}{}", finished.stdout, finished.stderr));
        (finished, serde_json::from_slice(&report).expect("the report is JSON"))
    }
}

/// The report's first case, from a run that exits with this code.
#[track_caller]
pub fn only_case(command: &mut Command, code: i32) -> serde_json::Value {
    let (finished, mut report) = command.finish_with_report();
    finished.exits(code);
    report["cases"][0].take()
}

/// A text field of each case in a report.
pub fn of_each<'a>(report: &'a serde_json::Value, field: &str) -> Vec<&'a str> {
    let cases = report["cases"].as_array().expect("cases");
    cases.iter().map(|case| case[field].as_str().unwrap_or_default().trim()).collect()
}

/// A temporary folder for a test's own files.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).expect("a temporary folder"))
    }

    /// One that holds `case.yaml`.
    pub fn with_case(scenario: &str) -> Self {
        let folder = Self::new();
        folder.write("case.yaml", scenario);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().expect("it is inside the folder")).expect("a folder");
        std::fs::write(&path, contents).expect("a file");
        path
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).expect("a file of text")
    }

    /// The binary, run from this folder.
    pub fn runner<S: AsRef<OsStr>>(&self, arguments: impl IntoIterator<Item = S>) -> Command {
        let mut command = runner(arguments);
        command.current_dir(self.0.path());
        command
    }

    /// The same on `cpu`, with the arguments as a shell would split them.
    pub fn on_cpu(&self, line: &str) -> Command {
        self.runner(shlex::split(&format!("{line} --backend cpu")).expect("its quotes are closed"))
    }
}

/// Whether long tests run at the size that the documentation states.
pub fn full_size() -> bool {
    std::env::var_os("SCENARIO_RUNNER_FULL_SIZE").is_some()
}

/// Says that a test cannot run here, past the harness's capture. Under `.ci/run`, which installs everything, it fails.
pub fn skip(reason: &str) {
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    assert!(std::env::var_os("SCENARIO_RUNNER_NO_SKIPS").is_none(), "{test} cannot run: {reason}");
    let _ = writeln!(std::io::stderr(), "SKIPPED {test}: {reason}");
}

/// If it is not, the test skips visibly.
#[cfg(unix)]
pub fn is_installed(tool: &str) -> bool {
    let found = Command::new(tool).arg("--version").output().is_ok();
    if !found {
        skip(&format!("{tool} is not installed"));
    }
    found
}

/// AMD's real HIP runtime, on the simulated device.
pub struct SimulatedHip(PathBuf);

impl SimulatedHip {
    /// Nothing, and a visible skip, if it is not installed.
    pub fn find() -> Option<Self> {
        if cfg!(windows) {
            skip("the simulated device is for Linux");
            return None;
        }
        let folder =
            std::env::var_os("SIMULATED_HIP").map_or(repository("target/simulated-hip"), PathBuf::from);
        let hip = Self(folder);
        if hip.library().exists() {
            return Some(hip);
        }
        skip("HIP is not installed; run .ci/install-hip 6.3");
        None
    }

    pub fn library(&self) -> PathBuf {
        self.0.join("rocm/lib/libamdhip64.so.6")
    }

    /// The folder that holds HIP 6.3 with its headers.
    #[cfg(unix)]
    pub fn conda_prefix(&self) -> PathBuf {
        repository("").join(&self.0).join("rocm")
    }

    /// The folder of a version from Debian.
    #[cfg(unix)]
    pub fn debian_libraries(&self, version: &str) -> PathBuf {
        repository("").join(&self.0).join(format!("debian-{version}/usr/lib/x86_64-linux-gnu"))
    }

    pub fn runner<S: AsRef<OsStr>>(&self, devices: u32, arguments: impl IntoIterator<Item = S>) -> Command {
        let mut command = runner(arguments);
        command
            .args(["--simulate", "--simulated-gpus", &devices.to_string(), "--library"])
            .arg(self.library());
        cache_compilations(&mut command, &[]);
        command
    }

    /// The binary as any other program would use the device. It takes that for a real GPU, and can run no kernel.
    pub fn preloading_runner<S: AsRef<OsStr>>(&self, arguments: impl IntoIterator<Item = S>) -> Command {
        let mut command = runner(arguments);
        command.args(["--backend", "hip", "--library"]).arg(self.library());
        cache_compilations(&mut command, &[self.device()]);
        command
    }

    /// The device's library, for a program to preload.
    pub fn device(&self) -> PathBuf {
        let listed = self.runner(1, ["devices"]).finish().exits(0).stdout;
        listed.lines().find_map(|line| line.strip_prefix("  simulated by: ")).expect("its path").into()
    }

    /// [`Self::with_version`] for each version.
    pub fn installed_versions() -> impl Iterator<Item = impl Fn(&[&str]) -> Command> {
        ["6.3", "6.4", "7.2"].into_iter().filter_map(Self::with_version)
    }

    /// Makes commands that run the binary through `.ci/with-hip`. Nothing, and a visible skip, if that version is
    /// not installed, so that no test downloads it.
    pub fn with_version(version: &'static str) -> Option<impl Fn(&[&str]) -> Command> {
        let hip = Self::find()?;
        if version != "6.3" && !hip.0.join(format!("debian-{version}")).exists() {
            skip(&format!("HIP {version} is not installed; run .ci/install-hip {version}"));
            return None;
        }
        Some(move |arguments: &[&str]| {
            let mut command = isolated(Command::new(repository(".ci/with-hip")));
            command.args([version, env!("CARGO_BIN_EXE_scenario-runner")]).args(arguments);
            cache_compilations(command.env("SIMULATED_HIP", repository("").join(&hip.0)), &[]);
            command
        })
    }
}

/// Only a hang misses it, however busy the machine is.
const DEADLINE: Duration = Duration::from_secs(60);

#[track_caller]
pub fn eventually(what: &str, holds: impl FnMut() -> bool) {
    assert!(holds_in_time(holds), "gave up waiting until {what}");
}

pub fn holds_in_time(mut holds: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + DEADLINE;
    while !holds() {
        if Instant::now() > deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    true
}

/// The folder of a vendor's headers. Nothing, and a visible skip, if they are not installed.
#[cfg(unix)]
pub fn headers(name: &str) -> Option<PathBuf> {
    let folder = repository("target/headers").join(name).join("include");
    if !folder.exists() {
        skip(&format!("the headers of {name} are missing; run .ci/install-headers {name}"));
    }
    Some(folder).filter(|folder| folder.exists())
}
