//! Writes a program as a run of episodes. An episode asks for kinds of effect in an order that chance would seldom find.

use super::device::Capture;
use super::menu::weighted;
use super::objects::{EVENT, EXECUTABLE, GRAPH, Id, Kind, NODE, STREAM};
use super::writer::{Act, Writer};
use crate::api::Function;
use crate::api::types::HandleKind;
use crate::effects::Effect;
use crate::fuzz::draft::{Deed, GATE, Line};
use crate::tree::build::{fields, op};

const WORK: [(&str, u32); 5] = [("Fill", 5), ("Copy", 5), ("Launch", 4), ("WriteWord", 1), ("CallHost", 1)];

type Episode = fn(&mut Author) -> Option<()>;

/// Each with its weight, and a kind of effect that must have been asked for.
const EPISODES: [(Episode, u32, Option<&str>); 9] = [
    (|author| author.single(), 600, None),
    (|author| author.capture(), 60, Some("BeginCapture")),
    (|author| author.replay(), 50, Some("LaunchGraph")),
    (|author| author.gate(), 40, Some("WaitForEvent")),
    (|author| author.check(), 30, None),
    (|author| author.writer.make(Kind::Buffer).map(drop), 30, None),
    (|author| author.hand_over(), 12, None),
    (|author| author.two_threads(), 8, Some("Copy")),
    (|author| author.repeat(), 1, None),
];

pub struct Author<'a> {
    writer: Writer<'a>,
    /// The kinds of effect that this program draws from.
    mix: Vec<(&'static str, u32)>,
    threads: u32,
}

impl<'a> Author<'a> {
    pub fn write(mut writer: Writer<'a>) -> Vec<Line> {
        let mix = writer.menu.mix(&mut writer.random);
        let mut episodes = Vec::new();
        for (episode, weight, kind) in EPISODES {
            let is_always_there = kind.is_none();
            if is_always_there || kind.is_some_and(|kind| writer.menu.wants(kind)) && writer.chance(60) {
                episodes.push((episode, weight));
            }
        }
        let length = writer.random.usize(6..60);
        let mut author = Self { writer, mix, threads: 0 };
        // An episode may find nothing that it can do.
        for _ in 0..4 * length {
            if author.writer.stage.lines.len() >= length {
                break;
            }
            weighted(&episodes, &mut author.writer.random).and_then(|episode| episode(&mut author));
        }
        author.end();
        author.writer.stage.lines
    }

    fn single(&mut self) -> Option<()> {
        let kind = weighted(&self.mix, &mut self.writer.random)?;
        self.writer.any(kind, &[]).map(drop)
    }

    /// Gives the objects that the call was given.
    fn work(&mut self, wishes: &[Id]) -> Option<Vec<Id>> {
        let kind = weighted(&WORK, &mut self.writer.random)?;
        Some(self.writer.any(kind, wishes)?.chosen)
    }

    fn own(&self, kind: Kind) -> Vec<Id> {
        let objects = &self.writer.stage.objects;
        objects.live(kind).filter(|&id| objects[id].is_owned).collect()
    }

    /// One of at least so many, which it makes if need be.
    fn one_of(&mut self, kind: Kind, least: usize) -> Option<Id> {
        for _ in self.own(kind).len()..least {
            self.writer.make(kind);
        }
        let candidates = self.own(kind);
        self.writer.random.choice(candidates)
    }

    fn captured_streams(&self) -> Vec<Id> {
        let objects = &self.writer.stage.objects;
        objects.live(STREAM).filter(|&id| objects[id].capture != Capture::None).collect()
    }

    /// It may leave the capture open, or a fork unjoined, for later calls to meet.
    fn capture(&mut self) -> Option<()> {
        let (buffer, origin) = (self.one_of(Kind::Buffer, 2)?, self.one_of(STREAM, 2)?);
        self.writer.any("BeginCapture", &[origin])?;
        for _ in 0..self.writer.random.u32(1..6) {
            let members = self.captured_streams();
            let member = self.writer.random.choice(members)?;
            match self.writer.random.u32(..10) {
                0..3 => _ = self.fork(member, buffer),
                3..5 => _ = self.single(),
                _ => _ = self.work(&[member]),
            }
        }
        for member in self.captured_streams().into_iter().filter(|&member| member != origin) {
            if self.writer.stage.objects[origin].is_live && self.writer.chance(90) {
                self.writer.link(member, origin);
            }
        }
        // What the forks have written is written again, so a join that is lost will show.
        if self.writer.chance(60) {
            self.work(&[buffer, origin]);
        }
        self.writer.chance(90).then_some(())?;
        let graph = self.writer.any("EndCapture", &[origin])?.made?;
        self.writer.chance(70).then(|| self.replay_of(graph))?
    }

