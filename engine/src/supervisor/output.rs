//! A worker's output: read as fast as it comes, with only its two ends kept.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, PipeReader, Read};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crossbeam::channel::{Receiver, bounded};

use crate::limits::OUTPUT_BYTES;

/// Once the worker's group is gone, only a process that left the group can hold the pipe open.
const LAST_WORDS: Duration = Duration::from_secs(1);

const PIECE_BYTES: usize = 64 << 10;

/// Is given whole lines as they come.
pub type Listener = Box<dyn Fn(String) + Send>;

pub struct Capture {
    ends: Arc<Mutex<Ends>>,
    /// Disconnects at the pipe's end.
    reading: Receiver<()>,
}

impl Capture {
    pub fn start(pipe: PipeReader, listener: Option<Listener>) -> io::Result<Self> {
        let (done, reading) = bounded(0);
        let ends = Arc::<Mutex<Ends>>::default();
        let filled = Arc::clone(&ends);
        std::thread::Builder::new().spawn(move || {
            let _done = done;
            let (mut pipe, mut piece) = (BufReader::with_capacity(PIECE_BYTES, pipe), Vec::new());
            while read_piece(&mut pipe, &mut piece, listener.is_some()).is_ok_and(|length| length > 0) {
                filled.lock().expect("no holder panics").push(&piece);
                listener.iter().for_each(|listen| listen(String::from_utf8_lossy(&piece).into_owned()));
            }
        })?;
        Ok(Self { ends, reading })
    }

    pub fn finish(self) -> String {
        let _ = self.reading.recv_timeout(LAST_WORDS);
        std::mem::take(&mut *self.ends.lock().expect("no holder panics")).into_text()
    }
}

/// Replaces `piece` with what has come, or with one line of it. A line without end is cut.
fn read_piece(pipe: &mut BufReader<PipeReader>, piece: &mut Vec<u8>, by_line: bool) -> io::Result<usize> {
    piece.clear();
    if by_line {
        return pipe.take(PIECE_BYTES as u64).read_until(b'\n', piece);
    }
    // Unlike `fill_buf`, this retries after a signal.
    pipe.take(1).read_to_end(piece)?;
    piece.extend(pipe.buffer());
    pipe.consume(pipe.buffer().len());
    Ok(piece.len())
}

#[derive(Default)]
struct Ends {
    first: Vec<u8>,
    last: VecDeque<u8>,
    left_out: u64,
}

impl Ends {
    fn push(&mut self, bytes: &[u8]) {
        let (early, late) = bytes.split_at(bytes.len().min(OUTPUT_BYTES - self.first.len()));
        self.first.extend(early);
        self.last.extend(late);
        let excess = self.last.len().saturating_sub(OUTPUT_BYTES);
        self.last.drain(..excess);
        self.left_out += excess as u64;
    }

    fn into_text(mut self) -> String {
        if self.left_out > 0 {
            self.first.extend(format!("\n[{} bytes left out]\n", self.left_out).bytes());
        }
        self.first.extend(self.last);
        String::from_utf8_lossy(&self.first).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(text: &str) -> String {
        let mut ends = Ends::default();
        text.as_bytes().chunks(4099).for_each(|chunk| ends.push(chunk));
        ends.into_text()
    }

    #[test]
    fn only_what_lies_between_the_two_ends_is_left_out() {
        let (first, last) = ("a".repeat(OUTPUT_BYTES), "z".repeat(OUTPUT_BYTES));
        assert!(kept(&format!("{first}{last}")) == format!("{first}{last}"));
        assert!(kept(&format!("{first}middle{last}")) == format!("{first}\n[6 bytes left out]\n{last}"));
    }
}
