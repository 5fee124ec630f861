//! A call in C++, with the check of its status and what follows from it.

mod arguments;
mod kernel_arguments;
mod stated;

use self::arguments::Arguments;
use super::literals::status_name;
use super::writer::Writer;
use crate::api::{Backend, Library, Returns, Status};
use crate::expr::Place;
use crate::program::{Argument, Call, Callee, Expectation, Step};

/// How to write the steps inside a call.
#[derive(Clone, Copy)]
pub struct Inner {
    pub steps: fn(&mut Writer, &[Step]),
    /// Declares a host function's data, and gives its name.
    pub callback: fn(&mut Writer, &[Step]) -> String,
}

/// Whether it is one of those that a compiler makes.
pub fn is_registration(call: &Call) -> bool {
    matches!(call.callee, Callee::Described(function) if function.description().is_compilers_hook())
}

/// The image that it registers, if it is the first of those.
pub fn registered_image(call: &Call) -> Option<u32> {
    if let [Argument::FatBinary(image)] = call.arguments[..] { Some(image) } else { None }
}

pub fn write(writer: &mut Writer, call: &Call, inner: Inner) {
    let (made, saves) = match &call.callee {
        Callee::Stated(callee) => stated::write(writer, callee, &call.arguments),
        // The step before it has skipped the case.
        Callee::Described(function) if !function.description().exists_on(writer.program().release()) => {
            return;
        }
        Callee::Described(function) => {
            let description = function.description();
            let name = writer.function(description);
            let (arguments, saves) = Arguments::write(writer, call, description, inner);
            let scope = if description.library == Library::C { "::" } else { "" };

            (format!("{scope}{name}({})", arguments.join(", ")), saves)
        }
    };
    let store = |writer: &mut Writer| saves.iter().for_each(|statement| writer.line(statement));
    let sequel = |writer: &mut Writer| {
        if !call.saves_after_failure {
            store(writer);
        }
        (inner.steps)(writer, &call.then);
    };
    let made = match call.returns() {
        Returns::Status => made,
        Returns::Count => format!("count_or_status({made})"),
        Returns::Errno => format!("system_result({made})"),
        Returns::FileError => format!("file_status({made})"),
        Returns::Void
        | Returns::Depth
        | Returns::Handle(_)
        | Returns::Number
        | Returns::Text
        | Returns::Struct(_) => {
            let made = match &call.returned {
                Some(Place::Slot(first)) if let Returns::Struct(_) = call.returns() => {
                    format!("{} = {made}", writer.symbols.array(*first))
                }
                Some(place) if call.returns() == Returns::Text => {
                    format!("{} = (char*){made}", writer.expressions().place(place))
                }
                Some(place) => format!("{} = {made}", writer.expressions().place(place)),
                None => made,
            };
            // Only a call inside a macro is seen to stall, or to be waited for.
            let is_watched = writer.overview.watches_calls && writer.site().is_under_stall();
            match &call.expect {
                expect if !expect.allows(Status::SUCCESS) => {
                    writer.line(&format!("{};", judged(&format!("({made}, 0)"), expect, writer.backend())))
                }
                _ if is_watched => writer.line(&format!("CHECK(({made}, 0));")),
                _ => writer.line(&format!("{made};")),
            }
            if let Some(place) = &call.status {
                let place = writer.expressions().place(place);
                writer.line(&format!("{place} = {};", status_name(Status::SUCCESS, writer.backend())));
            }
            return sequel(writer);
        }
    };
    let judged = judged(&made, &call.expect, writer.backend());
    let [status, succeeded, returned] = [&call.status, &call.succeeded, &call.returned]
        .map(|place| place.as_ref().map(|it| writer.expressions().place(it)));
    let may_fail = call.expect != Expectation::Success;
    let has_sequel = may_fail && !writer.collect(sequel).is_empty();
    // After an op that fails, a name keeps its value whatever the runtime wrote.
    let outputs =
        call.arguments.iter().filter(|it| matches!(it, Argument::Output(_) | Argument::Exchanged(..)));
    let kept = outputs.filter_map(Argument::saved_at).filter(|_| may_fail && !call.saves_after_failure);
    let kept = kept.map(|place| writer.expressions().place(place)).collect::<Vec<_>>().join(", ");
    let saves_anyway = call.saves_after_failure && !saves.is_empty();
    let parts = [(status, "status"), (succeeded, "ok()"), (returned, "value")];
    let parts = Vec::from_iter(parts.into_iter().filter_map(|(place, part)| Some((place?, part))));
    match &parts[..] {
        [] | [(_, "status" | "value")] if !has_sequel && kept.is_empty() => {
            let saved = parts.first().map(|(place, part)| format!("{place} = {judged}.{part};"));
            writer.line(&saved.unwrap_or(format!("{judged};")));
            if saves_anyway {
                store(writer);
            }
            sequel(writer);
        }
        [] if kept.is_empty() && !saves_anyway => writer.block(&format!("if ({judged}.ok())"), sequel),
        _ => writer.block("", |writer| {
            if !kept.is_empty() {
                writer.line(&format!("const auto before = std::make_tuple({kept});"));
            }
            writer.line(&format!("const Returned result = {judged};"));
            if !kept.is_empty() {
                writer.line(&format!("if (!result.ok()) std::tie({kept}) = before;"));
            }
            for (place, part) in &parts {
                writer.line(&format!("{place} = result.{part};"));
            }
            if saves_anyway {
                store(writer);
            }
            match (may_fail, has_sequel) {
                (false, _) => sequel(writer),
                (true, true) => writer.block("if (result.ok())", sequel),
                (true, false) => {}
            }
        }),
    }
}

fn judged(made: &str, expect: &Expectation, backend: Backend) -> String {
    match expect {
        Expectation::Success => format!("CHECK({made})"),
        Expectation::OneOf(statuses) => {
            let names: Vec<_> = statuses.iter().map(|&status| status_name(status, backend)).collect();
            format!("EXPECT({made}, {})", names.join(", "))
        }
        Expectation::Error => format!("EXPECT_ERROR({made})"),
        Expectation::Any => format!("ALLOW_ANY_STATUS({made})"),
    }
}
