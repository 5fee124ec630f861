//! Follows each page of the manual from its top, in a folder of its own, as a reader would.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use super::page::{self, Example, Typed};
use super::{hand_written_pages, schema_faults};
use crate::support::{Finish, Folder, SimulatedHip, for_each, is_installed, isolated, repository};
use crate::terminal::Terminal;
use crate::test_libraries::cache_compilations;

/// `PAGE=docs/ci.md` picks one page.
#[test]
fn every_example_does_what_its_page_says() {
    let mut pages = hand_written_pages();
    if let Ok(only) = std::env::var("PAGE") {
        pages.retain(|page| *page == repository(&only));
    }
    for_each(&pages, |path| {
        let text = fs::read_to_string(path).expect("a page");
        let examples = page::examples(&text);
        if let Some(reader) = Reader::new(&examples, path.ends_with("tutorial.md")) {
            reader.follow(&examples);
        }
    });
}

const GDB_PROMPT: &str = "(gdb) ";

struct Reader {
    folder: Folder,
}

impl Reader {
    /// Nothing, and a visible skip, if the page needs a HIP that is not installed.
    fn new(examples: &[Example], has_only_the_binary: bool) -> Option<Self> {
        let folder = Folder::new();
        if !has_only_the_binary {
            for name in ["scenarios", "engine"] {
                symlink(repository(name), folder.path(name)).expect("a link");
            }
        }
        let commands = commands_of(examples);
        if commands.contains("rocm") || commands.contains("--backend hip") {
            let hip = SimulatedHip::find()?;
            for version in ["6.4", "7.2"].into_iter().filter(|version| commands.contains(version)) {
                SimulatedHip::with_version(version).map(drop)?;
            }
            symlink(hip.conda_prefix(), folder.path("rocm")).expect("a link");
        }
        Some(Self { folder })
    }

    fn follow(&self, examples: &[Example]) {
        for (index, example) in examples.iter().enumerate() {
            match example {
                Example::File { name, text } => self.save(name, text, &examples[index + 1..]),
                Example::Script(script) => {
                    self.shell(&format!("set -e -o pipefail\n{script}")).finish().exits(0);
                }
                Example::Transcript(typed) => match &typed[..] {
                    [only] if only.shown.contains(GDB_PROMPT) => self.debug(only),
                    _ => self.type_in(typed),
                },
                Example::Excerpt { path, text } => {
                    let whole = fs::read_to_string(self.folder.path(path));
                    let whole = whole.or_else(|_| fs::read_to_string(repository(path))).expect(path);
                    assert!(page::shows(&format!("…\n{text}…\n"), &whole), "{path} lacks\n{text}in\n{whole}");
                }
                Example::RunElsewhere { path } => assert!(repository(path).is_file(), "there is no {path}"),
                Example::Diagram => {}
            }
        }
    }

    /// A file that nothing later names is a scenario. It passes on `cpu`, unless its name starts with `broken-`.
    fn save(&self, name: &str, text: &str, later: &[Example]) {
        self.folder.write(name, text);
        let file_name = name.rsplit('/').next().unwrap_or(name);
        let named = name.split_once('/').map_or(name, |(folder, _)| folder);
        let includes_it = |it: &Example| matches!(it, Example::File { text, .. } if text.contains(file_name));
        if !commands_of(later).contains(named) && !later.iter().any(includes_it) {
            assert_eq!(schema_faults(text), [""; 0], "{name}");
            self.folder.on_cpu(&format!("run {name}")).finish().exits(name.starts_with("broken-").into());
        }
    }

    /// One shell runs all the commands, so that `$?` and variables carry over.
    fn type_in(&self, typed: &[Typed]) {
        const PROMPT: &str = "prompt() { local code=$?; printf '\\1%s\\2' $code; return $code; }";
        let commands: String = typed.iter().map(|it| format!("{}prompt\n", it.command)).collect();
        let screen = self.shell(&format!("exec 2>&1\n{PROMPT}\n{commands}")).finish().stdout;
        let answers: Vec<_> = screen.split('\x02').filter_map(|it| it.split_once('\x01')).collect();
        assert_eq!(answers.len(), typed.len(), "the shell stopped early:\n{screen}");
        for (Typed { command, shown }, (printed, code)) in typed.iter().zip(answers) {
            assert!(
                page::shows(shown, printed),
                "the page shows\n$ {command}{shown}but it printed\n{printed}"
            );
            let shows_something = !matches!(shown.trim(), "" | "…");
            assert!(code == "0" || shows_something, "$ {command}exited with {code}:\n{printed}");
        }
    }

    fn debug(&self, Typed { command, shown }: &Typed) {
        if !is_installed("gdb") {
            return;
        }
        let mut terminal = Terminal::open(command, &self.shell(""));
        for line in shown.lines().filter_map(|line| line.strip_prefix(GDB_PROMPT)) {
            terminal.wait_for(GDB_PROMPT);
            terminal.press(&format!("{line}\n"));
        }
        let (_, screen) = terminal.close();
        assert!(page::shows(shown, &screen), "the page shows\n$ {command}{shown}but it printed\n{screen}");
    }

    fn shell(&self, script: &str) -> Command {
        let mut shell = isolated(Command::new("bash"));
        let commands = repository("engine/tests/manual-commands");
        let path = format!("{}:{}", commands.display(), std::env::var("PATH").expect("a PATH"));
        shell.args(["-c", script]).current_dir(self.folder.path("")).env("PATH", path);
        shell
            .env("RUNNER", env!("CARGO_BIN_EXE_scenario-runner"))
            .env("WITH_HIP", repository(".ci/with-hip"));
        cache_compilations(&mut shell, &[]);
        shell
    }
}

fn commands_of(examples: &[Example]) -> String {
    let commands = |example: &Example| match example {
        Example::Script(script) => script.clone(),
        Example::Transcript(typed) => typed.iter().map(|it| it.command.as_str()).collect(),
        _ => String::new(),
    };
    examples.iter().map(commands).collect()
}
