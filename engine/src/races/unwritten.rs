//! Finds the steps that read bytes which nothing has written, and those that are the first to write some.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::order::Order;
use super::replay::{Access, Watch};
use super::script::{Manner, Object, Script};
use crate::span::Location;

/// A read counts the bytes in no more gaps than this, so that its time is bounded.
const MOST_GAPS: usize = 256;

pub struct UnwrittenBytes {
    pub place: Location,
    pub buffer: String,
    pub is_read: bool,
    /// The most that the step met at one time.
    pub bytes: u64,
}

/// The unwritten parts of a buffer: the end of each, by its start.
struct Gaps(BTreeMap<u64, u64>);

impl Gaps {
    fn overlapping(&self, bytes: &Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let gaps = self.0.range(..bytes.end).rev().map(|(&start, &end)| start..end);
        gaps.take_while(|gap| gap.end > bytes.start)
    }

    fn count(&self, bytes: &Range<u64>) -> u64 {
        let gaps = self.overlapping(bytes).take(MOST_GAPS);
        gaps.map(|gap| gap.end.min(bytes.end) - gap.start.max(bytes.start)).sum()
    }

    fn close(&mut self, bytes: &Range<u64>) {
        for gap in Vec::from_iter(self.overlapping(bytes)) {
            self.0.remove(&gap.start);
            let rests = [gap.start..bytes.start, bytes.end..gap.end];
            self.0
                .extend(rests.into_iter().filter(|rest| !rest.is_empty()).map(|rest| (rest.start, rest.end)));
        }
    }
}

pub fn find(script: &Script, order: &Order, accesses: &[Access], watches: &[Watch]) -> Vec<UnwrittenBytes> {
    let mut touches = Vec::new();
    for Access { touch, doer, site, is_kernel } in accesses {
        // A kernel may read what it writes, unless it is known to store one value.
        let reads_too = *is_kernel && touch.manner == Manner::Write && touch.pattern.is_none();
        for manner in reads_too.then_some(Manner::Read).into_iter().chain([touch.manner]) {
            touches.push((doer.node, *site, touch.object, touch.bytes.clone(), manner));
        }
    }
    for &Watch { word, node, site } in watches {
        touches.push((node, site, word.buffer, word.offset..word.offset + word.bytes, Manner::Read));
    }
    touches.sort_by_key(|&(node, ..)| order.rank(node));

    // What no step creates, such as a `__device__` variable, starts with its values.
    let mut buffers: HashMap<Object, Gaps> = HashMap::new();
    let mut most: BTreeMap<(u32, &str, bool), u64> = BTreeMap::new();
    for (_, site, object, bytes, manner) in touches {
        let facts = &script.objects[object];
        match (manner, buffers.get_mut(&object)) {
            (Manner::Create, None) => _ = buffers.insert(object, Gaps(BTreeMap::from([(0, facts.size)]))),
            (Manner::Read | Manner::Write, Some(gaps)) if let count @ 1.. = gaps.count(&bytes) => {
                let most = most.entry((site, &facts.name, manner == Manner::Read)).or_default();
                *most = count.max(*most);
                if manner == Manner::Write {
                    gaps.close(&bytes);
                }
            }
            _ => {}
        }
    }
    let found = |((site, buffer, is_read), bytes): ((u32, &str, bool), u64)| UnwrittenBytes {
        place: script.location(site),
        buffer: buffer.to_owned(),
        is_read,
        bytes,
    };
    most.into_iter().map(found).collect()
}
