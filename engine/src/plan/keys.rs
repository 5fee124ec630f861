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
    "How long one runtime call may take before the case counts as a hang. At the top of the file it applies \
     to the main thread, and in a thread group to that group's threads.",
);

pub const FILE: &[Field] = &[
    Field::optional(
        "version",
        Kind::Integer,
        "The version of the scenario language. The only version is 1, which is the default.",
    ),
    Field::optional(
        "name",
        Kind::Text,
        "The scenario's name, which each case's id starts with. The default is the file's name without its \
         extension.",
    ),
    Field::optional("description", Kind::Text, "What the scenario tests."),
    Field::optional(
        "tags",
        Kind::OneOrMany(&Kind::Text),
        "Words by which the command line can select this scenario.",
    ),
    Field::optional(
        "params",
        Kind::Map(&Kind::Value),
        "Named values for use in expressions. Each may use the ones above it. `--set NAME=VALUE` overrides \
         one.",
    ),
    Field::optional(
        "matrix",
        Kind::Map(&Kind::OneOrMany(&Kind::Literal)),
        "Names, each with a list of values. The scenario runs as one case for each combination of values. \
         `exclude` lists conditions, and a combination that meets one is left out.",
    ),
    Field::optional("requires", CONDITIONS, "Conditions that must all be true, or else the case is skipped."),
    Field::optional(
        "known_failures",
        Kind::List(&Kind::Fields(KNOWN_FAILURE)),
        "Failures that you already know about. A case that fails in one of these ways gets the verdict \
         `known_failure`.",
    ),
    Field::optional(
        "runs",
        Kind::Integer,
        "How many times to run each case, each time in a fresh process. The case gets the worst verdict of \
         its runs.",
    ),
    Field::optional(
        "env",
        Kind::Map(&Kind::Text),
        "Environment variables to set for the process that runs the case.",
    ),
    Field::optional(
        "timeout",
        Kind::Duration,
        "How long a case may take, including the exit of its process, before it counts as a hang. The \
         default is 60s.",
    ),
    Field::optional(
        "warmup",
        Kind::Duration,
        "Counters and histograms ignore what happens during this much time from the start of `steps`.",
    ),
    STALL,
    Field::optional(
        "latches",
        Kind::Declarations(&[]),
        "Flags that all threads share. Each is false until a `raise` step sets it, and then stays true.",
    ),
    Field::optional(
        "counters",
        Kind::Declarations(COUNTER),
        "Totals that any thread can add to with `increment`. The report shows each total and its rate per \
         second.",
    ),
    Field::optional(
        "barriers",
        Kind::Declarations(BARRIER),
        "Barriers at which threads wait for each other, with the `barrier` step. Each can be used many \
         times.",
    ),
    Field::optional(
        "gates",
        Kind::Declarations(&[]),
        "Gates for blocking streams. A `hold` step keeps a stream busy until a `release` step opens the \
         gate.",
    ),
    Field::optional(
        "ipc_handles",
        Kind::Declarations(ipc::DECLARATION),
        "Slots in which `ipc_export` stores an IPC handle, so that the case's other processes can open it.",
    ),
    Field::optional(
        "signals",
        Kind::Map(&Kind::Fields(HANDLER)),
        "The signals that every process of the case catches, each with what its handler does.",
    ),
    Field::optional(
        "routines",
        Kind::Map(&Kind::Fields(ROUTINE_KEYS)),
        "Named lists of steps, for `use` or `spawn` to run.",
    ),
    Field::optional("include", Kind::OneOrMany(&Kind::Text), "Files whose routines this one may use."),
    Field::optional(
        "extends",
        Kind::OneOrMany(&Kind::Text),
        "Files whose params, resources, kernels and routines this one takes over. Its own declarations win.",
    ),
    RESOURCES[0],
    RESOURCES[1],
    RESOURCES[2],
    RESOURCES[3],
    RESOURCES[4],
    RESOURCES[5],
    RESOURCES[6],
    Field::optional("setup", Kind::Steps, "Steps that the main thread runs before the thread groups start."),
    Field::optional(
        "threads",
        Kind::Map(&Kind::Fields(GROUP)),
        "Thread groups, by name. The threads of a group all run the same steps.",
    ),
    Field::optional("steps", Kind::Steps, "Steps that the main thread runs while the thread groups run."),
    Field::optional(
        "teardown",
        Kind::Steps,
        "Steps that the main thread runs after it has joined the thread groups.",
    ),
    Field::optional(
        "assert",
        CONDITIONS,
        "Conditions on counters and on the histograms that `measure` fills. They are checked after the \
         process has exited.",
    ),
    Field::optional(
        "expect_exit",
        Kind::Fields(EXIT),
        "How the process should end. The default is `{code: 0}`.",
    ),
];

/// A file with routines and none but these keys is there to be included, and has no cases.
pub const LIBRARY: [&str; 5] = ["version", "description", "routines", "include", "extends"];

/// What `extends` takes over besides routines. Of `threads`, it takes only the groups with `start: manual`.
pub const INHERITED: [&str; 14] = [
    "params",
    "latches",
    "counters",
    "barriers",
    "gates",
    "ipc_handles",
    "device",
    "streams",
    "events",
    "buffers",
    "kernels",
    "files",
    "handles",
    "threads",
];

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
    Field::optional(
        "start",
        Kind::Choice(&STARTS),
        "With `auto`, the default, the group starts after `setup`. With `manual`, a `start` step starts it.",
    ),
    Field::optional(
        "detach",
        Kind::Condition,
        "If true, the runner does not join the group, and its threads keep running while the process exits.",
    ),
];

pub const UNITS: [&str; 1] = [Metric::BYTES];

pub const COUNTER: &[Field] = &[Field::optional(
    "unit",
    Kind::Choice(&UNITS),
    "What the counter counts. With `bytes`, reports show its rate in MB/s, GB/s and so on, in powers of \
     1,000.",
)];

pub const BARRIER: &[Field] = &[
    Field::optional(
        "parties",
        Kind::Integer,
        "How many threads must arrive before the barrier opens. The default is the number of threads that \
         have a `barrier` step for it.",
    ),
    Field::optional("spin", Kind::Condition, "If true, threads spin while they wait, instead of sleeping."),
    Field::optional(
        "across",
        Kind::Choice(&REACHES),
        "With `threads`, the default, the barrier is for the threads of one process. With `processes`, it is \
         for the threads of all the case's processes.",
    ),
];

pub const REACHES: [&str; 2] = ["threads", "processes"];

pub const FAILURES: [&str; 3] = ["fail", "crash", "hang"];
pub const PHASES: [&str; 2] = ["steps", "exit"];

pub const KNOWN_FAILURE: &[Field] = &[
    Field::required("reason", Kind::Text, "Why it fails, such as a link to the bug."),
    Field::optional(
        "when",
        Kind::Condition,
        "The condition under which the failure is expected, such as a back end or a version. By default it \
         is always expected.",
    ),
    Field::optional(
        "verdict",
        Kind::Choice(&FAILURES),
        "The verdict that the failure gives. By default, any of the three matches.",
    ),
    Field::optional(
        "phase",
        Kind::Choice(&PHASES),
        "Whether the failure comes during the steps or while the process exits. By default, either matches.",
    ),
];
