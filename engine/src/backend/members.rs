//! Asks a C++ compiler for the members of the structs that kernels take.

use super::{Compiled, Toolchain, Unit, signature};
use crate::program::{BuildError, BuiltEntry, CompileSettings, ParameterType};

pub const TEMPLATE: &str = include_str!("members.h");

/// A structured binding has a name for each member, so each count needs code of its own.
const MOST_MEMBERS: usize = 64;

/// Compiles a unit again if its kernels take structs. If that fails, the structs stay opaque.
pub fn told(toolchain: &dyn Toolchain, unit: &Unit, mut compiled: Compiled) -> Compiled {
    let takes_a_struct = |entry: &BuiltEntry| {
        entry.parameters.iter().flatten().any(|parameter| matches!(parameter, ParameterType::Opaque(_)))
    };
    let (mut entries, names): (Vec<_>, Vec<_>) = compiled
        .entries
        .iter_mut()
        .zip(unit.entries.iter().cloned())
        .filter(|(entry, _)| takes_a_struct(entry))
        .unzip();
    let ask = |entries: &mut [&mut BuiltEntry], names: &[String]| -> Result<(), BuildError> {
        // The text has the defines, since `T` or `Count` would break the template if they came first.
        let settings = CompileSettings { defines: Default::default(), ..unit.settings.clone() };
        let again = toolchain.compile(&Unit {
            text: &questioning(unit, names),
            settings: &settings,
            entries: names,
            ..*unit
        })?;
        entries.iter_mut().zip(again.entries).for_each(|(entry, told)| entry.parameters = told.parameters);
        Ok(())
    };
    // One kernel's struct need not spoil another's.
    if !names.is_empty() && ask(&mut entries, &names).is_err() && names.len() > 1 {
        entries.chunks_mut(1).zip(names.chunks(1)).for_each(|(entry, name)| _ = ask(entry, name));
    }
    compiled
}

fn questioning(unit: &Unit, entries: &[String]) -> String {
    let binding = |count: usize| {
        let names = Vec::from_iter((0..count).map(|index| format!("member{index}"))).join(", ");
        format!("SCENARIO_RUNNER_BIND({count}, ({}), {names})\n", vec!["{}"; count].join(", "))
    };
    let bindings = String::from_iter((1..=MOST_MEMBERS).map(binding));
    // hipRTC would first use the list in a device variable's value, where HIP 7.2 cannot copy its vector types.
    let first_use = |entry: &String| format!("static_assert(sizeof({}) > 0);\n", signature::list_type(entry));
    let (defines, first_uses) =
        (unit.settings.directives(), String::from_iter(entries.iter().map(first_use)));
    // A struct may depend on `__LINE__`.
    format!("{TEMPLATE}{bindings}{defines}#line 1\n{}\n\n{first_uses}", unit.text)
}
