//! Collects the deeds of the call at hand: what its thread does, and the work that it gives to streams.

use std::collections::HashMap;

use super::graphs::Graphs;
use super::made::Made;
use super::objects::{Details, Objects};
use super::touches;
use crate::effects::blocking::{self, Blocking};
use crate::effects::{Bytes, Copying, Form, SourceAccess};
use crate::races::script::{Awaited, Deed, Facts, Manner, Object, Touch, Work, WorkKind};

#[derive(Default)]
pub struct Dispatcher {
    /// Work that goes into a node is no deed until its graph is launched.
    pub graphs: Graphs,
    deeds: Vec<Deed>,
    latest_writes: HashMap<Object, Touch>,
}

impl Dispatcher {
    pub fn take_deeds(&mut self) -> Vec<Deed> {
        std::mem::take(&mut self.deeds)
    }

    pub fn touch_now(&mut self, touches: Vec<Touch>) {
        self.note(&touches);
        self.deeds.extend(touches.into_iter().map(Deed::Touch));
    }

    pub fn wait_for(&mut self, awaited: Awaited) {
        self.deeds.push(Deed::Await(awaited));
    }

    pub fn give(&mut self, objects: &Objects, made: Made, stream: Object, kind: WorkKind) {
        if let Some(work) = self.graphs.intercept(objects, Work { site: made.site, stream, kind }, false) {
            self.queue(work);
        }
    }

    pub fn queue(&mut self, work: Work) {
        if let WorkKind::Command { touches, .. } = &work.kind {
            self.note(touches);
        }
        self.deeds.push(Deed::Queue(Box::new(work)));
    }

    /// Makes one stream wait for the work that another has so far.
    pub fn link(&mut self, objects: &mut Objects, made: Made, earlier: Object, later: Object) {
        let event = objects.add(Facts::default(), Details::default());
        self.give(objects, made, earlier, WorkKind::Record(event));
        self.give(objects, made, later, WorkKind::WaitForEvent(event));
    }

    pub fn allocate(&mut self, objects: &Objects, made: Made, stream: Object, buffer: Object) {
        self.give(objects, made, stream, WorkKind::touching(vec![Touch::whole(buffer, Manner::Create)]));
    }

    pub fn fill(&mut self, objects: &Objects, made: Made, to: Bytes, value: u64, stream: Object, form: Form) {
        let blocking = blocking::fill(objects.memory_at(made.process, to.address as u64), form);
        self.transfer(objects, made, stream, touches::storing(objects, made, to, value), blocking);
    }

    fn transfer(
        &mut self,
        objects: &Objects,
        made: Made,
        stream: Object,
        touches: Vec<Touch>,
        blocking: Blocking,
    ) {
        self.give(objects, made, stream, WorkKind::touching(touches));
        if blocking.is_certain() && !self.graphs.takes(objects, stream) {
            self.wait_for(Awaited::Queued);
        }
    }

    pub fn copy(&mut self, objects: &Objects, made: Made, copying: Copying, stream: Object, form: Form) {
        let Copying { to, from, devices, .. } = copying;
        let rule = if devices.is_some() { blocking::copy_between_devices } else { blocking::copy };
        let (sources, mut destinations) = (
            touches::of_bytes(objects, made, from, Manner::Read),
            touches::of_bytes(objects, made, to, Manner::Write),
        );
        if let ([source], [destination]) = (&sources[..], &mut destinations[..]) {
            destination.pattern = self.pattern_in(source);
        }
        let [from, to] = [from, to].map(|end| objects.memory_at(made.process, end.address as u64));
        let blocking = rule(from, to, form);
        if form == Form::Batched(SourceAccess::Any) {
            self.touch_now(sources.clone());
        }
        if !blocking::is_staged(from, to, form) || self.graphs.takes(objects, stream) {
            return self.transfer(objects, made, stream, [sources, destinations].concat(), blocking);
        }
        if blocking.is_certain() {
            self.transfer(objects, made, stream, sources, blocking);
        } else {
            self.touch_now(sources);
        }
        self.give(objects, made, stream, WorkKind::touching(destinations));
    }

    /// Remembers the writes among these, for [`Self::pattern_in`].
    pub fn note(&mut self, touches: &[Touch]) {
        let writes = touches.iter().filter(|touch| touch.manner == Manner::Write);
        self.latest_writes.extend(writes.map(|write| (write.object, write.clone())));
    }

    /// What a copy finds in its source, if the buffer's latest write tells.
    fn pattern_in(&self, source: &Touch) -> Option<u64> {
        self.latest_writes.get(&source.object)?.pattern_over(&source.bytes)
    }
}
