//! The statements that start, watch and stop threads.

use super::bounds::Bounds;
use super::literals::string_literal;
use super::names::Owner;
use super::symbols::Thing;
use super::writer::Writer;
use crate::expr::{Expr, Type};
use crate::program::{Inside, ThreadFault, ThreadSet, ThreadSource};

pub fn start(writer: &mut Writer, groups: &[u32]) {
    for method in ["start", "wait_until_ready"] {
        for &group in groups {
            let name = writer.symbols.thing(Thing::Group(group));
            writer.line(&format!("{name}.{method}();"));
        }
    }
}

pub fn ready(writer: &mut Writer) {
    let Owner::Group(group) = writer.symbols.owner() else { return };
    // A warm-up starts only once every thread is ready.
    if writer.overview.times_its_metrics && writer.program().warmup.is_zero() {
        writer.bare_line("measuring.begin();");
    }
    let name = writer.symbols.thing(Thing::Group(group));
    writer.bare_line(&format!("{name}.ready();"));
}

/// What a method of a group gives for each of its threads, or for one of them.
pub fn members(writer: &mut Writer, group: u32, method: &str, index: Option<&Expr>) -> String {
    let all = format!("{}.{method}", writer.symbols.thing(Thing::Group(group)));
    let Some(index) = index else { return all };
    let count = writer.program().groups[group as usize].count;
    format!("{{{}}}", writer.expressions().element(&all, count, index).code)
}

pub fn wait_inside(writer: &mut Writer, inside: &Inside) -> String {
    let watched = match &inside.members {
        Some((group, index)) => members(writer, *group, "positions()", index.as_ref()),
        None => "{&main_position}".to_owned(),
    };
    let mut arguments = vec![watched, writer.expressions().value(&inside.lasting, Type::Duration)];
    arguments.extend(
        inside.calls.iter().map(|calls| string_literal(&writer.program().texts[calls.name as usize])),
    );
    format!("wait_inside({});", arguments.join(", "))
}

pub fn name_new(writer: &mut Writer, into: &ThreadSet, write_steps: impl FnOnce(&mut Writer)) {
    writer.block("", |writer| {
        writer.bare_line("const ThreadIds known = live_threads();");
        write_steps(writer);
        writer.symbols.note(into.key).holds_threads = true;
        let set = writer.symbols.array(into.key);
        writer.bare_line(&format!("{set} = threads_except(known);"));
        let count = writer.symbols.written(into.count, Bounds::between(0, i32::MAX.into()));
        if writer.symbols.usage(into.count).is_read {
            writer.bare_line(&format!("{count} = {set}.size();"));
        }
    });
}

pub fn intervene(writer: &mut Writer, fault: &ThreadFault) -> String {
    let ids = match (fault.targets.source, &fault.targets.index) {
        (ThreadSource::Group(group), index) => members(writer, group, "ids()", index.as_ref()),
        (ThreadSource::Set(set), index) => {
            writer.symbols.note(set.key).holds_threads = true;
            let all = writer.symbols.array(set.key);
            match index {
                Some(index) => format!("{{at({all}, {})}}", writer.expressions().integer(index)),
                None => all,
            }
        }
    };
    format!("{}_threads({ids});", fault.intervention.name())
}
