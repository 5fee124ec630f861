//! Reads the calls in a log that HIP has written under `AMD_LOG_LEVEL=3` or `4`.

use std::collections::{HashMap, HashSet, VecDeque};

use super::call::{Background, Blob, Ending, MAIN_THREAD, Piece, Purpose, RecordedCall, Store};
use crate::api::types::HandleKind;
use crate::api::{Backend, BufferSize, Function, Release, Scalar, Status, StructKind, Type, constants};
use crate::effects::{self, Effect};
use crate::outcome::counted;

/// It has the functions and the constants of the earlier ones too.
const RELEASE: Release = Release { backend: Backend::Hip, version: 702 };
/// Made-up addresses start here, where no process has memory.
const MADE_UP: u64 = 1 << 62;
/// That of HIP's pitched memory on today's GPUs.
const PITCH: u64 = 256;

pub struct Log {
    /// By their moments.
    pub calls: Vec<RecordedCall>,
    pub background: Background,
    pub warnings: Vec<String>,
}

/// What follows the time on one of HIP's lines.
enum Message<'a> {
    Call {
        name: &'a str,
        arguments: Vec<&'a str>,
    },
    Return {
        name: &'a str,
        status: &'a str,
        output: Option<u64>,
    },
    /// Of the kernel that is being launched.
    KernelName(&'a str),
    /// What `hipMallocAsync` is about to give.
    FromPool(u64),
}

#[derive(Default)]
struct Reader<'a> {
    /// A call that HIP has made itself, or that only loads code, is taken out again.
    calls: Vec<Option<RecordedCall>>,
    clock: u64,
    process: Option<&'a str>,
    other_processes: HashSet<&'a str>,
    threads: HashMap<&'a str, usize>,
    /// The position and the name of each call that has not returned yet, by thread.
    open: HashMap<usize, Vec<(usize, &'a str)>>,
    have_overlapped: bool,
    kernels: HashMap<u64, String>,
    unreadable: usize,
}

pub fn read(text: &str) -> Log {
    let mut reader = Reader::default();
    for line in text.lines() {
        // Whatever collects the output may put a prefix before this.
        if let Some((_, rest)) = line.split_once(" us:") {
            reader.take(rest);
        }
    }
    reader.finish()
}

/// The word after a label such as `tid:`, inside the brackets that start a message.
fn labelled<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let (ids, _) = text.trim_start().strip_prefix("[pid")?.split_once(']')?;
    ids.split_once(label)?.1.split_whitespace().next()
}

/// Colour codes stand only around a call, so they need not be understood, however they have been mangled.
fn message(text: &str) -> Option<Message<'_>> {
    fn last_word(text: &str) -> Option<&str> {
        text.rsplit([' ', ']']).next().filter(|word| word.starts_with("hip") && !word.starts_with("hiprtc"))
    }
    if let Some((before, after)) = text.split_once(": Returned ") {
        let (status, rest) = after.split_once(" :").unwrap_or((after, ""));
        let output = rest.split(": ").next().and_then(number);
        return Some(Message::Return { name: last_word(before)?, status: status.trim(), output });
    }
    if let Some((_, name)) = text.split_once("ShaderName : ") {
        return (!name.starts_with("__amd_rocclr")).then(|| Message::KernelName(name.trim()));
    }
    if let Some((_, rest)) = text.split_once("Pool AllocMem: ") {
        return rest.split(',').next().and_then(number).map(Message::FromPool);
    }
    let (before, after) = text.split_once(" (")?;
    let inside = after.rsplit_once(" )")?.0.strip_prefix(' ').unwrap_or_default();
    let arguments = inside.split(", ").filter(|_| !inside.is_empty()).collect();
    Some(Message::Call { name: last_word(before)?, arguments })
}

/// HIP 6 puts labels such as `stream:` before handles, and `0x` twice before some.
fn number(text: &str) -> Option<u64> {
    let text = text.rsplit(':').next()?.trim();
    match text.strip_prefix("0x") {
        _ if ["<null>", "(nil)", "nullptr"].contains(&text) => Some(0),
        Some(digits) => u64::from_str_radix(digits.trim_start_matches("0x"), 16).ok(),
        None => text.parse().ok().or_else(|| text.parse::<i64>().ok().map(|it| it as u64)),
    }
}

fn piece(purpose: Purpose, address: u64, bytes: &[u8]) -> Piece {
    Piece { purpose, address, bytes: Blob::Inline(bytes.to_vec()) }
}

