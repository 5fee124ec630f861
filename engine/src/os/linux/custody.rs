//! Sees that no process of a run outlives it.

use std::io;
use std::path::Path;

use super::children::{self, Group};
use super::keeper::Keeper;
pub use super::keeper::keeper_main;

pub struct Custody {
    keeper: Keeper,
    /// No case's descendants are in these: the runner's own, the keeper's, and those of children that a
    /// shell left to the runner, as it does for `> >(tee log)`.
    spared_groups: Vec<u32>,
}

impl Custody {
    pub fn start(executable: &Path) -> io::Result<Self> {
        children::adopt_orphans()?;
        let keeper = Keeper::start(executable)?;
        let spared = children::list().into_iter().chain([std::process::id()]);
        Ok(Self { keeper, spared_groups: spared.filter_map(children::group_of).collect() })
    }

    /// From now on the group is killed if this process dies.
    pub fn keep(&self, group: &Group) {
        self.keeper.keep(group.id());
    }

    /// It must come before the group is reaped, after which the number may be somebody else's.
    pub fn forget(&self, group: &Group) {
        self.keeper.forget(group.id());
    }

    /// A descendant that has left its worker's group. No worker or compiler may be running.
    pub fn stray(&self) -> Option<Group> {
        let is_stray =
            |&pid: &u32| children::group_of(pid).is_some_and(|group| !self.spared_groups.contains(&group));
        children::list().into_iter().find(is_stray).map(Group::of_one)
    }
}
