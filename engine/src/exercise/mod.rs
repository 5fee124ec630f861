//! Drives the front end with any input, for the property tests and the fuzzer. A panic is the finding.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use crate::api::Backend;
use crate::explain::explain;
use crate::expr::{self, Environment, Fault, Input, Slot, Type};
use crate::plan::{Context, Files, Settings};
use crate::program::{Device, Machine, NoCompiler, Runtime};
use crate::scope::Scope;
use crate::span::{Checked, Excerpt, Sources};

/// The values of `a`, `b` and `c`, which are only known at run time.
struct Variables([i64; 3]);

impl Environment for Variables {
    fn load(&self, slot: Slot) -> u64 {
        self.0[slot.index as usize] as u64
    }

    fn input(&self, _: Input) -> Result<u64, Fault> {
        Ok(0)
    }
}

fn evaluate(text: Excerpt, variables: [i64; 3]) -> Checked<(Type, Result<u64, Fault>)> {
    let mut scope = Scope::new(0, crate::api::Release::CPU);
    for name in ["a", "b", "c"] {
        scope.variable(Excerpt::derived(name, text.span), Type::Integer)?;
    }
    let typed = expr::check(&expr::parse(text)?, &mut scope)?;
    Ok((typed.value_type, typed.expr.evaluate(&Variables(variables))))
}

/// Parses, checks and evaluates an expression, or draws its faults.
pub fn expression(text: &str) {
    let mut sources = Sources::default();
    let file = sources.add("expression".into(), text.to_owned());
    let span = crate::span::Span { file, start: 0, end: text.len() as u32 };
    if let Err(refusal) = evaluate(Excerpt { text, span, verbatim: true }, [0, -1, i64::MAX]) {
        let sources = Arc::new(sources);
        refusal.0.iter().for_each(|fault| assert!(fault.render(&sources, false).contains("expression:")));
    }
}

fn imagined(backend: Backend, devices: u32) -> Machine {
    let device =
        || Device { name: String::new(), arch: "sm_90".to_owned(), identity: String::new(), memory: 0 };
    Machine {
        runtime: Runtime { backend, ..Runtime::cpu(devices, crate::cpu::DEFAULT_WARP_SIZE) },
        runtime_version: 1300,
        libraries: Vec::new(),
        devices: (0..devices).map(|_| device()).collect(),
        compiler: None,
        warnings: Vec::new(),
    }
}

/// Plans and explains a file's cases, or draws its faults. Says whether it was valid.
pub fn scenario(path: &Path) -> bool {
    // CUDA, since it needs the most from the planner.
    static MACHINE: LazyLock<Machine> = LazyLock::new(|| imagined(Backend::Cuda, 1));
    let settings = Settings::default();
    match Files::read(&[path.to_owned()], &settings).check(Context {
        machine: &MACHINE,
        compiler: &NoCompiler,
        settings: &settings,
    }) {
        Ok(suite) => {
            for (index, heading) in suite.headings.iter().enumerate().take(4) {
                assert!(explain(&suite.case(index).expect("it was valid just now")).starts_with(&heading.id));
            }
            true
        }
        Err(problems) => {
            assert!(!problems.is_empty(), "the file was refused without a reason");
            problems.iter().take(4).for_each(|problem| assert!(problem.render(false).contains('×')));
            false
        }
    }
}

// On Windows `cpu` has no file library.
#[cfg(all(test, unix))]
mod conformance;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod round_trip;
