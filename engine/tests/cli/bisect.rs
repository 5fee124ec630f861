//! `recipes/bisect.sh`, over a repository whose commits build a small runtime.

use std::path::Path;
use std::process::Command;

use crate::support::{Finish, Finished, Folder, isolated, repository};

const BUILD: &str = "c++ -shared -fPIC runtime.cpp -o libruntime.so";
const ON_THE_BUILD: [&str; 3] = ["--backend=hip", "--library", "./libruntime.so"];

/// Each commit's name, and its source. `LIMIT` stands for a runtime whose `hipDeviceGetLimit` has the body after it.
const HISTORY: [(&str, &str); 8] = [
    ("first", "LIMIT { *value = 1024; return 0; }"),
    ("last-good", "LIMIT { *value = 1 << 10; return 0; }"),
    ("other-value", "LIMIT { *value = 2048; return 0; }"),
    ("does-not-build", "LIMIT { return"),
    ("does-not-load", "int nothing;"),
    ("lacks-the-function", "#include \"base.cpp\""),
    ("builds-again", "LIMIT { *value = 2 << 10; return 0; }"),
    ("fails", "LIMIT { return 1; }"),
];
const LIMIT: &str = "#include \"base.cpp\"\nextern \"C\" int hipDeviceGetLimit(size_t* value)";

struct Runtime(Folder);

impl Runtime {
    fn new() -> Self {
        let runtime = Self(Folder::new());
        let base = repository("engine/tests/empty-runtime/empty_runtime.cpp");
        std::fs::copy(base, runtime.0.path("base.cpp")).expect("a copy");
        runtime.0.write("limit.yaml", "steps: [limit: stack_size]");
        runtime.git(&["init", "--quiet"]);
        for (name, source) in HISTORY {
            runtime.0.write("runtime.cpp", source.replace("LIMIT", LIMIT));
            runtime.git(&["add", "runtime.cpp"]);
            runtime.git(&["commit", "--message", name]);
            runtime.git(&["tag", name]);
        }
        runtime
    }

    /// With the runner on its path, and nothing of the repository that the tests run in.
    fn command(&self, program: impl AsRef<Path>) -> Command {
        let binary = Path::new(env!("CARGO_BIN_EXE_scenario-runner")).parent().expect("a folder");
        let path = format!("{}:{}", binary.display(), std::env::var("PATH").expect("a path"));
        let mut command = isolated(Command::new(program.as_ref()));
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("GIT_")) {
            command.env_remove(name);
        }
        command.current_dir(self.0.path("")).env("PATH", path).env("GIT_CONFIG_GLOBAL", "/dev/null");
        command
    }

    fn git(&self, arguments: &[&str]) -> Finished {
        let author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        self.command("git").args(author).args(arguments).finish().exits(0)
    }

    fn judge(&self, commit: &str, before: &[&str], scenario: &str) -> Finished {
        self.git(&["checkout", commit]);
        let mut script = self.command(repository("recipes/bisect.sh"));
        script.args(before).args([BUILD, scenario]).args(ON_THE_BUILD).finish()
    }

    fn first_bad_commit(&self, before: &[&str]) -> String {
        self.git(&["bisect", "start", "fails", "first"]);
        let script = repository("recipes/bisect.sh").display().to_string();
        self.git(&[&["bisect", "run", &script], before, &[BUILD, "limit.yaml"], &ON_THE_BUILD].concat());
        let found = self.git(&["log", "-1", "--format=%s", "refs/bisect/bad"]).stdout;
        self.git(&["bisect", "reset"]);
        found.trim().to_owned()
    }
}

#[test]
fn the_commit_that_made_a_scenario_fail_is_found() {
    let runtime = Runtime::new();
    assert_eq!(runtime.first_bad_commit(&[]), "fails");
    runtime.judge("does-not-build", &[], "limit.yaml").exits(125).says("does not build");
    runtime.judge("does-not-load", &[], "limit.yaml").exits(125).says("could not test");
    runtime.judge("lacks-the-function", &[], "limit.yaml").exits(125).says("was skipped");
    runtime.judge("first", &[], "missing.yaml").exits(255);
    runtime.0.write("known.yaml", "known_failures: [{reason: a bug}]\nsteps: [limit: stack_size]");
    runtime.judge("fails", &[], "known.yaml").exits(1);
    runtime.judge("first", &[], "known.yaml").exits(0);
}

#[test]
fn the_commit_that_changed_an_answer_is_found() {
    let runtime = Runtime::new();
    runtime.judge("first", &[], "limit.yaml").exits(0);
    for flags in [&["--json=good.json", "--observe"][..], &["--json=unobserved.json"]] {
        runtime.0.runner(["run", "limit.yaml"]).args(ON_THE_BUILD).args(flags).finish().exits(0);
    }
    let like = ["--like", "good.json"];
    assert_eq!(runtime.first_bad_commit(&like), "other-value");
    runtime.judge("lacks-the-function", &like, "limit.yaml").exits(125).says("was skipped");
    runtime.judge("first", &["--like", "unobserved.json"], "limit.yaml").exits(255).says("--observe");
}
