//! The one stream that feeds every report.

use super::{CaseResult, Metric, Timeline};

/// The sending end of the stream. The run is over when it is dropped.
pub type Events = crossbeam::channel::Sender<Event>;

/// `case` is a position in the run's list of headings.
#[derive(Debug)]
pub enum Event {
    Started {
        case: usize,
    },
    /// A worker of the case has started.
    Worker {
        case: usize,
        pid: u32,
    },
    /// Whole lines that it has just written. Sent only if the run is live.
    Output {
        case: usize,
        lines: String,
    },
    /// What each counter has counted lately. Dropped when the reports are behind.
    Rates {
        case: usize,
        rates: Vec<(String, Metric)>,
    },
    /// One of its processes has ended. Sent only if the run is traced.
    Timeline {
        case: usize,
        timeline: Timeline,
    },
    /// A case that never gets this event is `not_run`.
    Finished {
        case: usize,
        result: Box<CaseResult>,
    },
    /// Something that a person who is waiting should know.
    Notice(String),
    /// A signal stopped the run.
    Interrupted(crate::os::Signal),
}