/// Sets a call's words and its inputs. Those that the log leaves off the end are zero.
fn read_arguments(call: &mut RecordedCall, function: Function, texts: &[&str]) -> Option<()> {
    let parameters = function.description().parameters;
    (texts.len() <= parameters.len()).then_some(())?;
    for (position, (parameter, text)) in parameters.iter().zip(texts).enumerate() {
        let own_address = MADE_UP + 64 * position as u64;
        let mut input = |bytes: &[u8]| {
            call.pieces.push(piece(Purpose::Input, own_address, bytes));
            own_address
        };
        call.words[position] = match parameter.kind {
            Type::Struct(StructKind::Dim3) => {
                let sizes = text
                    .trim_matches(['{', '}'])
                    .split(',')
                    .map(|size| size.parse().ok().map(u32::to_le_bytes));
                input(sizes.collect::<Option<Vec<_>>>().filter(|sizes| sizes.len() == 3)?.as_flattened())
            }
            Type::Struct(_) => own_address,
            Type::Text | Type::KernelName | Type::DataPath => input(text.as_bytes()),
            Type::KernelArguments(_) => input(&[]),
            Type::LaunchExtra(_) => 0,
            // C++ prints it as a character.
            Type::Number(number) if number.scalar == Scalar::U8 => text.bytes().next().unwrap_or(0).into(),
            Type::Enum(_) if let Some(value) = constants::number_of(text, RELEASE) => value as u64,
            kind if kind.output().is_some() && number(text) != Some(0) => own_address,
            Type::Pointer { .. } | Type::List { .. } | Type::Image | Type::ImagePath => {
                number(text).unwrap_or(own_address)
            }
            _ => number(text)?,
        };
    }
    // The log has their mask before their flags.
    if matches!(function, Function::StreamWaitMasked32 | Function::StreamWaitMasked64) {
        call.words.swap(3, 4);
    }
    Some(())
}

fn position(call: &RecordedCall, is_wanted: impl Fn(Type) -> bool) -> Option<usize> {
    call.function.as_ref().ok()?.description().parameters.iter().position(|it| is_wanted(it.kind))
}

fn kernel_position(call: &RecordedCall) -> Option<usize> {
    position(call, |kind| matches!(kind, Type::HostStub | Type::Handle(HandleKind::Kernel)))
}

/// Says what the call has given, if it makes a handle or memory.
fn give(call: &mut RecordedCall, value: u64) {
    let is_made = |kind: Type| matches!(kind.output(), Some(Type::Handle(_) | Type::Buffer(..)));
    let (Ok(function), Some(at)) = (&call.function, position(call, is_made)) else { return };
    call.pieces.retain(|piece| piece.purpose != Purpose::Output);
    call.pieces.push(piece(Purpose::Output, call.words[at], &value.to_le_bytes()));
    if let Some(Type::Buffer(_, BufferSize::Product(pitch, height))) =
        function.description().parameters[at].kind.output()
    {
        let guess = call.words[height - 1].checked_next_multiple_of(PITCH).unwrap_or(0);
        call.pieces.push(piece(Purpose::Output, call.words[pitch], &guess.to_le_bytes()));
    }
}

impl<'a> Reader<'a> {
    fn take(&mut self, text: &'a str) {
        let Some(message) = message(text) else { return };
        if let Some(process) = labelled(text, ":")
            && *self.process.get_or_insert(process) != process
        {
            self.other_processes.insert(process);
            return;
        }
        let count = self.threads.len();
        let thread =
            labelled(text, "tid:").map_or(MAIN_THREAD, |id| *self.threads.entry(id).or_insert(count));
        self.clock += 1;
        match message {
            Message::Call { name, arguments } => self.begin(thread, name, &arguments),
            Message::Return { name, status, output } => self.end(thread, name, status, output),
            Message::KernelName(name) => {
                if let Some(kernel) = self
                    .latest_open(thread, |call| kernel_position(call).is_some())
                    .and_then(|call| Some(call.words[kernel_position(call)?]))
                {
                    self.kernels.insert(kernel, name.to_owned());
                }
            }
            Message::FromPool(address) => {
                let allocates = |call: &RecordedCall| {
                    call.function
                        .as_ref()
                        .is_ok_and(|&it| matches!(effects::kind_of(it), Effect::AllocateInStream { .. }))
                };
                self.latest_open(thread, allocates).into_iter().for_each(|call| give(call, address));
            }
        }
    }

    fn latest_open(
        &mut self,
        thread: usize,
        is_wanted: impl Fn(&RecordedCall) -> bool,
    ) -> Option<&mut RecordedCall> {
        let mut open = self.open.get(&thread)?.iter().rev().map(|&(position, _)| position);
        let position = open.find(|&position| self.calls[position].as_ref().is_some_and(&is_wanted))?;
        self.calls[position].as_mut()
    }

    fn begin(&mut self, thread: usize, name: &'a str, arguments: &[&str]) {
        /// More cannot be under way, so the oldest is one whose return HIP does not log.
        const MOST_OPEN: usize = 256;
        let function =
            Function::called(name).max_by_key(|function| function.description().exists_on(RELEASE));
        let mut call = RecordedCall {
            thread,
            function: function.ok_or_else(|| name.to_owned()),
            words: Default::default(),
            begin: self.clock,
            ending: None,
            is_in_host_function: false,
            pieces: Vec::new(),
        };
        let is_readable =
            function.is_none_or(|function| read_arguments(&mut call, function, arguments).is_some());
        // HIP logs no return from these, so nothing is known of what they gave.
        if function.is_some_and(|function| function.description().reports.is_the_last_error()) {
            call.ending = Some(Ending { clock: self.clock, status: Some(Status::SUCCESS) });
        } else {
            let open = self.open.entry(thread).or_default();
            self.have_overlapped |= !open.is_empty();
            open.push((self.calls.len(), name));
            if open.len() > MOST_OPEN {
                let (oldest, _) = open.remove(0);
                self.calls[oldest]
                    .iter_mut()
                    .for_each(|it| it.ending = Some(Ending { clock: it.begin, status: None }));
            }
        }
        self.unreadable += usize::from(!is_readable);
        self.calls.push(is_readable.then_some(call));
    }

