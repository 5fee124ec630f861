//! Graphs and captures: work that goes into a node, and comes out again at each launch.

use std::collections::HashMap;

use super::launches::{Launches, NodeWork, Target};
use super::objects::Objects;
use crate::api::structs::{HostNode, KernelNode, WordsNode};
use crate::api::types::{Graph, GraphExec, GraphNode, Handle, HandleKind};
use crate::api::{Function, Pointees};
use crate::effects::capture::{Captures, Position, State, StreamFacts};
use crate::effects::graph::{self, Content, Definition, Executable, GraphId, NodeId};
use crate::effects::{self, Items, OnGraph};
use crate::races::script::{Actor, Object, Stream, Work, WorkKind};

/// A call that has succeeded.
#[derive(Clone, Copy)]
pub struct Done<'a> {
    pub given: effects::Call<'a>,
    pub process: u32,
    pub actor: Actor,
    /// The stream that its effect names.
    pub stream: Option<Object>,
    pub outputs: &'a [u64],
    /// The structs among its outputs.
    pub written: Pointees<'a>,
}

/// Only calls that succeeded come here, so the rules refuse none of them. Handles are kept by their process.
#[derive(Default)]
pub struct Graphs {
    all: graph::Graphs<NodeWork>,
    ids: HashMap<(u32, Graph), GraphId>,
    executables: HashMap<(u32, GraphExec), Executable<NodeWork>>,
    captures: Captures,
    /// Of each event whose latest recording was captured.
    positions: HashMap<Object, Position>,
    /// By an address that a query of a node has given, which a later definition may hand back.
    lent: HashMap<(u32, usize), NodeWork>,
    /// What the call at hand has given a stream that is being captured, or the node that it defines.
    collected: Vec<Work>,
    is_defining: bool,
    launches: Launches,
}

fn facts(objects: &Objects, identity: Object) -> StreamFacts {
    let Stream { home: (process, device), role, .. } =
        objects.facts[identity].stream.expect("it is a stream");
    StreamFacts { identity, device: (process as usize) << 32 | device as usize, role }
}

impl Graphs {
    /// Whether the stream's next work goes into a node.
    pub fn takes(&self, objects: &Objects, stream: Object) -> bool {
        self.is_defining || self.captures.holds(facts(objects, stream))
    }

    /// Gives the work back, unless it goes into a node or links two streams of a capture.
    pub fn intercept(&mut self, objects: &Objects, work: Work, is_external: bool) -> Option<Work> {
        let (stream, is_taken) = (facts(objects, work.stream), self.takes(objects, work.stream));
        match work.kind {
            _ if self.is_defining || is_external => {}
            WorkKind::Record(event) => {
                // One call may launch a kernel and then record an event.
                self.end_call(objects);
                match self.captures.position(stream) {
                    Ok(Some(position)) => self.positions.insert(event, position),
                    _ => self.positions.remove(&event),
                };
                return (!is_taken).then_some(work);
            }
            WorkKind::WaitForEvent(event) => {
                let joined = self.positions.get(&event).map(|position| self.captures.join(stream, position));
                return (!is_taken && joined.is_none()).then_some(work);
            }
            _ if is_taken => {}
            _ => return Some(work),
        }
        self.collected.push(work);
        None
    }

    /// Makes one node of all that a call has given a stream that is being captured, as `cpu` does.
    pub fn end_call(&mut self, objects: &Objects) {
        if let Some(stream) = self.collected.first().map(|work| facts(objects, work.stream)) {
            let work = self.take_collected();
            _ = self.captures.add(&mut self.all, stream, work);
        }
    }

    fn take_collected(&mut self) -> NodeWork {
        NodeWork(self.collected.drain(..).map(|work| (work.site, work.kind)).collect())
    }

    /// All work until [`Self::end_definition`] is that of one node, whatever its stream.
    pub fn begin_definition(&mut self) {
        self.is_defining = true;
    }

    pub fn end_definition(
        &mut self,
        process: u32,
        site: u32,
        definition: Definition,
    ) -> Option<Content<NodeWork>> {
        self.is_defining = false;
        let work = self.take_collected();
        let lent = match definition {
            Definition::Empty => return Some(Content::Empty),
            Definition::Child(child) => return self.id(process, child).map(Content::Child),
            Definition::Kernel(kernel) => kernel.arguments,
            Definition::Host(host) => host.userData,
            Definition::Words(words, _) => words.paramArray.0,
            _ => 0,
        };
        Some(Content::Work(self.lent.get(&(process, lent)).map_or(work, |lent| lent.defined_at(site))))
    }

    /// This call comes here after a refusal too, which may have ended the capture.
    pub fn end_capture(&mut self, objects: &Objects, origin: Object, actor: Actor) -> Option<GraphId> {
        self.captures.end(&mut self.all, facts(objects, origin), actor).ok()
    }

    pub fn name(&mut self, process: u32, handle: u64, graph: GraphId) {
        self.ids.insert((process, Graph(handle as usize)), graph);
    }

    /// The events of the nodes that a launch runs.
    pub fn events_of(&self, process: u32, executable: GraphExec) -> Vec<Object> {
        let nodes = self.executables.get(&(process, executable)).into_iter().flat_map(Executable::work);
        nodes.flatten().flat_map(NodeWork::events).collect()
    }

    pub fn launch(
        &mut self,
        objects: &mut Objects,
        executable: GraphExec,
        target: Target,
    ) -> Option<Vec<Work>> {
        let work =
            self.launches.expand(objects, self.executables.get(&(target.process, executable))?, target);
        for work in &work {
            if let WorkKind::Record(event) = work.kind {
                self.positions.remove(&event);
            }
        }
        Some(work)
    }

