//! `record` and `import`, with the program in `engine/tests/application` on real HIP 7.2 and the simulated device.

mod logs;
mod recordings;
mod reducing;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;

use crate::support::{Finish, Folder, SimulatedHip, headers, isolated, repository};
use crate::watched::send;

type WithArguments = dyn Fn(&[&str]) -> Command;

struct Hip {
    folder: Folder,
    runner: Box<WithArguments>,
    headers: PathBuf,
    libraries: PathBuf,
}

impl Hip {
    /// Its folder has the application as `./app`.
    fn find() -> Option<Self> {
        static APPLICATION: OnceLock<PathBuf> = OnceLock::new();
        let (runner, headers) = (Box::new(SimulatedHip::with_version("7.2")?), headers("hip-7.2")?);
        let libraries = SimulatedHip::find()?.debian_libraries("7.2");
        let hip = Self { folder: Folder::new(), runner, headers, libraries };
        let application = APPLICATION.get_or_init(|| {
            let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join("application");
            hip.build(&repository("engine/tests/application/application.cpp"), &built);
            built
        });
        std::os::unix::fs::symlink(application, hip.folder.path("app")).expect("a link");
        Some(hip)
    }

    /// Debian's HIP needs the C library that came with it.
    fn build(&self, source: &Path, program: &Path) {
        let libraries = self.libraries.display();
        let mut compiler = Command::new("c++");
        compiler.args(["-std=c++17", "-pthread", "-D__HIP_PLATFORM_AMD__", "-isystem"]).arg(&self.headers);
        compiler.arg(source).args(["libamdhip64.so.7", "libhiprtc.so.7"].map(|it| self.libraries.join(it)));
        compiler.arg(format!("-Wl,--dynamic-linker={libraries}/ld-linux-x86-64.so.2,-rpath={libraries}"));
        compiler
            .args(["-Wl,--disable-new-dtags,--allow-shlib-undefined", "-o"])
            .arg(program)
            .finish()
            .exits(0);
    }

    fn runner(&self, line: &str) -> Command {
        let words = shlex::split(line).expect("its quotes are closed");
        let mut command = (self.runner)(&Vec::from_iter(words.iter().map(String::as_str)));
        command.current_dir(self.folder.path(""));
        command
    }

    /// A program in the folder, with no runner around it.
    fn alone(&self, line: &str) -> Command {
        let listed = self.runner("devices").finish().exits(0).stdout;
        let device = listed.lines().find_map(|line| line.strip_prefix("  simulated by: ")).expect("its path");
        let mut words = line.split(' ');
        let mut command = isolated(Command::new(self.folder.path(words.next().expect("a program"))));
        command.args(words).env("LD_PRELOAD", device).env("SIMULATED_SKIP_BINARY_KERNELS", "1");
        command
    }

    /// Writes HIP's log of such a program to `app.log`.
    fn log(&self, line: &str, level: &str) {
        let output = self.alone(line).env("AMD_LOG_LEVEL", level).output().expect("it starts");
        self.folder.write("app.log", output.stderr);
    }

    /// Sends the runner SIGTERM once its application has printed a line.
    fn interrupted(&self, line: &str) -> Child {
        let mut runner =
            self.runner(line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("it starts");
        BufReader::new(runner.stdout.take().expect("it is piped"))
            .read_line(&mut String::new())
            .expect("a line");
        send("TERM", &runner.id().to_string());
        runner
    }

    /// It has no `timeout`, which depends on how fast the machine is.
    fn assert_golden(&self, name: &str) {
        let text = self.folder.read(name);
        let lines = text.split_inclusive('\n').filter(|line| !line.starts_with("timeout: "));
        let sleep = regex::Regex::new(r"sleep: ([2-9]\d0ms|[\d.]+s)").expect("a pattern");
        let golden = snapbox::Data::read_from(&repository("engine/tests/application").join(name), None);
        let steady = sleep.replace(&String::from_iter(lines), "sleep: 200ms").into_owned();
        snapbox::assert_data_eq!(steady, golden.raw());
    }

    fn files(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.folder.path(folder)).into_iter().flatten();
        let mut names =
            Vec::from_iter(entries.map(|it| it.expect("an entry").file_name().display().to_string()));
        names.sort();
        names
    }
}
