//! Which writes can end a stream's wait for a word of memory.

use std::collections::{BTreeMap, HashMap};

use crate::effects::WordTest;
use crate::races::order::{Cell, Clock, Node, Order};
use crate::races::script::{Deed, Manner, Script, Touch, Word, WorkKind};

#[derive(Clone, Copy)]
pub struct WordWait {
    pub word: Word,
    pub test: WordTest,
    /// Where the stream comes to the wait.
    pub start: Node,
    /// The open node that ends it.
    pub end: Node,
}

impl WordWait {
    /// A write of an unknown value may.
    fn is_ended_by(self, content: Option<u64>) -> bool {
        content.is_none_or(|content| self.test.holds(content))
    }
}

#[derive(Default)]
struct Watched {
    contents: Cell<Option<u64>>,
    /// Those that have started, and that no write so far can end.
    waits: Vec<WordWait>,
}

/// What counts only once its node is settled.
enum Due {
    Write(Word, Option<u64>),
    Wait(WordWait),
}

pub struct Words {
    watched: BTreeMap<Word, Watched>,
    due: HashMap<Node, Vec<Due>>,
    /// How many of the settled nodes have been looked at.
    seen: usize,
}

impl Words {
    pub fn watched_in(script: &Script) -> Self {
        let words = script.lines.iter().filter_map(|line| match &line.deed {
            Deed::Queue(work) if let WorkKind::WaitForWord(word, _) = work.kind => {
                Some((word, Watched::default()))
            }
            _ => None,
        });
        Self { watched: words.collect(), due: HashMap::new(), seen: 0 }
    }

    pub fn touch(&mut self, order: &mut Order, touch: &Touch, node: Node) {
        if touch.manner != Manner::Write {
            return;
        }
        let at = |offset| Word { buffer: touch.object, offset, bytes: 0 };
        let near = self.watched.range(at(touch.bytes.start.saturating_sub(7))..at(touch.bytes.end));
        let hit: Vec<_> =
            near.map(|(&word, _)| word).filter(|it| it.offset + it.bytes > touch.bytes.start).collect();
        for word in hit {
            self.once_settled(
                order,
                node,
                Due::Write(word, touch.pattern_over(&(word.offset..word.offset + word.bytes))),
            );
        }
    }

    pub fn wait(&mut self, order: &mut Order, wait: WordWait) {
        self.once_settled(order, wait.start, Due::Wait(wait));
    }

    fn once_settled(&mut self, order: &mut Order, node: Node, due: Due) {
        if order.is_settled(node) {
            self.take(order, node, due);
        } else {
            self.due.entry(node).or_default().push(due);
        }
    }

    /// Takes in the writes and waits that have been settled since the last call.
    pub fn catch_up(&mut self, order: &mut Order) {
        while let Some(node) = order.with_rank(self.seen) {
            self.seen += 1;
            if !self.due.is_empty() {
                self.due.remove(&node).into_iter().flatten().for_each(|due| self.take(order, node, due));
            }
        }
    }

    fn take(&mut self, order: &mut Order, node: Node, due: Due) {
        match due {
            Due::Write(word, content) => {
                let watched = self.watched.entry(word).or_default();
                watched.contents.write(order, node, content);
                for wait in watched.waits.extract_if(.., |wait| wait.is_ended_by(content)) {
                    order.offer(wait.end, node);
                }
            }
            Due::Wait(wait) => match self.certain(order, wait) {
                Some(clock) => order.grant(wait.end, clock),
                None => self.watched.entry(wait.word).or_default().waits.push(wait),
            },
        }
    }

    /// What comes before a wait's end, whichever of the writes so far ends it. None if none can.
    ///
    /// A word starts as zero. An unknown value that is certainly there before the wait is taken not to end it,
    /// since that is how a kernel resets a flag.
    pub fn certain(&self, order: &mut Order, wait: WordWait) -> Option<Clock> {
        let contents = &self.watched[&wait.word].contents;
        let mut standing = contents.standing(order, wait.start);
        if standing.is_empty() {
            standing.push(Some(0));
        }
        if standing.into_iter().any(|content| content.is_some() && wait.is_ended_by(content)) {
            return Some(Clock::EMPTY);
        }
        let chains = contents.others(order, wait.start);
        let firsts = chains.filter_map(|writes| writes.iter().find(|it| wait.is_ended_by(it.1)));
        let writers: Vec<_> = firsts.map(|&(writer, _)| writer).collect();
        order.common_to(&writers)
    }
}
