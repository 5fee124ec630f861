//! What a worker has been given. No step changes it, except through the board.

use std::path::Path;

use super::images::KernelSymbols;
use crate::api::Table;
use crate::board::{Board, MetricClock, ProcessArea, SiteVisit};
use crate::program::{Debugging, Program};

pub struct Case {
    pub program: &'static Program,
    pub debugging: Option<&'static Debugging>,
    pub table: Table,
    pub kernel_symbols: KernelSymbols,
    pub scratch: Option<&'static Path>,
    pub board: &'static Board,
    /// This process's part of the board.
    pub area: ProcessArea<'static>,
    pub clock: &'static MetricClock,
    /// By site.
    pub visits: &'static [SiteVisit],
}
