//! A run of the binary that a test can disturb, and that must leave no process behind.

use std::fs::{self, File};
use std::io::{PipeReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command};

use serde_json::Value;

use crate::support::{Finish, Finished, Folder, eventually};

pub fn send(signal: &str, target: &str) {
    Command::new("sh").args(["-c", r#"kill -s "$0" -- "$1""#, signal, target]).finish().exits(0);
}

pub struct Watched {
    /// Holds what the run prints, and `reports/report.json`.
    pub folder: Folder,
    runner: Child,
    /// Every descendant inherits this pipe's other end, whatever group or session it moves to. So the pipe ends
    /// when the last of them does.
    witness: Option<PipeReader>,
    /// The most memory that the runner was seen to hold.
    pub peak_bytes: u64,
}

impl Watched {
    pub fn start(command: &Command) -> Self {
        Self::in_shell(r#"exec "$@""#, command)
    }

    /// The script runs the command as `"$@"`, and has the report's folder in `$REPORTS`. A report from an
    /// earlier run is there.
    pub fn in_shell(script: &str, command: &Command) -> Self {
        let folder = Folder::new();
        let report = folder.write("reports/report.json", "from an earlier run");
        let (witness, inherited) = std::io::pipe().expect("a pipe");
        let file = |name| File::create(folder.path(name)).expect("a file");

        let mut shell = Command::new("bash");
        shell.args(["-o", "pipefail", "-c", &format!("exec 9>&0 </dev/null; {script}"), "bash"]);
        shell.arg(command.get_program()).args(command.get_args()).arg("--json").arg(report);
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => shell.env(name, value),
                None => shell.env_remove(name),
            };
        }
        shell.current_dir(command.get_current_dir().expect("the runner has a folder"));
        shell.env("REPORTS", folder.path("reports")).env("TMPDIR", folder.path(""));
        let runner = shell.stdin(inherited).stdout(file("stdout")).stderr(file("stderr")).spawn();
        Self { runner: runner.expect("bash starts"), folder, witness: Some(witness), peak_bytes: 0 }
    }

    /// Waits for a line with this text, and gives the rest of it. A case's own lines need `--live`.
    #[track_caller]
    pub fn line_after(&mut self, text: &str) -> String {
        let find = |run: &Self| Some(run.read("stdout").split_once(text)?.1.split_once('\n')?.0.to_owned());
        eventually(&format!("the run says `{text}`"), || self.has_ended() || find(self).is_some());
        find(self)
            .unwrap_or_else(|| panic!("no `{text}` in:\n{}{}", self.read("stdout"), self.read("stderr")))
    }

    pub fn signal(&self, name: &str) {
        send(name, &self.runner.id().to_string());
    }

    fn has_ended(&mut self) -> bool {
        self.runner.try_wait().expect("its state").is_some()
    }

    /// Waits for the runner, and then for every process that it started.
    #[track_caller]
    pub fn finish(&mut self) -> Finished {
        eventually("the runner ends", || {
            self.peak_bytes = self.high_water_mark().unwrap_or(self.peak_bytes);
            self.has_ended()
        });
        let mut witness = self.witness.take().expect("a run finishes once");
        let reader = std::thread::spawn(move || witness.read_to_end(&mut Vec::new()));
        eventually("no process is left", || reader.is_finished());
        let code = self.runner.wait().expect("it has ended").code();
        Finished { code, stdout: self.read("stdout"), stderr: self.read("stderr") }
    }

    pub fn report_path(&self) -> PathBuf {
        self.folder.path("reports/report.json")
    }

    /// The report, which must follow its schema.
    #[track_caller]
    pub fn report(&self) -> Value {
        let report = serde_json::from_str(&self.read("reports/report.json")).expect("the report is JSON");
        let schema = serde_json::from_str(include_str!("../../../schemas/report.schema.json")).expect("JSON");
        jsonschema::validate(&schema, &report).expect("the report follows its schema");
        report
    }

    /// The first case's fields at these paths, such as `location/line`.
    #[track_caller]
    pub fn fields(&self, paths: &[&str]) -> Value {
        let report = self.report();
        paths.iter().map(|path| report.pointer(&format!("/cases/0/{path}")).cloned()).collect()
    }

    #[track_caller]
    pub fn verdicts(&self) -> Value {
        self.report()["cases"].as_array().expect("cases").iter().map(|case| case["verdict"].clone()).collect()
    }

    /// The names in the report's folder, sorted.
    pub fn report_files(&self) -> Vec<String> {
        let entries = self.folder.path("reports").read_dir().expect("the folder").flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.file_name().display().to_string()).collect();
        names.sort();
        names
    }

    /// A file of the run's folder, or nothing if it is not there yet.
    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path(name)).unwrap_or_default()).into_owned()
    }

    fn high_water_mark(&self) -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.runner.id())).ok()?;
        Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()? << 10)
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        let _ = self.runner.kill().and_then(|()| self.runner.wait());
    }
}
