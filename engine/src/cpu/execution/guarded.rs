//! A node's command, which faults if its memory has gone since the launch.

use std::sync::Arc;

use super::command::Command;
use super::graph_run::Run;
use crate::api::Status;
use crate::cpu::memory::Claim;
use crate::cpu::result::{Result, require};

pub struct Guarded {
    pub command: Arc<Command>,
    pub claims: Vec<Claim>,
}

impl Run for Guarded {
    fn run(&self) -> Result {
        require(self.claims.iter().all(Claim::holds), Status::ILLEGAL_ADDRESS)?;
        self.command.run()
    }
}