    pub fn destroy(&mut self, process: u32, Handle { kind, value }: Handle) -> Option<()> {
        match kind {
            HandleKind::Graph => self.all.destroy(self.id(process, Graph(value))?).ok()?,
            HandleKind::GraphNode => self.all.destroy_node(self.node(process, GraphNode(value))?).ok()?,
            HandleKind::GraphExec => drop(self.executables.remove(&(process, GraphExec(value)))),
            _ => {}
        }
        self.all.take_discarded();
        Some(())
    }

    /// `content` is that of the node which the effect defines.
    pub fn apply(
        &mut self,
        objects: &Objects,
        done: Done,
        effect: OnGraph,
        content: Option<Content<NodeWork>>,
    ) -> Option<()> {
        let (process, stream) = (done.process, done.stream.map(|stream| facts(objects, stream)));
        let (output, graph) = match effect {
            OnGraph::Create { graph } => (graph, self.all.create()),
            OnGraph::Clone { clone, original } => {
                (clone, self.all.clone_graph(self.id(process, original)?).ok()?)
            }
            OnGraph::FindChild { node, child } => match self.all.content(self.node(process, node)?) {
                Ok(&Content::Child(graph)) => (child, graph),
                _ => return None,
            },
            OnGraph::FindCapture { graph, .. } => match self.captures.state(stream?) {
                Ok(State::Active(position)) => (graph, position.graph),
                _ => return None,
            },
            OnGraph::BeginCapture { into, dependencies, mode, .. } => {
                let first = self.nodes(done, dependencies.nodes)?;
                let into = into.and_then(|graph| Some((self.id(process, graph)?, &first[..])));
                return self.captures.begin(&mut self.all, stream?, into, mode, done.actor).ok();
            }
            OnGraph::DirectCapture { dependencies, flags, .. } => {
                let nodes = self.nodes(done, dependencies.nodes)?;
                return self.captures.direct(&self.all, stream?, &nodes, flags).ok();
            }
            _ => return self.edit(done, effect, content),
        };
        self.name(process, done.outputs[output.position], graph);
        Some(())
    }

    fn edit(&mut self, done: Done, effect: OnGraph, content: Option<Content<NodeWork>>) -> Option<()> {
        let process = done.process;
        match effect {
            OnGraph::AddNode { graph, dependencies, .. } => {
                // A node whose work is unknown still keeps its place, and its edges.
                let (graph, dependencies) = (self.id(process, graph)?, self.nodes(done, dependencies.nodes)?);
                self.all.add_node(graph, &dependencies, content.unwrap_or(Content::Empty)).ok()?;
            }
            OnGraph::SetNode { node, .. } => self.all.set_node(self.node(process, node)?, content?).ok()?,
            OnGraph::AddEdges { graph, from, to } | OnGraph::RemoveEdges { graph, from, to } => {
                let graph = self.id(process, graph)?;
                for ends in self.nodes(done, from.nodes)?.into_iter().zip(self.nodes(done, to)?) {
                    _ = match effect {
                        OnGraph::AddEdges { .. } => self.all.add_edge(graph, ends.into()),
                        _ => self.all.remove_edge(graph, ends.into()),
                    };
                }
            }
            OnGraph::ReadNode { node, parameters } => {
                let Ok(Content::Work(work)) = self.all.content(self.node(process, node)?) else {
                    return None;
                };
                let (written, at) = (done.written, done.outputs[parameters.position]);
                let address = match done.given.function.original() {
                    Function::GraphKernelNodeGetParams => written.read::<KernelNode>(at)?.kernelParams,
                    Function::GraphHostNodeGetParams => written.read::<HostNode>(at)?.userData,
                    _ => written.read::<WordsNode>(at)?.paramArray.0,
                };
                self.lent.extend((address != 0).then(|| ((process, address), work.clone())));
            }
            OnGraph::Instantiate { executable, graph, .. } => {
                let made = Executable::new(&self.all, self.id(process, graph)?).ok()?;
                self.executables
                    .insert((process, GraphExec(done.outputs[executable.position] as usize)), made);
            }
            OnGraph::SetInExecutable { executable, node, .. } => {
                let node = self.node(process, node)?;
                match content? {
                    Content::Work(work) => self.executable(process, executable)?.set_work(node, work).ok()?,
                    Content::Child(child) => self.update(process, executable, Some(node), child)?,
                    Content::Empty => {}
                }
            }
            OnGraph::Enable { executable, node, is_enabled } => {
                let node = self.node(process, node)?;
                self.executable(process, executable)?.enable(node, is_enabled != 0).ok()?;
            }
            OnGraph::Update { executable, graph } => {
                self.update(process, executable, None, self.id(process, graph)?)?
            }
            _ => {}
        }
        Some(())
    }

    fn update(
        &mut self,
        process: u32,
        executable: GraphExec,
        child: Option<NodeId>,
        from: GraphId,
    ) -> Option<()> {
        let mut snapshot = self.all.snapshot(from).ok()?;
        self.executable(process, executable)?.update(child, &mut snapshot, |_, _| Ok(())).ok()
    }

    fn executable(&mut self, process: u32, handle: GraphExec) -> Option<&mut Executable<NodeWork>> {
        self.executables.get_mut(&(process, handle))
    }

    fn id(&self, process: u32, handle: Graph) -> Option<GraphId> {
        self.ids.get(&(process, handle)).copied()
    }

    fn node(&self, process: u32, handle: GraphNode) -> Option<NodeId> {
        let NodeId { graph, index } = handle.into();
        Some(NodeId { graph: self.id(process, Graph(graph))?, index })
    }

    fn nodes(&self, done: Done, list: Items) -> Option<Vec<NodeId>> {
        done.given.read_items(list)?.into_iter().map(|handle| self.node(done.process, handle)).collect()
    }
}
