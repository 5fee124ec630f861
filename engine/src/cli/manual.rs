//! The commands that describe the runner itself: `help`, `functions` and `schema`.

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};

use super::ending::{Ended, complain, print};
use crate::api::Family;
use crate::fuzz::report::FuzzReport;
use crate::manual::{functions, reference, schema, topics};
use crate::outcome::Exit;
use crate::report::{self, harmless};
use crate::span::nearest;

/// Prints all that has the name: `record` is both a command and an op.
pub fn help(commands: &clap::Command, name: Option<&str>) -> Ended {
    // As `--help` gives it, which is short unless some flag has more to say.
    let of_command = |words: &[&str]| {
        let help = commands
            .clone()
            .try_get_matches_from([&[commands.get_name()], words, &["--help"]].concat())
            .err()?
            .render();
        Some(if console::colors_enabled() { help.ansi().to_string() } else { help.to_string() })
    };
    let Some(name) = name else { return print(of_command(&[]).unwrap_or_default()) };
    let of_command = commands.find_subcommand(name).and_then(|_| of_command(&[name]));
    let entries = Vec::from_iter(of_command.into_iter().chain(topics::entries(name)));
    if entries.is_empty() {
        let known = commands
            .get_subcommands()
            .map(clap::Command::get_name)
            .chain(topics::names().map(|it| -> &str { it }));
        let hint = match nearest(name, known) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`scenario-runner schema reference` prints them all".to_owned(),
        };
        let name = harmless(name);
        return Err(complain(
            Exit::Usage,
            format_args!("no command, op, key or function is called `{name}`; {hint}"),
        ));
    }
    print(entries.join("\n"))
}

#[derive(Args)]
pub struct FunctionsOptions {
    /// Only the functions whose names hold this text, in either case
    text: Option<String>,
    /// Print a JSON array, with an entry for each name that a scenario may write
    #[arg(long)]
    json: bool,
}

pub fn functions(options: &FunctionsOptions) -> Ended {
    let text = options.text.as_deref().unwrap_or_default();
    let entries = functions::matching(text);
    if options.json {
        let json = serde_json::to_string_pretty(&entries).expect("they are plain data");
        print(format_args!("{json}\n"))
    } else if entries.is_empty() {
        print(format_args!(
            "No function's name holds `{}`. `call` reaches any other function.\n",
            harmless(text)
        ))
    } else {
        print(functions::listing(&entries))
    }
}

#[derive(Args)]
pub struct SchemaOptions {
    #[arg(value_enum, default_value_t)]
    of: Document,
    /// Print the reference's page of one family of functions
    #[arg(long, value_parser = PossibleValuesParser::new(Family::ALL.iter().map(|family| family.name)))]
    family: Option<String>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Document {
    /// The schema of scenario files
    #[default]
    Scenario,
    /// The schema of the JSON report
    Report,
    /// The schema of known-failure lists
    KnownFailures,
    /// The schema of the JSON report of `fuzz`
    FuzzReport,
    /// Every key, op and status, in Markdown
    Reference,
}

pub fn schema(options: &SchemaOptions) -> Ended {
    let family = Family::ALL.iter().find(|family| options.family.as_deref() == Some(family.name));
    match (options.of, family) {
        (Document::Reference, Some(family)) => print(functions::page(family)),
        (_, Some(_)) => Err(complain(Exit::Usage, "--family goes only with `reference`")),
        (Document::Reference, None) => print(reference::markdown()),
        (Document::Scenario, None) => print(schema::scenario()),
        (Document::Report, None) => print(format_args!("{:#}\n", report::json::schema().as_value())),
        (Document::FuzzReport, None) => {
            print(format_args!("{:#}\n", schemars::schema_for!(FuzzReport).as_value()))
        }
        (Document::KnownFailures, None) => print(format_args!("{:#}\n", schema::known_failures())),
    }
}