    fn fork(&mut self, member: Id, buffer: Id) -> Option<()> {
        let others = Vec::from_iter(self.own(STREAM).into_iter().filter(|&other| other != member));
        let other = self.writer.random.choice(others)?;
        self.writer.link(member, other)?;
        self.work(&[buffer, other]).map(drop)
    }

    fn replay(&mut self) -> Option<()> {
        let graph = self.one_of(GRAPH, 1)?;
        (0..self.writer.random.u32(..3)).for_each(|_| _ = self.writer.any("AddNode", &[graph]));
        self.replay_of(graph)
    }

    fn replay_of(&mut self, graph: Id) -> Option<()> {
        const CHANGES: [(&str, u32); 6] = [
            ("SetInExecutable", 6),
            ("Update", 3),
            ("Enable", 2),
            ("SetNode", 1),
            ("DestroyGraph", 1),
            ("Clone", 1),
        ];
        let executable = self.writer.any("Instantiate", &[graph])?.made?;
        for _ in 0..self.writer.random.u32(1..4) {
            if self.writer.chance(60) {
                let change = weighted(&CHANGES, &mut self.writer.random)?;
                self.writer.any(change, &[executable, graph]);
            }
            self.writer.any("LaunchGraph", &[executable]);
        }
        Some(())
    }

    /// Work waits behind a gate, and other streams use its bytes. Whatever overtakes the gate has lost an order.
    fn gate(&mut self) -> Option<()> {
        let stage = &self.writer.stage;
        let may_capture = stage.objects.live(STREAM).any(|id| stage.objects[id].may_lead_a_capture);
        (stage.situation.devices == 1 && !may_capture).then_some(())?;
        let (buffer, held) = (self.one_of(Kind::Buffer, 2)?, self.one_of(STREAM, 2)?);
        let via = if self.writer.chance(50) { "kernel" } else { "callback" };
        let stage = &mut self.writer.stage;
        let name = stage.objects[held].name.clone();
        let hold = op("hold", fields([("gate", GATE), ("stream", &name), ("via", via)]));
        stage.write(Deed::Hold(hold));
        stage.situation.is_gate_shut = true;

        let mut used = self.work(&[buffer, held]).unwrap_or_default();
        for _ in 0..self.writer.random.u32(1..5) {
            match self.writer.random.u32(..10) {
                0..2 => _ = self.single(),
                _ => used.extend(self.work(&[buffer]).unwrap_or_default()),
            }
        }
        self.writer.stage.write(Deed::Pause);
        used.sort_unstable();
        used.dedup();
        for id in used.into_iter().chain(self.own(EVENT).last().copied()) {
            match self.writer.stage.objects[id].kind {
                STREAM => _ = self.writer.usual(Function::StreamQuery, &[id]),
                EVENT if self.writer.stage.objects[id].is_live => {
                    _ = self.writer.usual(Function::EventQuery, &[id])
                }
                _ => {}
            }
        }
        self.writer.stage.write(Deed::Plain(op("release", GATE)));
        self.writer.stage.situation.is_gate_shut = false;
        Some(())
    }

    fn unchecked(&self) -> Vec<Id> {
        let objects = &self.writer.stage.objects;
        let is_unchecked = |&id: &Id| objects[id].buffer.is_unchecked && id != self.writer.stage.seen;
        objects.live(Kind::Buffer).filter(is_unchecked).collect()
    }

    fn check(&mut self) -> Option<()> {
        let candidates = self.unchecked();
        let buffer = self.writer.random.choice(candidates)?;
        self.writer.check(buffer)
    }

