//! Asks a C++ compiler for the members of the structs that kernels take.

use super::{Compiled, Toolchain, Unit, signature};
use crate::program::ParameterType;

pub const TEMPLATE: &str = include_str!("members.h");

/// A structured binding has a name for each member, so each count needs code of its own.
const MOST_MEMBERS: usize = 64;

/// Compiles a unit again if its kernels take structs. If that fails, the structs stay opaque.
pub fn told(toolchain: &dyn Toolchain, unit: &Unit, mut compiled: Compiled) -> Compiled {
    for (entry, name) in compiled.entries.iter_mut().zip(unit.entries) {
        if !entry.parameters.iter().flatten().any(|parameter| matches!(parameter, ParameterType::Opaque(_))) {
            continue;
        }
        let (text, entries) = (questioning(unit, name), std::slice::from_ref(name));
        if let Ok(mut again) = toolchain.compile(&Unit { text: &text, entries, ..*unit }) {
            entry.parameters = again.entries.remove(0).parameters;
        }
    }
    compiled
}

fn questioning(unit: &Unit, entry: &str) -> String {
    let binding = |count: usize| {
        let names = Vec::from_iter((0..count).map(|index| format!("member{index}"))).join(", ");
        format!("SCENARIO_RUNNER_BIND({count}, ({}), {names})\n", vec!["{}"; count].join(", "))
    };
    let bindings = String::from_iter((1..=MOST_MEMBERS).map(binding));
    // hipRTC would first use the list in a device variable's value, where HIP 7.2 cannot copy its vector types.
    let first_use = format!("static_assert(sizeof({}) > 0);", signature::list_type(entry));
    // A struct may depend on `__LINE__`.
    format!("{TEMPLATE}{bindings}#line 1\n{}\n\n{first_use}", unit.text)
}
