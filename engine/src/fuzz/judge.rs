//! Compares what a program gave on the runtime under test with what it gave on the control.

use std::collections::BTreeMap;

use super::draft::{Call, Check, Deed, Draft};
use super::layout::Expectations;
use super::repertoire::kind_of;
use super::report::Class;
use super::seen::{Answer, Ending, NOT_READY, SUCCESS, Seen};
use crate::api::{Function, Reports};
use crate::outcome::{Phase, Verdict};
use crate::tree::build::op;
use crate::tree::{Step, Value};

/// One way in which a program went wrong.
pub struct Difference {
    pub class: Class,
    /// Absent for a crash or a hang outside the program's steps.
    pub line: Option<usize>,
    /// A status or a value, as the control gave it.
    pub expected: String,
    pub got: String,
    /// The output that differs, such as `attributes.type`.
    pub output: Option<String>,
    /// Whether nothing after it could be judged.
    pub ends_judging: bool,
}

pub struct Judgement {
    pub differences: Vec<Difference>,
    /// How many of the program's first lines were compared.
    pub judged: usize,
}

pub fn judge(draft: &Draft, control: &Seen, subject: &Seen) -> Judgement {
    let (mut differences, mut judged) = (Vec::new(), 0);
    let mut is_last_error_known = true;
    for (line, deed) in draft.lines.iter().map(|it| &it.deed).enumerate() {
        let answers = control.answer(line).zip(subject.answer(line));
        let (difference, goes_on) = match (deed, answers) {
            (Deed::Call(_) | Deed::Check(_), None) => break,
            (Deed::Call(call), Some((expected, got))) => {
                let reports = call.function.description().reports;
                let is_unknown = !is_last_error_known && call.reads_the_last_error();
                is_last_error_known &= expected.status == got.status;
                is_last_error_known |=
                    reports == Reports::LastErrorOnce && draft.lines[line].thread.is_none();
                // The lines after it were written for what the call did on `cpu`.
                let is_as_written =
                    [expected, got].iter().all(|it| it.has_effect() == call.answer.has_effect());
                let changes_nothing = kind_of(call.function).is_none() && !changes_an_object(call.function);
                let may_spoil = call.is_during_a_capture
                    && expected.status != got.status
                    && !(expected.has_effect() && got.has_effect());
                (
                    compare(call, expected, got).filter(|_| !is_unknown),
                    (is_as_written || changes_nothing) && !may_spoil && !got.defies_order,
                )
            }
            (Deed::Check(_), Some((expected, got))) if expected.outputs != got.outputs => {
                (Some(Difference::new(Class::WrongData, "", "")), false)
            }
            _ => (None, true),
        };
        differences.extend(difference.map(|it| Difference {
            line: Some(line),
            ends_judging: !goes_on,
            ..it
        }));
        judged = line + 1;
        if !goes_on {
            break;
        }
    }
    if let Some(Ending::Bad(result, line)) = &subject.ending
        && !matches!(control.ending, Some(Ending::Unfit(_)))
    {
        let class = match result.verdict {
            Verdict::Crash => Some(Class::Crash),
            Verdict::Hang => Some(Class::Hang),
            // A call that had to succeed has been compared like any other.
            _ => result.status.is_none().then_some(Class::Failure).filter(|_| judged >= line.unwrap_or(0)),
        };
        let is_elsewhere =
            result.verdict == Verdict::Crash && result.threads.first().is_none_or(|it| !it.at_fault);
        let place = match result.phase {
            Some(Phase::Exit) => "at exit",
            _ if is_elsewhere => "on a thread of the runtime",
            _ if line.is_none() => "outside the steps",
            _ => "",
        };
        let line = line.filter(|_| place.is_empty());
        differences.extend(class.map(|class| Difference {
            line,
            ends_judging: true,
            ..Difference::new(class, "", place)
        }));
    }
    Judgement { differences, judged }
}