    fn end(&mut self, thread: usize, name: &str, status: &str, output: Option<u64>) {
        let open = self.open.entry(thread).or_default();
        let knows_threads = !self.threads.is_empty();
        let is_its = |&(_, open): &(usize, &str)| open == name;
        let found = if knows_threads { open.iter().rposition(is_its) } else { open.iter().position(is_its) };
        let Some((position, _)) = found.map(|index| open.remove(index)) else { return };
        if knows_threads {
            let nested = self.calls[position + 1..]
                .iter_mut()
                .filter(|it| it.as_ref().is_some_and(|it| it.thread == thread));
            nested.for_each(|call| *call = None);
        }
        let Some(call) = &mut self.calls[position] else { return };
        call.ending = Some(Ending { clock: self.clock, status: Status::from_name(status, Backend::Hip) });
        if let Some(value) = output.filter(|_| call.has_succeeded()) {
            give(call, value);
        }
    }

    fn finish(mut self) -> Log {
        let mut calls = Vec::from_iter(std::mem::take(&mut self.calls).into_iter().flatten());
        let knows_threads = !self.threads.is_empty();
        let last_calls: HashMap<_, _> = calls.iter().map(|call| (call.thread, call.begin)).collect();
        for call in calls.iter_mut().filter(|call| call.ending.is_none()) {
            if !knows_threads {
                // The other threads went on without it.
                call.begin += self.clock;
            } else if call.begin != last_calls[&call.thread] {
                call.ending = Some(Ending { clock: call.begin, status: None });
            }
        }
        let is_about_code = |kind: Type| {
            let kind = kind.output().unwrap_or(kind);
            matches!(
                kind,
                Type::Handle(HandleKind::Module | HandleKind::KernelLibrary) | Type::Image | Type::ImagePath
            )
        };
        calls.retain(|call| position(call, is_about_code).is_none() || call.ending.is_none());
        let guesses = guess_outputs(&mut calls);
        calls.sort_by_key(RecordedCall::moment);

        let mut background = Background::new(RELEASE, true, Store::default());
        for kernel in calls.iter().filter_map(|call| Some(call.words[kernel_position(call)?])) {
            background.symbols.entry(kernel).or_default().name =
                self.kernels.get(&kernel).cloned().unwrap_or_default();
        }
        let count = |count, noun| (count > 0).then(|| counted(count, noun));
        let warnings = [
            Some("a log has no code and no data, so each kernel is an empty one and no buffer is filled or checked".to_owned()),
            (!knows_threads && self.have_overlapped).then(|| {
                "the log does not tell its threads apart, so their calls are made on one; HIP 7 tells at level 4".to_owned()
            }),
            count(self.other_processes.len(), "other process").map(|it| format!("the calls of {it} are left out")),
            count(self.unreadable, "call").map(|it| format!("the arguments of {it} cannot be read, so those are left out")),
            count(guesses, "new handle").map(|it| format!("the log does not show {it}, so each is taken to be the next that is used")),
        ];
        Log { calls, background, warnings: warnings.into_iter().flatten().collect() }
    }
}

/// HIP logs few of the handles that it makes. One that nobody has made is given to the oldest call that lacks one.
fn guess_outputs(calls: &mut [RecordedCall]) -> usize {
    let (mut known, mut lacking, mut guesses) = (HashSet::new(), HashMap::<_, VecDeque<_>>::new(), 0);
    for index in 0..calls.len() {
        let Ok(function) = calls[index].function else { continue };
        for (position, parameter) in function.description().parameters.iter().enumerate() {
            let call = &calls[index];
            let word = call.words[position];
            match (parameter.kind, parameter.kind.output()) {
                (Type::Handle(kind), _) if word > 2 && known.insert(word) => {
                    if let Some(maker) = lacking.get_mut(&kind).and_then(VecDeque::pop_front) {
                        give(&mut calls[maker], word);
                        guesses += 1;
                    }
                }
                (_, Some(Type::Handle(_))) if let Some(value) = call.output(position) => {
                    _ = known.insert(value)
                }
                (_, Some(Type::Handle(kind)))
                    if call.has_succeeded() && word != 0 && kind != HandleKind::Kernel =>
                {
                    let waiting = lacking.entry(kind).or_default();
                    // Most nodes and most answers are never used.
                    if kind == HandleKind::GraphNode || effects::kind_of(function).made().is_none() {
                        waiting.clear();
                    }
                    waiting.push_back(index);
                }
                _ => {}
            }
        }
        if let Some(ended) = effects::ended_argument(function) {
            known.remove(&calls[index].words[ended]);
        }
    }
    guesses
}
