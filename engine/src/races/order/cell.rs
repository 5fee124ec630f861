//! Something in which each write replaces the last: an event, or a word of memory.

use super::{Node, Order};

/// The node that writes, and what it writes.
type Write<T> = (Node, T);

pub struct Cell<T> {
    /// In each chain, a write precedes the next. There are several only if writers are unordered.
    chains: Vec<Vec<Write<T>>>,
}

impl<T> Default for Cell<T> {
    fn default() -> Self {
        Self { chains: Vec::new() }
    }
}

impl<T: Copy> Cell<T> {
    /// `writer` is settled.
    pub fn write(&mut self, order: &Order, writer: Node, value: T) {
        let follows = |chain: &&mut Vec<Write<T>>| order.precedes(chain[chain.len() - 1].0, writer);
        match self.chains.iter_mut().find(follows) {
            Some(chain) => chain.push((writer, value)),
            None => self.chains.push(vec![(writer, value)]),
        }
    }

    /// Each chain's writes that certainly come before a reader, and its others.
    fn split(&self, order: &Order, reader: Node) -> impl Iterator<Item = (&[Write<T>], &[Write<T>])> {
        let chains = self.chains.iter();
        chains.map(move |chain| chain.split_at(chain.partition_point(|it| order.precedes(it.0, reader))))
    }

    /// Of the writes that certainly come before a reader, those that may be the last.
    pub fn standing(&self, order: &Order, reader: Node) -> Vec<T> {
        let lasts: Vec<_> = self.split(order, reader).filter_map(|(before, _)| before.last()).collect();
        let is_replaced = |writer| lasts.iter().any(|it| it.0 != writer && order.precedes(writer, it.0));
        lasts.iter().filter(|it| !is_replaced(it.0)).map(|it| it.1).collect()
    }

    /// The other writes, chain by chain.
    pub fn others(&self, order: &Order, reader: Node) -> impl Iterator<Item = &[Write<T>]> {
        self.split(order, reader).map(|(_, others)| others)
    }
}
