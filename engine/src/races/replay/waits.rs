//! Waits that more than one step could end, and the order that each gives in every run.
//!
//! While the script is read, a wait follows steps that were enough to end it in this run. Once it has been read to
//! its end, all the other steps that could have done so are known. If some of them know less, the wait gets that as
//! its limit, and the script is read again, since whatever followed the wait now knows less too.

use std::collections::HashMap;

use super::events::Events;
use super::totals::{Posts, Totals};
use super::words::{WordWait, Words};
use crate::races::order::{Clock, Node, Order};
use crate::races::script::{Condition, Object, Script, Source, Ticket};

/// The most that a wait may give, by its line in the script.
pub type Limits = HashMap<usize, Clock>;

enum Wait {
    Condition(Condition),
    Event { event: Object, step: Node, standing: Vec<Node> },
    Word(WordWait),
}

pub struct Waits {
    pub totals: Totals,
    pub events: Events,
    pub words: Words,
    limits: Limits,
    /// Each with its line and its open node.
    made: Vec<(usize, Node, Wait)>,
    /// The holds that wait for a total to reach a number.
    held: HashMap<(Source, i128), Vec<Node>>,
}

impl Waits {
    pub fn new(script: &Script, limits: Limits) -> Self {
        let (totals, events, words) = (Totals::default(), Events::default(), Words::watched_in(script));
        Self { totals, events, words, limits, made: Vec::new(), held: HashMap::new() }
    }

    /// The node at which the wait on this line ends.
    pub fn open(&self, order: &mut Order, line: usize) -> Node {
        order.open(self.limits.get(&line).copied())
    }

    pub fn post(&mut self, order: &mut Order, source: Source, node: Node, amount: i64) {
        self.totals.post(order, source, node, amount);
        let total = self.totals.added(source);
        for end in self.held.remove(&(source, total)).unwrap_or_default() {
            self.end_if_met(order, end, &Condition::reaches(source, total));
        }
    }

    fn end_if_met(&mut self, order: &mut Order, end: Node, condition: &Condition) {
        if let Some(clock) = self.totals.behind(order.clocks, condition, Posts::Earliest) {
            order.grant(end, clock);
        }
    }

    pub fn for_condition(
        &mut self,
        order: &mut Order,
        line: usize,
        condition: &Condition,
        step: Node,
    ) -> Node {
        let (end, condition) = (self.open(order, line), self.totals.at_step(order, condition, step));
        self.end_if_met(order, end, &condition);
        self.made.push((line, end, Wait::Condition(condition)));
        end
    }

    /// A hold lasts until the first release after the step that queued it.
    pub fn at_gate(&mut self, order: &mut Order, line: usize, ticket: Ticket, step: Node) -> Node {
        let releases = Source::Gate(ticket.process, ticket.gate);
        let next = self.totals.added_before(order, releases, step) + 1;
        let end = self.for_condition(order, line, &Condition::reaches(releases, next), step);
        if !order.is_settled(end) {
            self.held.entry((releases, next)).or_default().push(end);
        }
        end
    }

    pub fn for_event(&mut self, order: &mut Order, line: usize, event: Object, step: Node) -> Node {
        let (end, standing) = (self.open(order, line), self.events.standing(order, event, step));
        if standing.is_empty() {
            // It may find the event never recorded, and so wait for nothing.
            order.grant(end, Clock::EMPTY);
            return end;
        }
        for &recording in standing.iter().chain(&self.events.rivals(order, event, step)) {
            order.offer(end, recording);
        }
        self.made.push((line, end, Wait::Event { event, step, standing }));
        end
    }

    pub fn for_word(&mut self, order: &mut Order, line: usize, wait: WordWait) {
        self.words.wait(order, wait);
        self.made.push((line, wait.end, Wait::Word(wait)));
    }

    /// The limits for another reading, if any wait gave more than it does in every run.
    pub fn tighter_limits(mut self, order: &mut Order) -> Option<Limits> {
        let mut gave_too_much = false;
        for (line, end, wait) in self.made {
            let certain = match wait {
                Wait::Condition(condition) => self.totals.behind(order.clocks, &condition, Posts::Whichever),
                Wait::Event { event, step, standing } => {
                    order.common_to(&[standing, self.events.rivals(order, event, step)].concat())
                }
                Wait::Word(wait) => self.words.certain(order, wait),
            };
            if let Some(certain) = certain {
                let given = order.past(end);
                gave_too_much |= order.clocks.intersection(given, certain) != given;
                self.limits.insert(line, certain);
            }
        }
        gave_too_much.then_some(self.limits)
    }
}
