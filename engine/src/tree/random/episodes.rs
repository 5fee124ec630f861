//! The kinds of episode. One that can be wrong asks [`Generator::errs`] whether to be.

use super::super::build::{call, fields, op};
use super::super::model::{Op, Step, Value};
use super::expressions::literal;
use super::{ELEMENTS, Generator};

pub type Episode = fn(&mut Generator) -> Vec<Step>;

pub const FLAT: &[Episode] = &[
    round_trip,
    round_trip,
    arithmetic,
    assertion,
    host_elements,
    status,
    callback,
    attributes,
    host_function,
];
/// These hold other episodes.
pub const NESTING: &[Episode] = &[repeat, conditional, routine];

/// Queues work on the stream that sets `dev`, and gives an expression for each `i32` there.
type Producer = fn(&mut Generator, &str) -> (Vec<Step>, String);

const PRODUCERS: &[Producer] = &[upload, memset_bytes, memset_elements, kernels, direct_memset, direct_rows];

const STREAMS: &[&str] = &["first", "second", "default"];

/// Sets `dev` on one stream, downloads it on another, and checks it.
fn round_trip(generator: &mut Generator) -> Vec<Step> {
    let (producing, copying) = (generator.pick(STREAMS), generator.pick(STREAMS));
    let (mut steps, mut expected) = generator.pick(PRODUCERS)(generator, producing);
    if producing != copying {
        steps.push(op("record", fields([("event", "done"), ("stream", producing)])));
        steps.push(match generator.rng.bool() {
            true => op("wait_event", fields([("stream", copying), ("event", "done")])),
            false => op("sync", "done"),
        });
    }
    steps.push(op("memcpy", fields([("to", "host"), ("from", "dev"), ("stream", copying)])));
    steps.push(if generator.rng.bool() { op("sync", copying) } else { op("sync_device", Value::Empty) });
    if generator.errs() {
        expected += &format!(" + if(element == {}, 1, 0)", generator.rng.i64(0..ELEMENTS));
    }
    steps.push(op("check", fields([("buffer", "host"), ("type", "i32"), ("equals", &expected)])));
    steps
}

fn upload(generator: &mut Generator, stream: &str) -> (Vec<Step>, String) {
    let value = format!("element * {} - {}", generator.small(), generator.small());
    let fill = op("fill", fields([("buffer", "host"), ("type", "i32"), ("value", &value)]));
    // In two parts, for the sake of the offsets.
    let split = generator.rng.i64(1..4 * ELEMENTS).to_string();
    let (dev, host) = (format!("dev + {split}"), format!("host + {split}"));
    let head = op("memcpy", fields([("to", "dev"), ("from", "host"), ("size", &split), ("stream", stream)]));
    let tail = op("memcpy", fields([("to", dev.as_str()), ("from", &host), ("stream", stream)]));
    (vec![fill, head, tail], value)
}

fn memset_bytes(generator: &mut Generator, stream: &str) -> (Vec<Step>, String) {
    let byte = generator.small();
    let step = op("memset", fields([("buffer", "dev"), ("value", &byte), ("stream", stream)]));
    (vec![step], format!("{byte} * 0x01010101"))
}

fn memset_elements(generator: &mut Generator, stream: &str) -> (Vec<Step>, String) {
    let value = format!("-2147483647 + {}", generator.small());
    (
        vec![op(
            "memset",
            fields([("buffer", "dev"), ("type", "i32"), ("value", &value), ("stream", stream)]),
        )],
        value,
    )
}

fn direct_memset(generator: &mut Generator, stream: &str) -> (Vec<Step>, String) {
    let (function, low) = (generator.pick(&["hipMemsetD32Async", "cuMemsetD32Async"]), generator.small());
    let step = call(function, ["dev", &format!("0xffffff00 + {low}"), "len(dev) / 4", stream]);
    (vec![step], format!("-256 + {low}"))
}

/// Uploads the even elements and then the odd ones, each as rows of one element.
fn direct_rows(generator: &mut Generator, stream: &str) -> (Vec<Step>, String) {
    let value = format!("element + {}", generator.small());
    let mut steps = vec![op("fill", fields([("buffer", "host"), ("type", "i32"), ("value", &value)]))];
    for (function, [to, from]) in
        [("hipMemcpy2DAsync", ["dev", "host"]), ("cudaMemcpy2DAsync", ["dev + 4", "host + 4"])]
    {
        let kind = generator.pick(&["hipMemcpyHostToDevice", "cudaMemcpyDefault"]);
        steps.push(call(function, [to, "8", from, "8", "4", "len(dev) / 8", kind, stream]));
    }
    (steps, value)
}

fn kernels(generator: &mut Generator, stream: &str) -> (Vec<Step>, String) {
    let launch = |kernel: &str, [grid, block]: [i64; 2], arguments: &[&str]| {
        let arguments = Value::List(arguments.iter().map(|&argument| argument.into()).collect());
        let [grid, block] = [grid, block].map(|size| size.to_string().into());
        let (kernel, stream) = (kernel.into(), stream.into());
        op(
            "launch",
            fields([
                ("kernel", kernel),
                ("grid", grid),
                ("block", block),
                ("stream", stream),
                ("args", arguments),
            ]),
        )
    };
    let (value, grid, bumps) = (generator.small(), generator.pick(&[1, 2, 4]), generator.rng.i64(1..5));
    let set = launch("set", [grid, ELEMENTS / grid], &["dev", &value, "len(dev) / 4"]);
    let bump = launch("bump", [grid, bumps], &["dev"]);
    (vec![set, bump], format!("{value} + if(element == 0, {}, 0)", grid * bumps))
}

