//! Which actor each thread and callback of a recording is.

use std::collections::{BTreeMap, HashMap, VecDeque};

use crate::board::{Performer, Recorded, Role};
use crate::races::script::{Actor, Object};

#[derive(Default)]
pub struct Cast {
    pub actors: Vec<Performer>,
    threads: HashMap<(u32, Role), Actor>,
    /// By parent and child: the main thread of each process, in the order of their births.
    unborn: HashMap<(u32, u32), VecDeque<Performer>>,
    born: HashMap<(u32, u32), Vec<u32>>,
    /// By the thread that queues them, and their stream.
    callback_actors: HashMap<(Actor, Object), Actor>,
    /// By process and the serial of the step that made them: those that have not begun, each with its number.
    queued: HashMap<(u32, u64), VecDeque<(Actor, usize)>>,
    running: HashMap<Performer, (Actor, usize)>,
    callback_count: usize,
}

impl Cast {
    pub fn of(entries: &[Recorded]) -> Self {
        let mains = entries.iter().map(|entry| entry.by).filter(|who| who.role == Role::Main);
        let mains: BTreeMap<u32, Performer> = mains.map(|who| (who.process, who)).collect();
        let mut cast = Self::default();
        for who in mains.into_values() {
            if let Some(origin) = who.origin {
                cast.unborn.entry((origin.parent, origin.child)).or_default().push_back(who);
            }
        }
        cast
    }

    /// Exit handlers go on from the main thread.
    pub fn thread(&mut self, who: Performer) -> Actor {
        let role = if who.role == Role::ExitHandler { Role::Main } else { who.role };
        *self.threads.entry((who.process, role)).or_insert_with(|| {
            self.actors.push(Performer { role, ..who });
            self.actors.len() - 1
        })
    }

    /// Some of a group's threads, in the process of `who`.
    pub fn members(&mut self, who: Performer, group: u32, indices: impl Iterator<Item = u32>) -> Vec<Actor> {
        indices.map(|index| self.thread(Performer { role: Role::Member { group, index }, ..who })).collect()
    }

    /// The main threads of the processes that one step starts.
    pub fn bear(&mut self, parent: u32, child: u32, count: u32) -> Vec<Actor> {
        let unborn = self.unborn.entry((parent, child)).or_default();
        let mains: Vec<_> = unborn.drain(..unborn.len().min(count as usize)).collect();
        self.born.entry((parent, child)).or_default().extend(mains.iter().map(|main| main.process));
        mains.into_iter().map(|main| self.thread(main)).collect()
    }

    /// The processes that a parent has started as one child so far.
    pub fn children(&self, parent: u32, child: u32) -> &[u32] {
        self.born.get(&(parent, child)).map_or(&[], Vec::as_slice)
    }

    pub fn threads_of(&self, processes: &[u32]) -> Vec<Actor> {
        let is_wanted = |who: Performer| who.role != Role::Callback && processes.contains(&who.process);
        (0..self.actors.len()).filter(|&actor| is_wanted(self.actors[actor])).collect()
    }

    /// Gives the callback its number.
    pub fn queue_callback(&mut self, by: Actor, stream: Object, serial: u64) -> usize {
        let who = self.actors[by];
        let actor = *self.callback_actors.entry((by, stream)).or_insert_with(|| {
            self.actors.push(Performer { role: Role::Callback, ..who });
            self.actors.len() - 1
        });
        self.queued.entry((who.process, serial)).or_default().push_back((actor, self.callback_count));
        self.callback_count += 1;
        self.callback_count - 1
    }

    pub fn begin_callback(&mut self, who: Performer) {
        match self.queued.get_mut(&(who.process, who.queued_by)).and_then(VecDeque::pop_front) {
            Some(callback) => self.running.insert(who, callback),
            None => self.running.remove(&who),
        };
    }

    /// Its actor and its number, unless no known call queued it.
    pub fn running_callback(&self, who: Performer) -> Option<(Actor, usize)> {
        self.running.get(&who).copied()
    }
}
