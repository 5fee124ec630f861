//! The keys of a scenario file, outside its steps.

use crate::lowering::{Field, Kind};
use crate::ops::control::routines::ROUTINE_KEYS;
use crate::ops::declarations::KEYS as RESOURCES;
use crate::ops::ipc;
use crate::ops::processes::EXIT;
use crate::ops::processes::signals::HANDLER;
use crate::outcome::Metric;

const CONDITIONS: Kind = Kind::OneOrMany(&Kind::Condition);
const STALL: Field = Field::optional(
    "stall",
    Kind::Duration,
    "The longest that one of the thread's runtime calls may take. The file's is the main thread's.",
);

pub const FILE: &[Field] = &[
    Field::optional("version", Kind::Integer, "The language's version: 1, which is also the default."),
    Field::optional("name", Kind::Text, "The start of each case's id. The default is the file's stem."),
    Field::optional("description", Kind::Text, "What the scenario tests."),
    Field::optional("tags", Kind::OneOrMany(&Kind::Text), "Words to select it by."),
    Field::optional("params", Kind::Map(&Kind::Value), "Named values, in order, which `--set` overrides."),
    Field::optional(
        "matrix",
        Kind::Map(&Kind::OneOrMany(&Kind::Literal)),
        "Each axis with its values, for a case per combination. `exclude` lists conditions that drop one.",
    ),
    Field::optional("requires", CONDITIONS, "Conditions without which the case is skipped."),
    Field::optional(
        "known_failures",
        Kind::List(&Kind::Fields(KNOWN_FAILURE)),
        "Failures that are expected.",
    ),
    Field::optional("runs", Kind::Integer, "Repeat in this many fresh processes. The worst verdict counts."),
    Field::optional("env", Kind::Map(&Kind::Text), "Variables to set in the worker's environment."),
    Field::optional("timeout", Kind::Duration, "The limit through process exit. The default is 60s."),
    Field::optional("warmup", Kind::Duration, "Time from the start of `steps` that metrics leave out."),
    STALL,
    Field::optional("latches", Kind::Declarations(&[]), "Flags that go up once, for every thread to see."),
    Field::optional(
        "counters",
        Kind::Declarations(COUNTER),
        "Totals that threads add to, reported with their rates.",
    ),
    Field::optional("barriers", Kind::Declarations(BARRIER), "Reusable meeting points."),
    Field::optional("gates", Kind::Declarations(&[]), "What `hold` waits at, until `release`."),
    Field::optional(
        "ipc_handles",
        Kind::Declarations(ipc::DECLARATION),
        "Where `ipc_export` leaves a handle for the case's other processes.",
    ),
    Field::optional(
        "signals",
        Kind::Map(&Kind::Fields(HANDLER)),
        "The signals that every process catches, each with what it does.",
    ),
    Field::optional("routines", Kind::Map(&Kind::Fields(ROUTINE_KEYS)), "Named steps."),
    Field::optional("include", Kind::OneOrMany(&Kind::Text), "Files whose routines this one may use."),
    RESOURCES[0],
    RESOURCES[1],
    RESOURCES[2],
    RESOURCES[3],
    RESOURCES[4],
    RESOURCES[5],
    RESOURCES[6],
    Field::optional("setup", Kind::Steps, "The main thread's steps before the groups start."),
    Field::optional("threads", Kind::Map(&Kind::Fields(GROUP)), "Groups of threads, by name."),
    Field::optional("steps", Kind::Steps, "The main thread's steps while the groups run."),
    Field::optional("teardown", Kind::Steps, "The main thread's steps after the groups have been joined."),
    Field::optional("assert", CONDITIONS, "Conditions on counters and histograms, judged after exit."),
    Field::optional(
        "expect_exit",
        Kind::Fields(EXIT),
        "How the process should end. The default is `{code: 0}`.",
    ),
];

/// A file with routines and none but these keys is there to be included, and has no cases.
pub const LIBRARY: [&str; 4] = ["version", "description", "routines", "include"];

pub const OF_STEPS: [&str; 3] = ["setup", "steps", "teardown"];
pub const INDENTED: &str = "if these are the file's own steps, line the key up with `routines`";

pub const STARTS: [&str; 2] = ["auto", "manual"];

pub const GROUP: &[Field] = &[
    Field::required("steps", Kind::Steps, "What each thread does. `thread` is its index in the group."),
    Field::optional("count", Kind::Integer, "How many threads. The default is 1."),
    RESOURCES[0],
    RESOURCES[1],
    RESOURCES[2],
    RESOURCES[3],
    RESOURCES[4],
    RESOURCES[5],
    RESOURCES[6],
    STALL,
    Field::optional("start", Kind::Choice(&STARTS), "`manual` waits for a `start` step."),
    Field::optional("detach", Kind::Condition, "Nobody joins it, and it runs on through exit handlers."),
];

pub const UNITS: [&str; 1] = [Metric::BYTES];

pub const COUNTER: &[Field] = &[Field::optional(
    "unit",
    Kind::Choice(&UNITS),
    "What it counts. Reports show a rate of bytes as MB/s, GB/s and so on, in powers of 1,000.",
)];

pub const BARRIER: &[Field] = &[
    Field::optional(
        "parties",
        Kind::Integer,
        "How many arrivals open it. The default is the threads that name it.",
    ),
    Field::optional("spin", Kind::Condition, "Wait by spinning, not by sleeping."),
    Field::optional(
        "across",
        Kind::Choice(&REACHES),
        "Who meets at it: the `threads` of one process, which is the default, or those of all `processes`.",
    ),
];

pub const REACHES: [&str; 2] = ["threads", "processes"];

pub const FAILURES: [&str; 3] = ["fail", "crash", "hang"];
pub const PHASES: [&str; 2] = ["steps", "exit"];

pub const KNOWN_FAILURE: &[Field] = &[
    Field::required("reason", Kind::Text, "Why it fails, such as a link to the bug."),
    Field::optional("when", Kind::Condition, "Where it applies. The default is everywhere."),
    Field::optional("verdict", Kind::Choice(&FAILURES), "How it fails. The default is any of these."),
    Field::optional("phase", Kind::Choice(&PHASES), "When it fails. The default is either."),
];