/// Such as a pool's attribute, which a later call may ask for.
fn changes_an_object(function: Function) -> bool {
    let description = function.description();
    description.reports == Reports::Itself
        && description.parameters.iter().all(|it| it.kind.output().is_none())
}

fn compare(call: &Call, expected: &Answer, got: &Answer) -> Option<Difference> {
    let class = match (&*expected.status, &*got.status) {
        (SUCCESS, SUCCESS) => return compare_outputs(call, &expected.outputs, &got.outputs),
        (left, right) if left == right => return None,
        _ if expected.has_effect() && got.has_effect() && (expected.is_timing || got.is_timing) => {
            return None;
        }
        // A poll that was free to give it has left it as the last error.
        (_, NOT_READY) if got.is_timing && call.reads_the_last_error() => return None,
        _ if call.reads_the_last_error() => Class::LastError,
        (NOT_READY, SUCCESS) => Class::WrongOrder,
        (SUCCESS | NOT_READY, _) => Class::Refusal,
        (_, SUCCESS | NOT_READY) => Class::Acceptance,
        _ => Class::OtherError,
    };
    Some(Difference::new(class, &expected.status, &got.status))
}

fn compare_outputs(
    call: &Call,
    expected: &BTreeMap<String, String>,
    got: &BTreeMap<String, String>,
) -> Option<Difference> {
    expected.iter().find_map(|(output, expected)| {
        let got = got.get(output).filter(|&got| got != expected)?;
        assertion(call, output, expected)?;
        Some(Difference {
            output: Some(output.clone()),
            ..Difference::new(Class::WrongOutput, expected, got)
        })
    })
}

/// Nothing for an output that a scenario cannot state, such as an address.
fn assertion(call: &Call, output: &str, value: &str) -> Option<String> {
    let (parameter, field) = output.split_at(output.find('.').unwrap_or(output.len()));
    let (_, name) = call.outputs.iter().find(|(it, _)| it == parameter)?;
    let is_a_constant = value.parse::<i64>().is_ok() || value.starts_with("hip");
    (is_a_constant && !field.contains('[')).then(|| format!("{name}{field} == {value}"))
}

impl Difference {
    fn new(class: Class, expected: &str, got: &str) -> Self {
        Self {
            class,
            line: None,
            expected: expected.to_owned(),
            got: got.to_owned(),
            output: None,
            ends_judging: false,
        }
    }
}

/// Makes a scenario expect what the control gave.
pub struct AsOnTheControl<'a> {
    pub control: &'a Seen,
    /// With one, the scenario excuses every other difference that the runtime under test has shown.
    pub blamed: Option<(&'a Difference, &'a Seen)>,
}

impl Expectations for AsOnTheControl<'_> {
    fn of_call(&self, line: usize, call: &Call) -> (Option<Value>, Vec<Step>) {
        let Some(expected) = self.control.answer(line) else { return (Some("any".into()), Vec::new()) };
        let blamed = self.blamed.map(|(difference, _)| difference).filter(|it| it.line == Some(line));
        let got = self.blamed.and_then(|(_, subject)| subject.answer(line));
        let is_timing = expected.is_timing || got.is_some_and(|it| it.is_timing);
        let expect = match &*expected.status {
            _ if blamed.is_none() && got.is_some_and(|it| it.status != expected.status) => Some("any".into()),
            _ if is_timing && expected.has_effect() => {
                Some(Value::List(vec![SUCCESS.into(), NOT_READY.into()]))
            }
            SUCCESS => None,
            status => Some(status.into()),
        };
        let assertion = blamed.and_then(|it| assertion(call, it.output.as_ref()?, &it.expected));
        (expect, Vec::from_iter(assertion.map(|it| op("assert", it))))
    }

    fn of_check(&self, line: usize, check: &Check) -> Vec<Step> {
        let is_wanted = self.blamed.is_none_or(|(difference, _)| difference.line == Some(line));
        if is_wanted { check.pieces.clone() } else { Vec::new() }
    }
}
