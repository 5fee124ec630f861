//! What a worker is given, and how it gets there.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::os;
use crate::program::{Built, Program, Runtime};

/// The supervisor lends its program, as a `Job<&Program>`, and the worker owns its copy.
#[derive(Debug, Serialize, Deserialize)]
pub struct Job<P = Program> {
    pub program: P,
    pub runtime: Runtime,
    /// In the order of [`Program::images`].
    pub images: Vec<Built>,
    /// The working folder, for a program that uses files.
    pub scratch: Option<std::path::PathBuf>,
    /// Its tools may read the worker's stacks.
    pub runner_pid: u32,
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
            board: Board::map(&board_file, self.program.borrow())?,
            arguments: vec![job_path.into(), board_path.into()],
            _files: [job_file, board_file],
        })
    }
}

impl Job {
    /// The worker's side of [`Self::hand_over`]. It leaves no descriptor open.
    pub fn receive(arguments: &[OsString]) -> io::Result<(Self, Board)> {
        let [job_path, board_path] = arguments else {
            return Err(io::Error::other("expected the paths of a job and a board"));
        };
        let job: Self = postcard::from_bytes(&fs::read(job_path)?).map_err(io::Error::other)?;
        let board = Board::map(&File::options().read(true).write(true).open(board_path)?, &job.program)?;
        Ok((job, board))
    }
}