/// The mistake is an overflow, a division by zero or the like.
fn arithmetic(generator: &mut Generator) -> Vec<Step> {
    let has_value = !generator.errs();
    let (expression, name) = (generator.integer(has_value), generator.name());
    let mut steps = vec![op("let", fields([(&name, expression.text)]))];
    if generator.context.may_print {
        steps.push(op("print", format!("{name} is ${{{name}}}, or ${{hex({name})}}: \"%s\\n\"")));
    }
    if let Some(value) = expression.value {
        steps.push(op("assert", format!("{name} == {}", literal(value))));
        generator.context.known.push((name, value));
    }
    steps
}

pub fn each_operator(generator: &mut Generator) -> Vec<Step> {
    let applied = generator.each_operator().into_iter();
    applied.map(|(text, value)| op("assert", format!("{text} == {}", literal(value)))).collect()
}

fn assertion(generator: &mut Generator) -> Vec<Step> {
    let (text, holds) = generator.condition();
    vec![op("assert", if holds != generator.errs() { text } else { format!("not ({text})") })]
}

/// Writes the least or the greatest value of a type, and reads it back. The mistake is to go one further.
fn host_elements(generator: &mut Generator) -> Vec<Step> {
    const LIMITS: &[(&str, i64, i64)] = &[
        ("u8", 0, -1),
        ("u8", 255, 1),
        ("i8", -128, -1),
        ("i16", 32767, 1),
        ("u16", 65535, 1),
        ("i32", i32::MIN as i64, -1),
        ("u32", u32::MAX as i64, 1),
    ];
    let ((scalar, limit, further), (test, holds)) = (generator.pick(LIMITS), generator.condition());
    let written = if generator.errs() { limit + further } else { limit };
    let [chosen, other] = if holds { [written, 1] } else { [1, written] };
    let (value, name) = (format!("if({test}, {chosen}, {other})"), generator.name());
    vec![
        op("fill", fields([("buffer", "host"), ("type", scalar), ("value", &value)])),
        op("read", fields([("buffer", "host + 8"), ("type", scalar)])).with("save", name.as_str()),
        op("assert", format!("{name} == {limit}")),
    ]
}

fn status(generator: &mut Generator) -> Vec<Step> {
    let (step, mut fails) = match generator.rng.bool() {
        true => (op("set_device", "99"), true),
        false => (op("sync", generator.pick(STREAMS)), false),
    };
    fails ^= generator.errs();
    // The runtime would give the error again at a later launch.
    let forget = op("last_error", Value::Empty).with("expect", "any");
    let expected = if fails { "error" } else { "success" };
    if generator.rng.bool() {
        return vec![step.with("expect", expected), forget];
    }
    let name = generator.name();
    vec![
        step.with("save_status", name.as_str()),
        forget,
        op("print", format!("${{{name}}}")),
        op("assert", format!("{name} == {expected}")),
    ]
}

fn callback(generator: &mut Generator) -> Vec<Step> {
    let stream = generator.pick(STREAMS);
    let mut steps = assertion(generator);
    steps.push(op("increment", fields([("counter", "jobs"), ("by", &generator.small())])));
    vec![op("callback", fields([("stream", stream)])).around(steps), op("sync", stream)]
}

fn host_function(generator: &mut Generator) -> Vec<Step> {
    let (stream, steps) = (generator.pick(STREAMS), Value::HostFunction(assertion(generator)));
    vec![
        call("hipLaunchHostFunc", [stream.into(), steps, "null".into()]),
        call("cudaStreamSynchronize", [stream]),
    ]
}

/// Reads a struct that a call has filled in. The mistake is to expect the other kind of memory.
fn attributes(generator: &mut Generator) -> Vec<Step> {
    let (name, is_device) = (generator.name(), generator.rng.bool());
    let expected = if is_device != generator.errs() { "hipMemoryTypeDevice" } else { "cudaMemoryTypeHost" };
    vec![
        call("hipPointerGetAttributes", [name.as_str(), if is_device { "dev + 4" } else { "host" }]),
        op("assert", format!("{name}.type == {expected}")),
    ]
}

fn repeat(generator: &mut Generator) -> Vec<Step> {
    let (times, index) = (generator.rng.u32(..4), generator.name());
    let steps = generator.within(|inner| {
        inner.context.is_reached &= times > 0;
        inner.context.small.push(index.clone());
        inner.episodes(1..3)
    });
    let limit = match times {
        1.. if generator.rng.bool() => ("until", format!("{index} + 1 == {times}")),
        _ => ("times", times.to_string()),
    };
    vec![op("repeat", fields([limit, ("index", index)])).around(steps)]
}

fn conditional(generator: &mut Generator) -> Vec<Step> {
    let (condition, holds) = generator.condition();
    let steps = generator.within(|inner| {
        inner.context.is_reached &= holds;
        inner.episodes(1..3)
    });
    vec![Step::new(Op::Group).with("when", condition).around(steps)]
}

/// Only a finished routine is there to be used, so none uses itself.
fn routine(generator: &mut Generator) -> Vec<Step> {
    let amount = generator.rng.u32(..10).to_string();
    let routine = generator.rng.choice(&generator.scenario.routines);
    Vec::from_iter(routine.map(|it| op("use", it.name.as_str()).with("with", fields([("amount", amount)]))))
}

/// It may fail. What it prints shows whether two runs agree until then.
pub fn reckless_arithmetic(generator: &mut Generator) -> Vec<Step> {
    let text = if generator.rng.bool() { generator.mixed_number() } else { generator.mixed_condition() };
    vec![op("print", format!("${{{text}}}"))]
}
