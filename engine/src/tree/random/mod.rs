//! Random programs for the property tests. Each is valid, and does the same on every run.
//!
//! A program is a row of *episodes*: a few steps that leave nothing queued, and so can stand anywhere. To generate
//! something new, add a function to a table in `episodes.rs`.

mod episodes;
mod expressions;

use fastrand::Rng;

use super::build::{fields, map, op};
use super::model::{Body, Scenario, Step, Value};

/// Of each buffer, as `i32`.
const ELEMENTS: i64 = 64;

pub struct Program {
    pub scenario: Scenario,
    /// None if it has arithmetic that the generator cannot work out.
    #[allow(dead_code, reason = "only the tests of the binary run a program")]
    pub passes: Option<bool>,
}

/// Of four seeds in a row, two pass, one has a mistake, and one ends with arithmetic that may fail.
pub fn program(seed: u64) -> Program {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        scenario: Scenario::default(),
        context: Context { may_print: true, is_reached: true, ..Context::default() },
        names: 0,
        owes_mistake: seed % 4 == 1,
    };
    let is_reckless = seed % 4 == 3;
    generator.fill(is_reckless);
    Program { scenario: generator.scenario, passes: (!is_reckless).then_some(seed % 4 != 1) }
}

struct Generator {
    rng: Rng,
    scenario: Scenario,
    context: Context,
    /// How many it has made up.
    names: usize,
    owes_mistake: bool,
}

/// What holds where the next step will stand.
#[derive(Clone, Default)]
struct Context {
    /// How many lists of steps are around it.
    depth: u32,
    /// False where another thread may be running, since a failure there would cut the output anywhere.
    may_print: bool,
    /// Whether the step is sure to run, unless an earlier one fails.
    is_reached: bool,
    /// The integers whose values the generator knows, though the planner does not.
    known: Vec<(String, i64)>,
    /// Names of integers from 0 to 9, such as a loop's index.
    small: Vec<String>,
}

impl Generator {
    fn fill(&mut self, is_reckless: bool) {
        self.declare_resources_in_main();
        let mut setup = self.edge_values();
        setup.extend((0..3).flat_map(|_| episodes::each_operator(self)));
        self.scenario.setup = setup;
        for _ in 0..self.rng.u32(1..3) {
            let routine = self.routine();
            self.scenario.routines.push(routine);
        }
        for _ in 0..self.rng.u32(0..3) {
            let group = self.group();
            self.scenario.threads.push(group);
        }
        self.scenario.steps = self.within(|this| {
            this.context.may_print = this.scenario.threads.is_empty();
            this.episodes(4..8)
        });
        let mut last = self.episodes(2..5);
        while self.owes_mistake {
            last.extend(self.episodes(1..2));
        }
        if is_reckless {
            last.extend((0..12).flat_map(|_| episodes::reckless_arithmetic(self)));
        }
        last.push(op("print", "${jobs} jobs"));
        self.scenario.teardown = last;
    }

    fn declare_resources_in_main(&mut self) {
        let via = self.pick(&["data", "registered"]);
        let kernel = |name| (name, fields([("builtin", name), ("via", via)]));
        let keys = &mut self.scenario.keys;
        keys.set("counters", Value::List(vec!["jobs".into()]));
        keys.0.extend(resources());
        keys.set("kernels", fields(["set", "bump"].map(kernel)));
    }

    /// Each is read from a buffer, so that the planner cannot fold it.
    fn edge_values(&mut self) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut read = |name: &str, scalar: &str, bits: i64| {
            steps.push(op(
                "fill",
                fields([("buffer", "host"), ("type", "i64"), ("value", &format!("{bits:#x}"))]),
            ));
            steps.push(op("read", fields([("buffer", "host"), ("type", scalar)])).with("save", name));
        };
        for _ in 0..4 {
            let (name, value) = (self.name(), self.pick(expressions::EDGES));
            read(&name, "i64", value);
            self.context.known.push((name, value));
        }
        read("wide", "u64", self.pick(expressions::EDGES));
        read("real", "f64", self.pick(expressions::FLOAT_EDGES).to_bits() as i64);
        steps
    }

    /// It may be used anywhere or nowhere, and works on its caller's resources.
    fn routine(&mut self) -> Body {
        let (name, param) = (self.name(), "amount".to_owned());
        let keys = map([("params", Value::List(vec![param.as_str().into()]))]);
        let steps = self.within(|this| {
            (this.context.may_print, this.context.is_reached) = (false, false);
            this.context.small.push(param);
            this.episodes(1..3)
        });
        Body { name, keys, steps }
    }

    fn group(&mut self) -> Body {
        let (name, mut keys) = (self.name(), map([("count", self.rng.u32(1..4).to_string())]));
        keys.0.extend(resources());
        let steps = self.within(|this| {
            this.context.may_print = false;
            this.context.small.push("thread".to_owned());
            this.episodes(1..4)
        });
        Body { name, keys, steps }
    }

    fn episodes(&mut self, count: std::ops::Range<u32>) -> Vec<Step> {
        let mut steps = Vec::new();
        for _ in 0..self.rng.u32(count) {
            let nests = self.context.depth < 3 && self.rng.u32(..4) == 0;
            steps.extend(self.pick(if nests { episodes::NESTING } else { episodes::FLAT })(self));
        }
        steps
    }

    /// Makes an inner list of steps. What `make` changes in the context ends with it.
    fn within(&mut self, make: impl FnOnce(&mut Self) -> Vec<Step>) -> Vec<Step> {
        let outer = self.context.clone();
        self.context.depth += 1;
        let steps = make(self);
        self.context = outer;
        steps
    }

    /// Whether the caller is to make the program's one mistake.
    fn errs(&mut self) -> bool {
        let errs = self.owes_mistake && self.context.is_reached && self.rng.u32(..10) == 0;
        self.owes_mistake &= !errs;
        errs
    }

    /// A new one. The first few mean something in C++.
    fn name(&mut self) -> String {
        const AWKWARD: [&str; 8] = ["int", "errno", "class", "std", "free", "stdout", "new", "NULL"];
        self.names += 1;
        match AWKWARD.get(self.names - 1) {
            Some(&awkward) if self.rng.bool() => awkward.to_owned(),
            _ => format!("v{}", self.names),
        }
    }

    /// An expression from 0 to 99.
    fn small(&mut self) -> String {
        let constant = self.rng.u32(..90);
        match self.rng.choice(&self.context.small) {
            Some(name) if self.rng.bool() => format!("({name} + {constant})"),
            _ => constant.to_string(),
        }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }
}

/// Every thread has its own, under the same names.
fn resources() -> Vec<(String, Value)> {
    let size = (4 * ELEMENTS).to_string();
    let buffer = |memory| fields([("size", size.as_str()), ("memory", memory)]);
    let streams = fields([("first", Value::Empty), ("second", fields([("flags", "non_blocking")]))]);
    let buffers = fields([("dev", buffer("device")), ("host", buffer("pinned"))]);
    map([("streams", streams), ("events", Value::List(vec!["done".into()])), ("buffers", buffers)]).0
}
