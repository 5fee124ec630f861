//! What a worker is given, and how it gets there.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::os;
use crate::program::{Built, Debugging, Program, Runtime, Twin};

/// The supervisor lends its program, as a `Job<&Program>`, and the worker owns its copy.
#[derive(Debug, Serialize, Deserialize)]
pub struct Job<P = Program> {
    pub program: P,
    pub runtime: Runtime,
    /// In the order of [`Program::images`].
    pub images: Vec<Built>,
    /// Those of the images, if the device is simulated.
    pub twins: Vec<Twin>,
    /// The working folder, for a program that uses files.
    pub scratch: Option<std::path::PathBuf>,
    /// Its tools may read the worker's stacks.
    pub runner_pid: u32,
    /// Whether a `--wrap` command or a debugger stands between the runner and the worker.
    pub is_wrapped: bool,
    /// Whether a crash stops the process until the runner has read its stack.
    pub stops_at_crash: bool,
    pub debugging: Option<Debugging>,
}

/// The supervisor's side of one run of a job. It must outlive the worker's start.
pub struct Handover {
    pub board: Board,
    /// What follows `__worker` on the worker's command line.
    pub arguments: Vec<OsString>,
    /// The arguments name these.
    _files: [File; 2],
}

impl<P: Serialize + std::borrow::Borrow<Program>> Job<P> {
    /// Makes a fresh board, and puts it and the job where a worker can open them.
    pub fn hand_over(&self) -> io::Result<Handover> {
        let (mut job_file, job_path) = os::shared_file(c"job")?;
        job_file.write_all(&postcard::to_stdvec(self).map_err(io::Error::other)?)?;
        let (board_file, board_path) = os::shared_file(c"board")?;
        Ok(Handover {
            board: Board::map(&board_file, self.program.borrow(), 0)?,
            arguments: vec![job_path.into(), board_path.into()],
            _files: [job_file, board_file],
        })
    }
}

/// Of the job and the board, which a worker's children open too.
static PATHS: OnceLock<[OsString; 2]> = OnceLock::new();

fn paths() -> &'static [OsString; 2] {
    PATHS.get().expect("a worker has received its job")
}

fn open_board() -> io::Result<File> {
    File::options().read(true).write(true).open(&paths()[1])
}

impl Job {
    /// The worker's side of [`Self::hand_over`] and [`Self::arguments_for_child`]. It leaves no descriptor open.
    ///
    /// It also gives the values that were passed to a spawned process.
    pub fn receive(arguments: &[OsString]) -> io::Result<(Self, Board, Vec<u64>)> {
        let [job_path, board_path, numbers @ ..] = arguments else {
            return Err(io::Error::other("expected the paths of a job and a board"));
        };
        PATHS.get_or_init(|| [job_path.clone(), board_path.clone()]);
        let job: Self = postcard::from_bytes(&fs::read(job_path)?).map_err(io::Error::other)?;
        let numbers = numbers.iter().map(|number| number.to_string_lossy().parse().map_err(io::Error::other));
        let mut values = numbers.collect::<io::Result<Vec<u64>>>()?;
        let process = if values.is_empty() { 0 } else { values.remove(0) as u32 };
        let board = Board::map(&open_board()?, &job.program, process)?;
        Ok((job, board, values))
    }

    pub(super) fn arguments_for_child(process: u32, values: &[u64]) -> impl Iterator<Item = OsString> {
        let numbers = [process.into()].into_iter().chain(values.iter().copied());
        paths().iter().cloned().chain(numbers.map(|number: u64| number.to_string().into()))
    }

    pub(super) fn move_to_area(board: &Board, process: u32) -> io::Result<()> {
        board.move_to_area(&open_board()?, process)
    }
}
