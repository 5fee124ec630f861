//! A program that has run on both runtimes, and what a campaign learns from it.

use super::draft::Draft;
use super::guide::{self, Guide};
use super::harmless::Harmless;
use super::judge::{AsOnTheControl, Difference, Judgement};
use super::layout::{self, Style};
use super::leads::{Leads, Sighting};
use super::repertoire;
use super::report::Campaign;
use super::seen::{Ending, Seen};
use crate::api::Release;
use crate::shrink::cause;

pub struct Trial<'a> {
    pub draft: &'a Draft,
    pub control: &'a Seen,
    pub subject: &'a Seen,
}

impl Trial<'_> {
    /// It expects what the control gave. With a difference to blame, it excuses the others.
    pub fn scenario(&self, release: Release, blamed: Option<&Difference>, style: Style) -> String {
        let blamed = blamed.map(|difference| (difference, self.subject));
        layout::one(self.draft, release.backend, &AsOnTheControl { control: self.control, blamed }, style)
            .text
    }

    /// What went wrong with it that is no fault of the runtime under test.
    pub fn trouble(&self) -> Option<String> {
        match (&self.control.ending, &self.subject.ending) {
            (Some(Ending::Unfit(fault)), _) | (_, Some(Ending::Unfit(fault))) => {
                Some(format!("a program could not run: {fault}"))
            }
            (Some(Ending::Bad(result, _)), _) => {
                Some(format!("a program went wrong on the control: {}", cause(result)))
            }
            _ => None,
        }
    }

    /// Adds what it has reached.
    pub fn count(&self, judgement: &Judgement, release: Release, guide: &mut Guide, campaign: &mut Campaign) {
        let Self { draft, subject, .. } = self;
        let last =
            judgement.differences.last().and_then(|it| it.line).filter(|&line| line >= judgement.judged);
        for call in (0..judgement.judged).chain(last).filter_map(|line| draft.call(line)) {
            for mark in guide::marks(call.function, &call.states) {
                *guide.judged.entry(mark).or_default() += 1;
            }
        }
        for (line, call) in (0..draft.lines.len()).filter_map(|line| Some((line, draft.call(line)?))) {
            let (function, answer) = (repertoire::name_of(call.function, release), subject.answer(line));
            if answer.is_some() || last == Some(line) {
                campaign.functions.insert(function.to_owned());
            }
            campaign.statuses.extend(answer.map(|answer| format!("{function}: {}", answer.status)));
        }
    }

    /// Adds its differences. `seconds` is the campaign's age.
    pub fn note(
        &self,
        judgement: &Judgement,
        release: Release,
        harmless: &Harmless,
        seconds: f64,
        leads: &mut Leads,
    ) {
        let mut earlier = None;
        for difference in &judgement.differences {
            let call = difference.line.and_then(|line| self.draft.call(line));
            let sighting = Sighting { difference, earlier, draft: self.draft, release, seconds };
            let write = || {
                [Style::Declared, Style::Alone].map(|style| self.scenario(release, Some(difference), style))
            };
            match call.is_some_and(|call| harmless.covers(difference, call)) {
                true => leads.note(&sighting, None),
                false => leads.note(&sighting, Some(&write)),
            }
            // The call that has crashed is worth avoiding too.
            if earlier.is_some() {
                leads.note(&Sighting { earlier: None, ..sighting }, None);
            }
            earlier = Some(difference).filter(|it| it.ends_judging && call.is_some());
        }
    }
}
