//! The names that a case starts with: the language's, its axes and its params.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::problem::overridden;
use super::{Context, Pose, Settings};
use crate::api::types::Stream;
use crate::api::{Backend, Release};
use crate::expr::{Expr, Input, Type, Typed};
use crate::lowering::{Emit, Lowering};
use crate::program::Machine;
use crate::scope::{Binding, Owner, Scope};
use crate::span::{Checked, Excerpt, Refusal};
use crate::spec::Entry;

/// Finding it reads several files, which would be most of a small case's planning.
static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// What a scenario reads as `backend`, `runtime_version` and `arch`.
#[derive(Clone, Copy)]
pub struct Guise<'a> {
    pub release: Release,
    pub arch: &'a str,
}

impl<'a> Guise<'a> {
    /// Those that `races` tries in turn, for a case that `requires` another back end than `cpu`.
    pub const VENDORS: [Release; 5] = [
        Release { backend: Backend::Hip, version: 702 },
        Release { backend: Backend::Hip, version: 604 },
        Release { backend: Backend::Hip, version: 603 },
        Release { backend: Backend::Cuda, version: 1300 },
        Release { backend: Backend::Cuda, version: 1209 },
    ];

    pub fn of(machine: &'a Machine) -> Self {
        Self { release: machine.release(), arch: machine.devices.first().map_or("", |device| &device.arch) }
    }
}

/// The language's own names, with an empty layer for the file's.
pub fn built_in(context: Context, Guise { release, arch }: Guise) -> Scope {
    let (machine, Release { backend, version: runtime_version }) = (context.machine, release);
    let mut scope = Scope::new(context.settings.seed, machine.release());
    // A vendor's file is read on `cpu`, and no flag that only one vendor has orders anything.
    scope.drops_lacking_flags =
        machine.runtime.backend == Backend::Cpu && !matches!(context.settings.pose, Pose::Never);
    for (name, text) in [("backend", backend.name()), ("arch", arch), ("os", std::env::consts::OS)] {
        let text = scope.text(text);
        scope.bind(name, Binding::constant(Type::Text, text.into()));
    }
    let integer = |value| Binding::constant(Type::Integer, value);
    let input = |value_type, input| Binding::Value(Typed::new(value_type, Expr::Input(input)));
    for (name, binding) in [
        ("devices", integer(machine.devices.len() as u64)),
        ("runtime_version", integer(runtime_version.into())),
        (
            "runs_binary_kernels",
            Binding::constant(Type::Boolean, (!machine.runtime.skips_binary_kernels).into()),
        ),
        ("cores", integer(*CORES as u64)),
        ("seed", integer(context.settings.seed)),
        ("thread", input(Type::Integer, Input::Thread)),
        ("pid", input(Type::Integer, Input::Pid)),
        ("process", input(Type::Text, Input::Process)),
        ("element", input(Type::Integer, Input::Element)),
        ("null", Binding::Null),
        ("default", Binding::StandardStream(Stream::DEFAULT)),
        ("per_thread", Binding::StandardStream(Stream::PER_THREAD)),
    ] {
        scope.bind(name, binding);
    }
    scope.enter(Owner::File);
    scope
}

/// Binds the params in order, and adds each one's value to `shown`.
pub fn bind_params(
    lowering: &mut Lowering,
    params: &[Entry],
    settings: &Settings,
    shown: &mut BTreeMap<String, String>,
) {
    for (position, param) in params.iter().enumerate() {
        lowering.attempt(|lowering| {
            let binding = value(lowering, param, settings)
                .map_err(|refusal| below(refusal, lowering, &params[position + 1..]))?;
            if let Some(reason) = lowering.scope().take_lacking() {
                shown.insert(param.name().text.to_owned(), "none".to_owned());
                return lowering.scope().declare_lacking(param.name(), binding, reason);
            }
            let value = spelled(&binding, &lowering.scope().texts).ok_or_else(|| {
                param
                    .value
                    .fault("a param's value must be known before the run")
                    .help("it may use axes, facts of the machine, and the params above it")
            })?;
            shown.insert(param.name().text.to_owned(), value);
            lowering.scope().declare(param.name(), binding)
        });
        lowering.scope().excuse(param.name().text);
    }
}

fn value(lowering: &mut Lowering, param: &Entry, settings: &Settings) -> Checked<Binding> {
    let default = lowering.read().passed(&param.value)?;
    let Some((_, written)) = settings.overrides.iter().rfind(|(name, _)| name == param.name().text) else {
        return Ok(default);
    };
    // The default no longer counts.
    lowering.scope().take_lacking();
    let mut read_as = |default: &Binding, text: &str| match default {
        Binding::Value(Typed { value_type: Type::Text, .. }) => {
            Ok(Binding::constant(Type::Text, lowering.scope().text(text).into()))
        }
        Binding::Value(Typed { value_type, .. }) => {
            let text = Excerpt::derived(text, param.key.span);
            Ok(Binding::Value(Typed::new(
                *value_type,
                lowering.read().typed(text)?.into_type(*value_type, text)?,
            )))
        }
        other => param.key.fault(format!("{} cannot be set", other.described())).into(),
    };
    match &default {
        Binding::List(items) if let Some(first) = items.first() => {
            let items = written.trim_start_matches('[').trim_end_matches(']').split(',');
            items.map(|item| read_as(first, item.trim())).collect::<Checked<_>>().map(Binding::List)
        }
        _ => read_as(&default, written),
    }
    .map_err(|refusal| overridden(param.name(), written, refusal))
}

fn below(mut refusal: Refusal, lowering: &mut Lowering, later: &[Entry]) -> Refusal {
    for fault in &mut refusal.0 {
        if lowering.scope().may_suggest()
            && later.iter().any(|param| param.name().text == lowering.read().sources.text(fault.span))
        {
            fault.help = Some("a param can use only those above it: move that one up".to_owned());
        }
    }
    refusal
}

/// A constant as text, for the reports.
fn spelled(binding: &Binding, texts: &[String]) -> Option<String> {
    match binding {
        Binding::Value(Typed { value_type, expr }) => Some(value_type.format(expr.as_constant()?, texts)),
        Binding::List(items) => {
            Some(items.iter().map(|item| spelled(item, texts)).collect::<Option<Vec<_>>>()?.join(","))
        }
        Binding::Null => Some("null".to_owned()),
        Binding::StandardStream(stream) => {
            let name = match *stream {
                Stream::DEFAULT => "default",
                Stream::LEGACY => "legacy",
                _ => "per_thread",
            };
            Some(name.to_owned())
        }
        _ => None,
    }
}
