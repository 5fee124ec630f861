//! What a stream that waits for a word of memory asks of it.

use crate::api::Backend;
use crate::api::constants::wait_condition;

#[derive(Clone, Copy)]
pub struct WordTest {
    relation: Relation,
    value: u64,
    mask: u64,
    /// Four or eight.
    bytes: usize,
}

#[derive(Clone, Copy)]
enum Relation {
    AtLeast,
    Equal,
    And,
    Nor,
}

impl WordTest {
    /// Nothing if the condition is none of `wait_condition`.
    pub fn new(condition: u32, value: u64, mask: u64, bytes: usize) -> Option<Self> {
        let relations = [
            (wait_condition::AT_LEAST, Relation::AtLeast),
            (wait_condition::EQUAL, Relation::Equal),
            (wait_condition::AND, Relation::And),
            (wait_condition::NOR, Relation::Nor),
        ];
        let (_, relation) = relations.into_iter().find(|(name, _)| name.value(Backend::Cpu) == condition)?;
        Some(Self { relation, value, mask, bytes })
    }

    /// Of a 64-bit word.
    pub fn at_least(value: u64) -> Self {
        Self { relation: Relation::AtLeast, value, mask: u64::MAX, bytes: size_of::<u64>() }
    }

    pub fn holds(self, content: u64) -> bool {
        // At the top of 64 bits, both widths compare alike.
        let shift = 64 - 8 * self.bytes;
        let (word, value) = ((content & self.mask) << shift, self.value << shift);
        match self.relation {
            Relation::AtLeast => word.wrapping_sub(value) as i64 >= 0,
            Relation::Equal => word == value,
            Relation::And => word & value != 0,
            Relation::Nor => !(word | value) >> shift != 0,
        }
    }
}
