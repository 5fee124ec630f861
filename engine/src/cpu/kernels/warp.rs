//! Chooses which lanes of a warp go on together, once none of them can go on alone.

use std::fmt;

use super::fiber::{Meeting, Party};
use crate::api::structs::Dim3;

pub const MOST_LANES: usize = 64;

/// A thread's mask names a lane that waits for something else.
pub struct Stuck {
    meeting: Meeting,
    absent_lane: u32,
}

impl fmt::Display for Stuck {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { meeting: Meeting { block: Dim3 { x, y, z }, thread, key, .. }, absent_lane } = self;
        write!(
            formatter,
            "block [{x},{y},{z}]: thread {thread} waits in a warp function with the mask {key:#x}, \
             and lane {absent_lane} waits at a barrier or with another mask"
        )
    }
}

/// The mask of the next lanes to go on. There is none when no lane is in a warp function.
///
/// `meetings` has each lane's, or nothing for one that has returned.
pub fn next_group(meetings: &[Option<Meeting>]) -> Result<Option<u64>, Stuck> {
    let those = |wanted: &dyn Fn(&Meeting) -> bool| -> u64 {
        let bits = meetings.iter().map(|meeting| u64::from(meeting.as_ref().is_some_and(wanted)));
        bits.enumerate().map(|(lane, bit)| bit << lane).sum()
    };
    let those_with =
        |meeting: &Meeting| those(&|other| (other.party, other.key) == (meeting.party, meeting.key));
    let running = those(&|_| true);

    let mut stuck = None;
    for &meeting in meetings.iter().flatten().filter(|meeting| meeting.party == Party::NamedLanes) {
        let members = those_with(&meeting);
        match meeting.key & running & !members {
            0 => return Ok(Some(members)),
            absent => stuck = stuck.or(Some(Stuck { meeting, absent_lane: absent.trailing_zeros() })),
        }
    }
    // Nothing tells which lanes are inside a branch or a loop that the others have left, and so must go first. Those that
    // shuffle with a lane which has yet to come are not. Nor, most likely, are those that expect the whole warp, or are further on.
    let (mut unmasked, mut best) =
        (those(&|it| matches!(it.party, Party::ActiveLanes | Party::WholeWarp)), None);
    while let Some(first) = lanes(unmasked).next().and_then(|lane| meetings[lane]) {
        let members = those_with(&first);
        let partners =
            lanes(members).filter_map(|lane| meetings[lane]).fold(0, |all, meeting| all | meeting.partners);
        let rank = (partners & running & !members != 0, first.party == Party::WholeWarp, first.key, members);
        best = Some(best.map_or(rank, |best| rank.min(best)));
        unmasked &= !members;
    }
    match best {
        Some((.., members)) => Ok(Some(members)),
        None => stuck.map_or(Ok(None), Err),
    }
}

pub fn lanes(mask: u64) -> impl Iterator<Item = usize> {
    (0..MOST_LANES).filter(move |lane| mask >> lane & 1 != 0)
}
