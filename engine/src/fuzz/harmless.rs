//! The differences that are no finding: those in the list that ships, and those in the lists of `--harmless`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::draft::Call;
use super::judge::Difference;
use super::seen::{NOT_READY, SUCCESS};
use crate::api::{Backend, Status};
use crate::lowering::{Field, Fields, Kind};
use crate::plan::lists::{self, Format, PATTERNS, Platforms, each, text};
use crate::plan::{Problem, pattern};
use crate::program::Machine;
use crate::span::{Checked, Sources};
use crate::spec::Node;

const SHIPPED: &str = include_str!("harmless.yaml");
/// Stands for any status but `success` and `not_ready`.
const ERROR: &str = "error";

const FORMAT: Format = Format {
    noun: "harmless-difference list",
    file: &[lists::VERSION, Field::required("harmless", Kind::List(&Kind::Fields(ENTRY)), "The entries.")],
};

const ENTRY: &[Field] = &[
    Field::required("function", PATTERNS, "Either vendor's names, in which `*` stands for any text."),
    Field::required("reason", Kind::Text, "Why the difference does no harm."),
    Field::optional("expected", PATTERNS, "Only if the control gives one of these statuses, or any `error`."),
    Field::optional("got", PATTERNS, "The same for the runtime under test."),
    Field::optional("output", PATTERNS, "The outputs that may differ, in place of the status."),
    Field::optional("state", PATTERNS, "Only for a call with one of these states."),
    lists::BACKEND,
    lists::OS,
    lists::ARCH,
    lists::RUNTIME_VERSION,
];

pub struct Harmless(Vec<Entry>);

struct Entry {
    functions: Vec<String>,
    expected: Vec<String>,
    got: Vec<String>,
    outputs: Vec<String>,
    states: Vec<String>,
    platforms: Platforms,
}

impl Harmless {
    /// The list that ships is about two vendors, so it does not count between two builds of one runtime.
    pub fn read(paths: &[PathBuf], tested: &Machine, control: &Machine) -> Result<Self, Vec<Problem>> {
        let mut entries = FORMAT.parse(Path::new("harmless.yaml"), SHIPPED.to_owned(), Entry::read)?;
        entries.retain(|_| tested.runtime.backend != control.runtime.backend);
        for path in paths {
            entries.extend(FORMAT.read(path, Entry::read)?);
        }
        entries.retain(|entry| entry.platforms.include(tested));
        Ok(Self(entries))
    }

    /// A crash, a hang and wrong data never are.
    pub fn covers(&self, difference: &Difference, call: &Call) -> bool {
        !difference.class.is_grave() && self.0.iter().any(|entry| entry.covers(difference, call))
    }
}

impl Entry {
    fn read(node: &Node, _: &Arc<Sources>) -> Checked<Self> {
        node.map("a map with `function` and `reason`")?;
        let fields = Fields::read("harmless", node.span, node, ENTRY);
        let fields = fields.verify()?;
        text(&fields["reason"])?;
        Ok(Self {
            functions: each(fields, "function", function)?,
            expected: each(fields, "expected", status)?,
            got: each(fields, "got", status)?,
            outputs: each(fields, "output", text)?,
            states: each(fields, "state", text)?,
            platforms: Platforms::read(fields)?,
        })
    }

    fn covers(&self, difference: &Difference, call: &Call) -> bool {
        let any = |patterns: &[String], text: &str| patterns.iter().any(|it| pattern::matches(it, text));
        let allows = |statuses: &[String], status: &str| {
            let is_an_error = ![SUCCESS, NOT_READY].contains(&status);
            statuses.is_empty() || statuses.iter().any(|it| it == status || it == ERROR && is_an_error)
        };
        let mut names =
            call.function.description().names().chain(call.function.original().description().names());
        let is_about_it = match &difference.output {
            Some(output) => any(&self.outputs, output),
            None => {
                self.outputs.is_empty()
                    && allows(&self.expected, &difference.expected)
                    && allows(&self.got, &difference.got)
            }
        };
        is_about_it
            && names.any(|name| any(&self.functions, name))
            && (self.states.is_empty() || call.states.iter().any(|state| any(&self.states, state)))
    }
}

fn function(node: &Node) -> Checked<String> {
    let written = text(node)?;
    let names = || crate::api::Function::ALL.iter().flat_map(|function| function.description().names());
    match names().any(|name| pattern::matches(&written, name)) {
        true => Ok(written),
        false => node.fault(format!("`{written}` matches no function")).suggest(&written, names()).into(),
    }
}

/// Its portable name.
fn status(node: &Node) -> Checked<String> {
    let written = text(node)?;
    match Status::from_name(&written, Backend::Cpu) {
        Some(status) => Ok(status.name(Backend::Cpu)),
        None if written == ERROR => Ok(written),
        None => {
            let names = Vec::from_iter(crate::api::status::all().map(|named| named.portable()));
            node.fault(format!("unknown status `{written}`"))
                .suggest(&written, names.iter().map(String::as_str))
                .into()
        }
    }
}
