//! `cpu` is only as right as the scenarios that hold it to the real runtimes, so none of its models may go without one.

use std::collections::BTreeSet;
use std::path::Path;

use super::{NoCompiler, imagined};
use crate::api::{Backend, Function, Returns, Status};
use crate::cpu;
use crate::plan::{Context, Files, Settings};
use crate::program::{Action, Expectation};

/// Only a dead handle or a broken installation makes these fail, and a real runtime need not survive either.
const NEVER_REFUSED: [Function; 3] =
    [Function::CtxSetCurrent, Function::StreamCopyAttributes, Function::FileDriverOpen];

/// A name and a number of arguments. Where two versions of a function share them, the runtime decides which is called.
type Written = (&'static str, usize);

fn written(function: Function) -> Written {
    let description = function.original().description();
    (description.names().next().unwrap_or_default(), description.parameters.len())
}

/// Each function that a conformance scenario calls on `cpu`, with whether the call must succeed or must fail.
fn expected_outcomes() -> BTreeSet<(Written, bool)> {
    let (settings, machine) = (Settings::default(), imagined(Backend::Cpu, 2));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios/conformance");
    let context = Context { machine: &machine, compiler: &NoCompiler, settings: &settings };
    let Ok(suite) = Files::read(&[folder], &settings).check(context) else { panic!("a scenario is invalid") };
    let mut outcomes = BTreeSet::new();
    for index in 0..suite.headings.len() {
        let program = suite.case(index).expect("it was valid just now").program;
        for step in program.bodies().flat_map(|(_, body)| body.every_step()) {
            if let Action::Call(call) = &step.action
                && let Some(function) = call.function()
                && call.expect != Expectation::Any
            {
                outcomes.insert((written(function), call.expect.allows(Status::SUCCESS)));
            }
        }
    }
    outcomes
}

#[test]
fn each_modelled_function_has_a_result_and_an_error_in_a_conformance_scenario() {
    let outcomes = expected_outcomes();
    let mut lacking = Vec::new();
    for &function in Function::ALL.iter().filter(|it| it.original() == **it && cpu::is_modelled(**it)) {
        let description = function.description();
        let can_fail = matches!(description.returns, Returns::Status | Returns::FileError | Returns::Count);
        for (succeeds, what) in [(true, "result"), (false, "error")] {
            let is_needed = succeeds || can_fail && !NEVER_REFUSED.contains(&function);
            if description.is_direct() && is_needed && !outcomes.contains(&(written(function), succeeds)) {
                lacking.push(format!("{} has no {what}", written(function).0));
            }
        }
    }
    assert!(lacking.is_empty(), "{}", lacking.join("\n"));
}
