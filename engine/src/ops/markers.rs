//! Ops that annotate a profiler's timeline.

use crate::api::Function;
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op, lower_steps};
use crate::program::Argument;
use crate::span::Checked;

const TEXT: Field = Field::required("text", Kind::Text, "What the profiler shows.");

pub static FAMILY: Family = Family {
    title: "Markers",
    ops: &[
        Op {
            name: "mark",
            doc: "Adds a marker to a profiler's timeline, through ROCTX or NVTX. If that library is not \
                  installed, the step does nothing, and the report says so.",
            example: "mark: uploaded",
            fields: &[TEXT],
            calls: &[Function::Mark],
            lower: |lowering, fields| annotate(lowering, fields, Function::Mark),
            ..Op::PLAIN
        },
        Op {
            name: "range",
            doc: "Wraps its steps in a ROCTX or NVTX range, which a profiler shows on its timeline.",
            example: "{range: \"job ${jobs}\", steps: [{sync: s}]}",
            fields: &[TEXT],
            calls: &[Function::RangePush, Function::RangePop],
            beside: &[Field::required("steps", Kind::Steps, "The steps inside the range.")],
            lower: |lowering, fields| {
                lowering.attempt(|lowering| annotate(lowering, fields, Function::RangePush));
                lower_steps(lowering, &fields["steps"])?;
                lowering.call(Function::RangePop, []);
                Ok(())
            },
            ..Op::PLAIN
        },
    ],
};

fn annotate(lowering: &mut Lowering, fields: &Fields, function: Function) -> Checked<()> {
    let text = lowering.read().template(&fields["text"])?;
    lowering.call(function, [Argument::Text(text)]);
    Ok(())
}
