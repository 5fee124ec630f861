//! The commands that describe the runner itself: `functions` and `schema`.

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};

use super::ending::{Ended, complain, print};
use crate::api::Family;
use crate::fuzz::report::FuzzReport;
use crate::manual::{functions, reference, schema};
use crate::outcome::Exit;
use crate::report::{self, harmless};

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
