//! The words for what is special about a call. Coverage counts them, and a bug is told from another by them.

use std::collections::BTreeSet;

use super::arguments::Composed;
use super::device::Capture;
use super::objects::{EVENT, EXECUTABLE, GRAPH, Id, Kind, Objects, STREAM};
use super::touches::Touches;
use crate::effects::graph::Defined;
use crate::effects::{Effect, OnGraph};
use crate::fuzz::draft::LARGEST_BUFFER;
use crate::fuzz::guide;
use crate::fuzz::repertoire::{kind_of, variant};

pub const UNRECORDED: &str = "unrecorded event";
const CAPTURED_EVENT: &str = "captured event";
const HOLDS: &str = "graph with ";

pub fn of_node(defined: Defined) -> String {
    format!("{} node", variant(defined).replace("Driver", "").to_ascii_lowercase())
}

/// Those of its arguments, before it is made.
pub fn of_call(composed: &Composed, touches: &Touches, objects: &Objects) -> BTreeSet<String> {
    let mut states = BTreeSet::from_iter(composed.states.iter().cloned());
    for object in composed.chosen.iter().map(|&id| &objects[id]) {
        states.extend(object.states.iter().cloned());
        states.extend(match object.capture {
            Capture::None if object.kind == Kind::Buffer => {
                Some(format!("{} memory", object.buffer.memory.name()))
            }
            Capture::None => None,
            Capture::Active => Some("captured stream".to_owned()),
            Capture::Spoiled => Some("stream of a spoiled capture".to_owned()),
        });
    }
    let mut handles = composed.chosen.iter().enumerate().filter(|&(_, &id)| objects[id].kind != Kind::Buffer);
    let is_repeated = handles.any(|(position, id)| composed.chosen[..position].contains(id));
    states.extend(is_repeated.then(|| "same handle twice".to_owned()));
    states.extend(touches.copy.map(|[from, to]| format!("from {} to {}", from.name(), to.name())));
    states.extend(shape(touches).map(str::to_owned));
    states
}

fn shape(touches: &Touches) -> impl Iterator<Item = &'static str> {
    let shapes = touches.shape.into_iter().flat_map(|bytes| {
        [
            (bytes.row_count() > 1, "several rows"),
            (bytes.row_count() > 1 && bytes.element > 1, "rows of wide elements"),
            (bytes.depth > 1, "several layers"),
            (bytes.width % 16 != 0, "odd size"),
            (bytes.width > LARGEST_BUFFER / 16, "large size"),
        ]
    });
    shapes.filter(|(holds, _)| *holds).map(|(_, state)| state)
}

/// What a graph is said to hold once this call has added to it.
pub fn of_contents(composed: &Composed, effect: Effect, touches: &Touches) -> Vec<String> {
    let kind = match effect {
        Effect::OnGraph(effect) => effect.defined().map(|it| of_node(it).replace(" node", "")),
        Effect::Launch { .. } => Some("kernel".to_owned()),
        _ => kind_of(composed.function).map(str::to_ascii_lowercase),
    };
    let Some(kind) = kind else { return Vec::new() };
    let has_rows = touches.shape.is_some_and(|bytes| bytes.row_count() > 1);
    [Some(format!("{HOLDS}{kind}")), has_rows.then(|| format!("{HOLDS}{kind} of several rows"))]
        .into_iter()
        .flatten()
        .collect()
}

/// Notes what a call that has succeeded did to its arguments, and to what it has made.
pub fn follow(
    composed: &Composed,
    effect: Effect,
    touches: &Touches,
    made: Option<Id>,
    objects: &mut Objects,
) {
    let chosen =
        |kind: Kind, objects: &Objects| composed.chosen.iter().copied().find(|&id| objects[id].kind == kind);
    if let Some(made) = made {
        let noun = objects[made].name.trim_end_matches(char::is_numeric).to_owned();
        if [STREAM, EVENT].contains(&objects[made].kind) {
            objects[made].note(format!("{noun} made with {}", guide::subject(composed.function)));
        }
        objects[made].states.extend(composed.states.iter().map(|state| format!("{noun} made with {state}")));
    }
    for event in effect.recorded_events().filter_map(|event| objects.find(EVENT, event.0)).collect::<Vec<_>>()
    {
        let stream = effect.stream().and_then(|stream| objects.find(STREAM, stream.0)).map(|id| &objects[id]);
        let is_captured = stream.is_some_and(|it| it.capture != Capture::None);
        let standard = stream.filter(|it| !it.is_owned).map(|it| format!("event recorded in {}", it.name));
        let event = &mut objects[event];
        let again = (!event.is(UNRECORDED)).then(|| "event recorded again".to_owned());
        event.states.retain(|state| state.contains(" made with "));
        event
            .states
            .extend([standard, again, is_captured.then(|| CAPTURED_EVENT.to_owned())].into_iter().flatten());
    }
    let Effect::OnGraph(on_graph) = effect else { return };
    let (executable, graph) = (chosen(EXECUTABLE, objects), chosen(GRAPH, objects));
    let of_a_node = composed.chosen.iter().find_map(|&id| objects[id].graph);
    if let Some(changed) = executable.or(graph).or(of_a_node) {
        objects[changed].states.extend(of_contents(composed, effect, touches));
    }
    let contents = |graph: Id, objects: &Objects| {
        Vec::from_iter(objects[graph].states.iter().filter(|it| it.starts_with(HOLDS)).cloned())
    };
    match (on_graph, made, executable, graph) {
        (OnGraph::AddNode { defined, .. }, Some(node), ..) => objects[node].note(of_node(defined)),
        (OnGraph::Clone { .. } | OnGraph::Instantiate { .. }, Some(copy), _, Some(graph)) => {
            let contents = contents(graph, objects);
            objects[copy].states.extend(contents);
        }
        (OnGraph::Launch { .. }, _, Some(executable), _) => {
            objects[executable].note("launched executable graph")
        }
        (_, _, Some(executable), _) => {
            objects[executable]
                .note(format!("executable graph after {}", kind_of(composed.function).unwrap_or_default()));
        }
        _ => {}
    }
}
