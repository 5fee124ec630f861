//! What the simulated device asks of a worker, and how the worker reports its answers.

use super::endings::report_error;
use super::job::Job;
use crate::backend::simulation::Client;
use crate::board::Board;
use crate::program::Twin;

pub struct SimulationClient {
    pub job: &'static Job,
    pub board: &'static Board,
}

impl Client for SimulationClient {
    fn twins(&self) -> Vec<Twin> {
        self.job.twins.clone()
    }

    fn binary_kernel(&self, text: String) {
        if self.job.runtime.skips_binary_kernels {
            self.board.add_warning(format!("{text}; it did nothing, like every kernel that cannot run here"));
        } else {
            self.error(format!("{text}; with --skip-binary-kernels it does nothing"));
        }
    }

    fn error(&self, text: String) {
        report_error(self.board, text);
    }

    fn trapped(&self, text: String) {
        self.board.add_note(text);
    }
}
