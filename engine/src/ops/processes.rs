//! Ops on processes.

use super::{Family, Field, Kind, Op, data};
use crate::expr::Type;
use crate::program::{Action, ProcessFact};

const FACTS: [ProcessFact; 3] = [ProcessFact::ResidentMemory, ProcessFact::Descriptors, ProcessFact::Threads];
const FACT_NAMES: [&str; 3] = ["rss", "fds", "threads"];

pub static FAMILY: Family = Family {
    title: "Processes",
    ops: &[Op {
        name: "process_info",
        doc: "Asks the operating system about this process.",
        example: "{process_info: rss, save: before}",
        fields: &[Field::required(
            "of",
            Kind::Choice(&FACT_NAMES),
            "Resident bytes, open descriptors, or OS threads.",
        )],
        beside: &[Field::required("save", Kind::Name, "The figure.")],
        lower: |lowering, fields| {
            let fact = FACTS[lowering.choice(&fields["of"], "figure", &FACT_NAMES)?];
            let into = data::result(lowering, fields, Type::Integer)?;
            lowering.emit(Action::ProcessInfo { fact, into });
            Ok(())
        },
        ..Op::PLAIN
    }],
};
