//! The `leak_check` op: a loop that is sampled as it goes.

use crate::api::Function;
use crate::expr::{Element, Expr, Place, Slot, Type};
use crate::lowering::{Emit, Field, Fields, Kind, Lowering, Op, STATUS_KEYS, lower_steps};
use crate::program::{Action, Argument, Growth, Holds, Leakable, ProcessFact, Repeat, STRETCHES};
use crate::span::{Checked, Excerpt};

const FIGURES: [(&str, Leakable); 4] = [
    ("rss", Leakable::HostMemory),
    ("device_memory", Leakable::DeviceMemory),
    ("fds", Leakable::Descriptors),
    ("threads", Leakable::Threads),
];

pub const OP: Op = Op {
    name: "leak_check",
    doc: "Repeats its steps, and fails if [the use of memory, file descriptors or threads keeps \
          growing](assertions.md#leaks). Each run through the steps is a pass.",
    example: "{leak_check: {times: 1000, rss: 64, fds: 0}, steps: [{sync: s}]}",
    fields: &[
        Field::required(
            "times",
            Kind::Integer,
            "How many passes to measure, after the warm-up. It must be at least 5.",
        ),
        Field::optional(
            "warmup",
            Kind::Integer,
            "How many passes to make before measuring starts. The default is 100.",
        ),
        Field::optional(
            "rss",
            Kind::Number,
            "How many bytes of resident memory the process may gain in each pass.",
        ),
        Field::optional(
            "device_memory",
            Kind::Number,
            "How many more bytes may be in use on the current device after each pass.",
        ),
        Field::optional(
            "fds",
            Kind::Number,
            "How many open file descriptors the process may gain in each pass.",
        ),
        Field::optional("threads", Kind::Number, "How many OS threads the process may gain in each pass."),
    ],
    calls: &[Function::MemGetInfo],
    means: &[Function::MemGetInfo],
    beside: &[Field::required("steps", Kind::Steps, "The steps to repeat.")],
    lower: leak_check,
    ..Op::PLAIN
};

/// How many passes warm up, and how many each stretch has.
fn passes(lowering: &mut Lowering, fields: &Fields) -> Checked<(u64, u64)> {
    const USUAL_WARMUP: u32 = 100;
    let times = lowering.read().count(&fields["times"], u32::MAX, "passes")?;
    if times < STRETCHES && !lowering.is_dead() {
        return fields["times"].fault(format!("it takes at least {STRETCHES} passes to show growth")).into();
    }
    let warmup = fields.map("warmup", |node| lowering.read().count(node, u32::MAX, "passes"))?;
    Ok((u64::from(warmup.unwrap_or(USUAL_WARMUP)) + u64::from(times % STRETCHES), (times / STRETCHES).into()))
}

fn leak_check(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    for (key, _) in STATUS_KEYS {
        if let Some(node) = fields.get(key) {
            return node.fault(format!("`{key}` goes on the steps inside a `leak_check`")).into();
        }
    }
    let (warmup, passes) = passes(lowering, fields)?;
    let mut figures = Vec::new();
    for (key, of) in FIGURES {
        let Some(allowed) = fields.map(key, |node| lowering.read().value(node, Type::Float))? else {
            continue;
        };
        let (name, holds) = (Excerpt::derived(key, fields.span), Holds::Value(Type::Integer));
        let samples = lowering.scope().frame().allocate(name, "_samples", Some(STRETCHES + 1), holds)?;
        figures.push(Growth { of, samples, passes, allowed });
    }
    if figures.is_empty() {
        let fault = fields.fault("`leak_check` needs a figure: `rss`, `device_memory`, `fds` or `threads`");
        return fault.help("each says how much a pass may add: `fds: 0`").into();
    }

    // Stretch 0 is the warm-up.
    let stretch = lowering.temporary("stretch", Holds::Value(Type::Integer))?;
    let pass = lowering.temporary("pass", Holds::Value(Type::Integer))?;
    let repeat = |times, index, steps| {
        Action::Repeat(Box::new(Repeat { times: Some(times), duration: None, until: None, index, steps }))
    };
    let steps = lowering.collect_block(|lowering| {
        let steps = lowering.collect(|lowering| lower_steps(lowering, &fields["steps"]));
        let times = Expr::If(Box::new([Expr::Slot(stretch), Expr::Constant(passes), Expr::Constant(warmup)]));
        lowering.emit(repeat(times, pass, steps));
        figures.iter().for_each(|figure| sample(lowering, figure, stretch));
        Ok(())
    });
    lowering.emit(repeat(Expr::Constant((STRETCHES + 1).into()), stretch, steps));
    figures.into_iter().for_each(|figure| lowering.emit(Action::JudgeGrowth(Box::new(figure))));
    Ok(())
}

fn sample(lowering: &mut Lowering, figure: &Growth, stretch: Slot) {
    let element = Element { first: figure.samples, length: STRETCHES + 1, index: Expr::Slot(stretch) };
    let into = Place::Element(Box::new(element));
    let fact = match figure.of {
        Leakable::HostMemory => ProcessFact::ResidentMemory,
        Leakable::Descriptors => ProcessFact::Descriptors,
        Leakable::Threads => ProcessFact::Threads,
        Leakable::DeviceMemory => {
            lowering.call(Function::MemGetInfo, [Argument::Output(Some(into)), Argument::Output(None)]);
            return;
        }
    };
    lowering.emit(Action::ProcessInfo { fact, into });
}
