//! A call in C++, with the check of its status and what follows from it.

mod arguments;
mod kernel_arguments;
mod stated;

use self::arguments::Arguments;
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
            return sequel(writer);
        }
    };
    let judged = judged(&made, &call.expect, writer.backend());
    let [succeeded, returned] = [&call.succeeded, &call.returned]
        .map(|place| place.as_ref().map(|it| writer.expressions().place(it)));
    let may_fail = call.expect != Expectation::Success;
    let has_sequel = may_fail && !writer.collect(sequel).is_empty();
    // After an op that fails, a name keeps its value whatever the runtime wrote.
    let outputs =
        call.arguments.iter().filter(|it| matches!(it, Argument::Output(_) | Argument::Exchanged(..)));
    let kept = outputs.filter_map(Argument::saved_at).filter(|_| may_fail && !call.saves_after_failure);
    let kept = kept.map(|place| writer.expressions().place(place)).collect::<Vec<_>>().join(", ");
    let saves_anyway = call.saves_after_failure && !saves.is_empty();
    match (succeeded, returned) {
        (None, returned) if !has_sequel && kept.is_empty() => {
            writer.line(&returned.map_or(format!("{judged};"), |place| format!("{place} = {judged}.value;")));
            if saves_anyway {
                store(writer);
            }
            sequel(writer);
        }
        (None, None) if kept.is_empty() && !saves_anyway => {
            writer.block(&format!("if ({judged}.ok())"), sequel)
        }
        (succeeded, returned) => writer.block("", |writer| {
            if !kept.is_empty() {
                writer.line(&format!("const auto before = std::make_tuple({kept});"));
            }
            writer.line(&format!("const Returned result = {judged};"));
            if !kept.is_empty() {
                writer.line(&format!("if (!result.ok()) std::tie({kept}) = before;"));
            }
            if let Some(place) = succeeded {
                writer.line(&format!("{place} = result.ok();"));
            }
            if let Some(place) = returned {
                writer.line(&format!("{place} = result.value;"));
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

/// The file libraries' headers may be missing, so their statuses are numbers.
fn status_name(status: Status, backend: Backend) -> String {
    match status.vendors_name(backend) {
        _ if status.0 < 0 && status.named(backend).is_some() => format!("-{}", status.name(backend)),
        Some(name) if name.starts_with(&format!("{backend}Error")) || status == Status::SUCCESS => {
            name.to_owned()
        }
        _ => status.0.to_string(),
    }
}
