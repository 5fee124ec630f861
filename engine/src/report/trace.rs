//! The timeline, in the Trace Event Format's JSON, which Perfetto opens.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use super::file::{Target, Unwritable};
use crate::os;
use crate::outcome::{CaseHeading, Invocation, Slice, SliceKind, Timeline, Warning};

/// A process whose timeline would pass this is only counted.
const MOST_MIB: usize = 48;

pub struct Trace<'a> {
    path: &'a Path,
    target: Target,
    invocation: &'a Invocation,
    headings: &'a [CaseHeading],
    /// Time zero.
    started: u64,
    /// Each with a comma in front.
    events: String,
    /// Processes and threads are numbered afresh, since the system reuses its ids.
    last_id: usize,
    left_out: u32,
    /// The cases' own.
    warnings: BTreeSet<Warning>,
}

impl<'a> Trace<'a> {
    /// Writes an empty one, so that a path that cannot be written stops the run before it starts.
    pub fn create(
        path: &'a Path,
        invocation: &'a Invocation,
        headings: &'a [CaseHeading],
    ) -> Result<Self, Unwritable> {
        let target = Target::open(path).map_err(|cause| Unwritable::new(path, cause))?;
        let (started, events) = (os::now(), String::new());
        let trace = Self {
            path,
            target,
            invocation,
            headings,
            started,
            events,
            last_id: 0,
            left_out: 0,
            warnings: BTreeSet::new(),
        };
        if let Target::Regular(_) = trace.target {
            trace.finish()?;
        }
        Ok(trace)
    }

    pub fn add(&mut self, case: usize, timeline: &Timeline) {
        let (heading, pid) = (&self.headings[case], self.last_id + 1);
        let metadata = |what, tid, arguments| json!({"ph": "M", "name": what, "pid": pid, "tid": tid, "args": arguments});
        let params: Vec<_> = heading.params.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let process = [
            metadata("process_name", pid, json!({"name": format!("{} (PID {})", heading.id, timeline.pid)})),
            metadata("process_labels", pid, json!({"labels": params.join(",")})),
        ];
        let threads = (pid..).zip(&timeline.threads).flat_map(|(tid, (name, slices))| {
            let started = self.started;
            let slices = slices.iter().map(move |slice| event(slice, pid, tid, started));
            std::iter::once(metadata("thread_name", tid, json!({"name": name}))).chain(slices)
        });
        let text: String = process.into_iter().chain(threads).map(|event| format!(",\n{event}")).collect();
        if self.events.len() + text.len() > MOST_MIB << 20 {
            self.left_out += 1;
        } else {
            self.events += &text;
            self.last_id = pid + timeline.threads.len();
        }
    }

    pub fn add_warnings(&mut self, warnings: &[Warning]) {
        self.warnings.extend(warnings.iter().cloned());
    }

    pub fn shortfall(&self) -> Option<String> {
        (self.left_out > 0)
            .then(|| format!("processes that did not fit in the trace's {MOST_MIB} MiB: {}", self.left_out))
    }

    pub fn finish(&self) -> Result<(), Unwritable> {
        let events = self.events.strip_prefix(',').unwrap_or_default();
        let facts = json!({"invocation": self.invocation, "processes_left_out": self.left_out, "warnings": self.warnings});
        let contents = |out: &mut dyn Write| {
            writeln!(out, "{{\"traceEvents\":[{events}\n],\"displayTimeUnit\":\"ns\",\"otherData\":{facts}}}")
        };
        self.target.write(contents).map_err(|cause| Unwritable::new(self.path, cause))
    }
}

fn event(slice: &Slice, pid: usize, tid: usize, started: u64) -> Value {
    let microseconds = |nanoseconds: u64| nanoseconds as f64 / 1000.0;
    let category = match slice.kind {
        SliceKind::Call => "call",
        SliceKind::Step => "step",
        SliceKind::Range => "range",
        SliceKind::Mark => "mark",
        SliceKind::Gap => "gap",
    };
    let start = microseconds(slice.start.saturating_sub(started));
    let mut event =
        json!({"ph": "X", "name": slice.name, "cat": category, "pid": pid, "tid": tid, "ts": start});
    match slice.kind {
        SliceKind::Mark => event["ph"] = "i".into(),
        _ => event["dur"] = microseconds(slice.end - slice.start).into(),
    }
    if let Some(location) = &slice.location {
        event["args"]["step"] = location.to_string().into();
    }
    if slice.is_unfinished {
        event["args"]["unfinished"] = true.into();
    }
    event
}
