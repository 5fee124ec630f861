//! A command on a real terminal, which a test types into and reads.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use crate::support::holds_in_time;

pub struct Terminal {
    script: Child,
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: Option<JoinHandle<()>>,
    /// How much of the screen earlier waits have passed.
    seen: usize,
}

impl Terminal {
    /// Runs a line of shell, with the folder and the variables of `like`. util-linux's `script` makes the terminal.
    pub fn open(line: &str, like: &Command) -> Self {
        let mut script = Command::new("script");
        script.args([
            "--quiet",
            "--return",
            "--command",
            &format!("stty rows 500 cols 200; exec {line}"),
            "/dev/null",
        ]);
        script
            .current_dir(like.get_current_dir().expect("a folder"))
            .env("TERM", "xterm")
            .env("SHELL", "/bin/bash");
        script.envs(like.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let mut script = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("script starts");
        let (mut output, bytes) = (script.stdout.take().expect("a pipe"), Arc::<Mutex<Vec<u8>>>::default());
        let filled = Arc::clone(&bytes);
        let reader = std::thread::spawn(move || {
            let mut piece = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut piece) {
                filled.lock().expect("no holder panics").extend(&piece[..length]);
            }
        });
        Self { script, bytes, reader: Some(reader), seen: 0 }
    }

    fn screen(&self) -> String {
        let bytes = self.bytes.lock().expect("no holder panics");
        console::strip_ansi_codes(&String::from_utf8_lossy(&bytes)).replace('\r', "")
    }

    /// Gives all that has appeared since the last wait, up to the end of this text.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        let end = || Some(self.screen().get(self.seen..)?.find(text)? + self.seen + text.len());
        assert!(holds_in_time(|| end().is_some()), "no `{text}` came in:\n{}", self.screen());
        let end = end().expect("it has come");
        self.screen()[std::mem::replace(&mut self.seen, end)..end].to_owned()
    }

    pub fn press(&mut self, keys: &str) {
        self.script.stdin.as_ref().expect("a pipe").write_all(keys.as_bytes()).expect("it reads");
    }

    /// Waits for the command to end. Gives its exit code, and the whole screen.
    #[track_caller]
    pub fn close(mut self) -> (Option<i32>, String) {
        let has_ended = holds_in_time(|| self.script.try_wait().is_ok_and(|status| status.is_some()));
        assert!(has_ended, "it does not end:\n{}", self.screen());
        self.reader.take().map(JoinHandle::join);
        (self.script.wait().expect("it has ended").code(), self.screen())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.script.kill().and_then(|()| self.script.wait());
    }
}