    /// Writes the lines of a new thread, from a thread of its own, since `cpu` keeps state for each. Gives its number.
    fn on_another_thread(&mut self, write: impl FnOnce(&mut Self) + Send) -> u32 {
        let (thread, stage) = (self.threads, &mut self.writer.stage);
        let main = stage.situation;
        self.threads += 1;
        stage.write(Deed::Start(thread));
        (stage.situation.thread, stage.situation.device) = (Some(thread), 0);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                self.writer.stage.device.bind_a_context();
                write(self)
            });
        });
        self.writer.stage.situation = main;
        thread
    }

    /// Another thread goes on with the program, while the main one waits.
    fn hand_over(&mut self) -> Option<()> {
        let thread = self.on_another_thread(|author| (0..4).for_each(|_| _ = author.single()));
        self.writer.stage.write(Deed::Join(thread));
        Some(())
    }

    fn two_threads(&mut self) -> Option<()> {
        (!self.writer.stage.is_capturing()).then_some(())?;
        self.one_of(STREAM, 2).and(self.one_of(Kind::Buffer, 2))?;
        let write_half = |author: &mut Self, half| {
            author.writer.stage.situation.half = Some(half);
            (0..5).for_each(|_| _ = author.work(&[]));
            author.writer.stage.situation.half = None;
        };
        let thread = self.on_another_thread(|author| write_half(author, 0));
        write_half(self, 1);
        self.writer.stage.write(Deed::Join(thread));
        Some(())
    }

    /// The same work in the same stream cannot race with itself.
    fn repeat(&mut self) -> Option<()> {
        const REPEATED: [(&str, u32); 5] =
            [("Launch", 2), ("Fill", 1), ("Copy", 1), ("Record", 2), ("LaunchGraph", 1)];
        // One of these takes as long as a hundred programs.
        self.writer.chance(15).then_some(())?;
        let kind = weighted(&REPEATED, &mut self.writer.random)?;
        let ready = self.writer.prepare_any(kind, &[]).filter(|_| !self.writer.stage.is_capturing())?;
        let is_slow = ready.touches.all.iter().any(|touch| touch.offsets.len() > 4096)
            || ready.touches.all.is_empty() && kind != "Record";
        let is_cooperative = matches!(ready.effect, Effect::Launch { manner, .. } if manner.is_cooperative);
        let times = if is_slow || is_cooperative || matches!(ready.effect, Effect::OnGraph(_)) {
            100
        } else {
            self.writer.random.u32(1000..3000)
        };
        self.writer.perform(ready, times);
        Some(())
    }

    /// Checks what is left, and leaves the process as the program found it.
    fn end(&mut self) {
        self.writer.act = Act::Finishing;
        let objects = &self.writer.stage.objects;
        for stream in Vec::from_iter(objects.live(STREAM).filter(|&id| objects[id].may_lead_a_capture)) {
            self.writer.usual(Function::StreamEndCapture, &[stream]);
        }
        if self.writer.chance(70) {
            self.unchecked().into_iter().for_each(|buffer| _ = self.writer.check(buffer));
        }
        self.synchronize();
        self.unchecked().into_iter().for_each(|buffer| _ = self.writer.check(buffer));

        self.writer.act = Act::Destroying;
        self.destroy_all(EXECUTABLE, Function::GraphExecDestroy);
        self.destroy_all(GRAPH, Function::GraphDestroy);
        debug_assert!(self.own(NODE).is_empty());
        self.destroy_all(EVENT, Function::EventDestroy);
        for id in Vec::from_iter(self.writer.stage.objects.live(Kind::Buffer)) {
            let object = &self.writer.stage.objects[id];
            match object.buffer.memory {
                _ if object.buffer.may_be_pinned => self.writer.usual(Function::HostUnregister, &[id]),
                _ if !object.is_owned => None,
                crate::api::Memory::Pinned => self.writer.usual(Function::HostFree, &[id]),
                _ => self.writer.usual(Function::Free, &[id]),
            };
        }
        self.destroy_all(Kind::Handle(HandleKind::Pool), Function::MemPoolDestroy);
        self.destroy_all(STREAM, Function::StreamDestroy);
        // It fails if the runtime still has a capture, which would spoil the programs after this one.
        self.writer.vital(Function::DeviceSynchronize);
        self.writer.usual(Function::GetLastError, &[]);
    }

    /// It ends on the first device.
    fn synchronize(&mut self) {
        for device in (0..self.writer.stage.situation.devices).rev() {
            self.writer.set_device(device);
            self.writer.usual(Function::DeviceSynchronize, &[]);
        }
    }

    fn destroy_all(&mut self, kind: Kind, function: Function) {
        self.own(kind).into_iter().for_each(|id| _ = self.writer.usual(function, &[id]));
    }
}
