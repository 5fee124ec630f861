//! What one program gave on one runtime.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::draft::{Deed, Draft};
use crate::api::Reports;
use crate::effects::{self, Effect};
use crate::outcome::{CaseResult, Observation};

pub const SUCCESS: &str = "success";
pub const NOT_READY: &str = "not_ready";

#[derive(Default)]
pub struct Seen {
    /// By line. Nothing for one that was not reached, or that gives nothing.
    pub answers: Vec<Option<Answer>>,
    pub ending: Option<Ending>,
}

pub enum Ending {
    /// It crashed, hung or failed, perhaps at one of its lines.
    Bad(Box<CaseResult>, Option<usize>),
    /// It was refused or skipped, which says nothing of the runtime.
    Unfit(String),
}

/// For a line with several calls or passes, the first status that is not success stands for them all.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Answer {
    pub status: String,
    /// As `--observe` shows them.
    pub outputs: BTreeMap<String, String>,
    /// Whether a poll was free to give `success` or `not_ready`.
    pub is_timing: bool,
    /// Whether a poll gave the one of those that a gate or a sync rules out.
    pub defies_order: bool,
}

impl Answer {
    pub fn has_effect(&self) -> bool {
        [SUCCESS, NOT_READY].contains(&&*self.status)
    }
}

impl Seen {
    /// `cpu` has made each call once already. It was never held, so a poll's right answer comes from the order
    /// that the other run has observed.
    pub fn by_the_author(draft: &Draft, subject: &Self) -> Self {
        let answer = |(line, deed): (usize, &Deed)| match deed {
            Deed::Check(check) => Some(check.answer.clone()),
            Deed::Call(call) => {
                let is_a_poll = matches!(effects::kind_of(call.function), Effect::Query { .. })
                    || call.function.description().reports == Reports::Events;
                Some(match subject.answer(line).filter(|it| it.has_effect()) {
                    _ if !is_a_poll || !call.answer.has_effect() => call.answer.clone(),
                    None => Answer { is_timing: true, ..call.answer.clone() },
                    Some(got) if !got.defies_order => got.clone(),
                    Some(got) => {
                        let status = if got.status == SUCCESS { NOT_READY } else { SUCCESS };
                        Answer { status: status.to_owned(), ..Answer::default() }
                    }
                })
            }
            _ => None,
        };
        Self {
            answers: draft.lines.iter().map(|line| &line.deed).enumerate().map(answer).collect(),
            ending: None,
        }
    }

    pub fn answer(&self, line: usize) -> Option<&Answer> {
        self.answers.get(line)?.as_ref()
    }

    /// Takes the observations of a line in their order.
    pub fn add(&mut self, line: usize, observation: Observation) {
        let answer = &mut self.answers[line];
        for given in observation.answers.into_iter().map(|it| it.given) {
            if answer.as_ref().is_none_or(|earlier| earlier.status == SUCCESS) {
                *answer = Some(Answer {
                    status: given.status.unwrap_or_else(|| SUCCESS.to_owned()),
                    outputs: given.outputs,
                    is_timing: observation.timing.readiness && !given.defies_order,
                    defies_order: given.defies_order,
                });
            }
        }
    }
}
