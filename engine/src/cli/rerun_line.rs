//! The shell line that runs one case again.

use std::ffi::OsStr;

use super::shell::{self, quoted};
use super::simulation;
use crate::cpu::DEFAULT_WARP_SIZE;
use crate::expr::format_duration;
use crate::outcome::{CaseResult, Verdict};
use crate::plan::Settings;
use crate::program::Runtime;

pub struct RerunLine<'a> {
    pub settings: &'a Settings,
    /// As it was asked for, with the back end that was taken.
    pub runtime: Runtime,
    /// The command's own flags that bear on a case, each from [`flag`].
    pub flags: Vec<String>,
}

impl RerunLine<'_> {
    /// It works from the run's own folder and in its environment.
    pub fn of(&self, result: &CaseResult) -> String {
        let (Self { settings, runtime, .. }, heading) = (self, &result.heading);
        let program = std::env::args_os().next().unwrap_or_default();
        let file = format!("{}{}", if heading.file.starts_with('-') { "./" } else { "" }, heading.file);
        let mut words = vec![shell::program(&program), "run".to_owned(), quoted(file.as_ref())];
        // A file without a matrix has no other case.
        words.extend(heading.id.ends_with(']').then(|| flag("id", &heading.id)));
        match &runtime.simulation {
            Some(_) => words.extend(simulation::flags(runtime)),
            None => words.push(flag("backend", runtime.backend.name())),
        }
        words.extend(runtime.library.iter().map(|library| flag("library", library)));
        words.extend((runtime.cpu_devices > 1).then(|| flag("cpu-devices", runtime.cpu_devices.to_string())));
        if runtime.cpu_warp_size != DEFAULT_WARP_SIZE {
            words.push(flag("cpu-warp-size", runtime.cpu_warp_size.to_string()));
        }
        words.push(flag("seed", settings.seed.to_string()));
        // A name that this file lacks would be refused.
        let overrides =
            settings.final_overrides().into_iter().filter(|(name, _)| heading.params.contains_key(name));
        words.extend(overrides.map(|(name, value)| flag("set", format!("{name}={value}"))));
        words.extend(settings.timeout.map(|limit| flag("timeout", format_duration(limit.as_nanos() as i64))));
        words
            .extend(settings.timeout_multiplier.map(|factor| flag("timeout-multiplier", factor.to_string())));
        words.extend(settings.allowed_paths.iter().map(|folder| flag("allow-path", folder)));
        if result.verdict == Verdict::UnexpectedPass {
            words.extend(settings.known_lists.iter().map(|list| flag("known-failures", &list.path)));
        }
        words.extend_from_slice(&self.flags);
        words.join(" ")
    }
}

pub fn flag(name: &str, value: impl AsRef<OsStr>) -> String {
    let value = value.as_ref();
    let joint = if value.as_encoded_bytes().starts_with(b"-") { '=' } else { ' ' };
    format!("--{name}{joint}{}", quoted(value))
}
