//! A kernel's source, made whole so that it needs no other file.

use crate::backend::headers;
use crate::program::{Code, builtin};

/// The error says what stands in the way.
pub fn source(code: &Code) -> Result<String, String> {
    let text = match code {
        Code::Builtin(name) => builtin::find(name).expect("the planner has checked it").source,
        Code::Source { text, .. } => text,
        Code::Binary(_) => return Err("a `binary`, unless it is loaded `via: file`".to_owned()),
    };
    let expand = |line: &str| {
        let directive =
            line.trim_start().strip_prefix('#').and_then(|rest| rest.trim_start().strip_prefix("include"));
        let Some(name) = directive.and_then(|rest| rest.split(['"', '<', '>']).nth(1)) else {
            return Ok(format!("{line}\n"));
        };
        let (_, header) =
            headers().find(|(known, _)| *known == name).ok_or(format!("a kernel that includes `{name}`"))?;
        Ok(header.replace("#pragma once\n", ""))
    };
    text.lines().map(expand).collect()
}
