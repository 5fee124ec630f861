//! How a key of a map is declared.

use crate::api::constants::Constant;

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub doc: &'static str,
    pub is_required: bool,
}

impl Field {
    pub const fn required(name: &'static str, kind: Kind, doc: &'static str) -> Self {
        Self { name, kind, doc, is_required: true }
    }

    pub const fn optional(name: &'static str, kind: Kind, doc: &'static str) -> Self {
        Self { name, kind, doc, is_required: false }
    }

    /// `save`, for an op that has this result.
    pub const fn save(result: &'static str) -> Self {
        Self::optional("save", Kind::Name, result)
    }

    pub const OUT: Self =
        Self::optional("out", Kind::Null, "Write `out: null` to pass a null pointer for the call's output.");
}

/// What a field holds.
#[derive(Clone, Copy)]
pub enum Kind {
    Integer,
    /// An integer of bytes.
    Size,
    Number,
    Duration,
    Condition,
    /// An expression of any type, `{text: …}`, or a list of them.
    Value,
    /// A number, text, a list or a map, with nothing computed.
    Literal,
    Text,
    /// A name that this defines.
    Name,
    /// The name of such a thing.
    Handle(&'static str),
    Choice(&'static [&'static str]),
    /// One of these by name, or a raw integer.
    Constant(&'static [Constant]),
    /// Any of these by name, or raw integers.
    Flags(&'static [Constant]),
    /// What `expect` takes.
    Statuses,
    Null,
    Steps,
    /// A direct call's, as they are written.
    Arguments,
    /// A buffer, a number or a struct.
    KernelArgument,
    List(&'static Kind),
    OneOrMany(&'static Kind),
    /// From names that the user picks.
    Map(&'static Kind),
    Fields(&'static [Field]),
    /// A list of names, or a map from each name to these options.
    Declarations(&'static [Field]),
    /// The same, where the options are `count` and all but the first of these fields.
    Resources(&'static [Field]),
    Either(&'static [Kind]),
    /// One of these, or a map from back ends and their versions to one each.
    ByBackend(&'static Kind),
}

/// The keys of a step that need its call to have a status, each with what it does with that.
pub const STATUS_KEYS: [(&str, &str); 2] = [("expect", "expect"), ("save_status", "save")];

/// The keys that any step may have. An op adds its own, such as `save`.
pub const STEP_KEYS: &[Field] = &[
    Field::optional("when", Kind::Condition, "Run the step only if this is true."),
    Field::optional(
        "expect",
        Kind::Statuses,
        "The statuses that the step's call may return. The default is `success`.",
    ),
    Field::optional(
        "save_status",
        Kind::Name,
        "Store the status of the step's call under this name. The step then accepts any status, unless it \
         also has `expect`.",
    ),
    Field::optional("within", Kind::Duration, "Fail if the step took longer than this."),
    Field::optional(
        "measure",
        Kind::Name,
        "Record the step's duration in the histogram with this name. The report shows it, and the file's \
         `assert` can test it.",
    ),
    Field::optional(
        "new_threads",
        Kind::Name,
        "Give this name to the OS threads that appeared during the step, for use in `suspend`, `resume` and \
         `kill`. The scenario's own threads are not included.",
    ),
    Field::optional(
        "racy",
        Kind::Condition,
        "If true, `scenario-runner races` does not report this step. Use it for a deliberate misuse.",
    ),
];
