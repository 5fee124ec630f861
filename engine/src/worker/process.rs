//! What the threads of a worker share: the translated steps, and each feature's state.

use std::path::PathBuf;

use super::callbacks::Callbacks;
use super::case::Case;
use super::census::Census;
use super::children::Children;
use super::endings::report_error;
use super::frame::Frame;
use super::gates::Gates;
use super::groups::Groups;
use super::images::KernelSymbols;
use super::instruction::Instructions;
use super::job::Job;
use super::observe::Observer;
use super::record::Recorder;
use super::signals::Timers;
use super::translate::Translator;
use crate::api::Table;
use crate::board::Board;
use crate::program::Instrument;

pub struct Process {
    pub case: &'static Case,
    pub main_frame: &'static Frame,
    pub main_steps: Instructions,
    /// By group.
    pub group_steps: Vec<Instructions>,
    /// By the number of the step that queues them.
    pub callback_steps: Vec<Instructions>,
    /// In nanoseconds.
    pub warmup: u64,
    pub callbacks: Callbacks,
    pub census: &'static Census,
    pub children: Children,
    pub gates: Gates,
    pub groups: Groups,
    pub observer: Option<Observer>,
    pub recorder: Option<Recorder>,
    pub timers: Timers,
}

impl Process {
    /// Reads the job's images. It makes no runtime call, and is never freed.
    pub fn new(
        job: &'static Job,
        board: &'static Board,
        table: Table,
        first_folder: PathBuf,
    ) -> &'static Self {
        let program = &job.program;
        let case = leak(Case {
            program,
            debugging: job.debugging.as_ref(),
            table,
            kernel_symbols: KernelSymbols::new(&job.images),
            scratch: job.scratch.as_deref(),
            board,
            area: board.own(),
            clock: board.clock(),
            visits: board.visits(),
        });
        let mut translator = Translator::new(job, case);
        let main = case.area.child(program).and_then(|child| child.body.as_ref()).unwrap_or(&program.main);
        let main_steps = translator.steps(&main.steps);
        let group_steps = program.groups.iter().map(|group| translator.steps(&group.body.steps)).collect();
        let recorder = match &program.instrument {
            Instrument::Record { path, most_steps } => Recorder::open(path, *most_steps)
                .map_err(|error| report_error(board, format!("cannot open the recording: {error}")))
                .ok(),
            _ => None,
        };
        let (main_frame, census) = (leak(Frame::zeroed(main.frame_size)), leak(Census::default()));
        let gates = Gates::new(case, main_frame);
        let may_restart = program.groups_that_may_restart();
        let groups = Groups::new(case, main_frame, census, |group| may_restart[group]);
        leak(Self {
            case,
            main_frame,
            main_steps,
            group_steps,
            callback_steps: translator.into_callback_steps(),
            warmup: program.warmup.as_nanos().try_into().unwrap_or(u64::MAX),
            callbacks: Callbacks::new(case, gates),
            census,
            children: Children::new(job.runner_pid, first_folder),
            gates,
            groups,
            observer: Observer::new(program),
            recorder,
            timers: Timers::default(),
        })
    }
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}
