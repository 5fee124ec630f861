//! The edits that make a scenario smaller. They know only its tree: the planner refuses what makes no sense.

use crate::expr::{self, Form, Type, format_duration};
use crate::span::Excerpt;
use crate::tree::{Body, Map, Op, Scenario, Step, Value};
use crate::trials::Halt;

/// Without one of these, a case would take longer to fail, or fail for a new reason.
const KEPT: [&str; 7] = ["version", "timeout", "stall", "expect", "expect_exit", "matrix", "args"];
/// Counts of threads, passes and elements, and sizes.
const AMOUNTS: [&str; 9] = ["count", "repeat", "times", "for", "size", "grid", "block", "width", "height"];

/// Finds the same part in the scenario and in any copy of it.
type Part<'a, T> = &'a dyn for<'s> Fn(&'s mut Scenario) -> &'s mut T;

const SAME_SHAPE: &str = "a part keeps its shape while the parts inside it are edited";

pub struct Editor<'a> {
    pub scenario: Scenario,
    /// Says whether a candidate still fails in the same way.
    pub accepts: &'a mut dyn FnMut(&Scenario) -> Result<bool, Halt>,
    pub has_changed: bool,
}

impl Editor<'_> {
    /// One pass over the whole file. What runs goes first, since it keeps the declarations in use.
    pub fn pass(&mut self) -> Result<(), Halt> {
        self.reduce_bodies(&|scenario| &mut scenario.threads)?;
        self.reduce_steps(&|scenario| &mut scenario.steps)?;
        self.reduce_steps(&|scenario| &mut scenario.teardown)?;
        self.reduce_steps(&|scenario| &mut scenario.setup)?;
        self.reduce_bodies(&|scenario| &mut scenario.routines)?;
        self.reduce_map(&|scenario| &mut scenario.ending)?;
        self.reduce_map(&|scenario| &mut scenario.keys)?;
        for position in 0..params(&mut self.scenario).len() {
            self.lower(&|scenario| &mut params(scenario)[position].1, false)?;
        }
        Ok(())
    }

    fn attempt<T>(&mut self, part: Part<T>, edit: impl FnOnce(&mut T)) -> Result<bool, Halt> {
        let mut candidate = self.scenario.clone();
        edit(part(&mut candidate));
        remove_steps_naming_lost_groups(&mut candidate, &self.scenario.threads);
        let is_accepted = (self.accepts)(&candidate)?;
        if is_accepted {
            (self.scenario, self.has_changed) = (candidate, true);
        }
        Ok(is_accepted)
    }

    fn reduce_bodies(&mut self, bodies: Part<Vec<Body>>) -> Result<(), Halt> {
        self.remove_items(bodies, |_| true)?;
        for position in 0..bodies(&mut self.scenario).len() {
            self.reduce_steps(&|scenario| &mut bodies(scenario)[position].steps)?;
            self.reduce_map(&|scenario| &mut bodies(scenario)[position].keys)?;
        }
        Ok(())
    }

    fn reduce_steps(&mut self, steps: Part<Vec<Step>>) -> Result<(), Halt> {
        self.remove_items(steps, |_| true)?;
        self.unwrap_steps(steps)?;
        for position in 0..steps(&mut self.scenario).len() {
            self.reduce_step(&|scenario| &mut steps(scenario)[position])?;
        }
        Ok(())
    }

    fn reduce_step(&mut self, step: Part<Step>) -> Result<(), Halt> {
        self.reduce_map(&|scenario| &mut step(scenario).keys)?;
        // What is left of a loop under a `when` is a group under it.
        if let Step { op: Op::Named { .. }, steps: Some(_), .. } = step(&mut self.scenario) {
            self.attempt(step, |step| step.op = Op::Group)?;
        }
        // Arguments stay as they are, in a `call` and in a direct call. Without one it would be another call.
        if let Op::Named { name, .. } = &step(&mut self.scenario).op
            && name != "call"
        {
            let name = name.clone();
            self.reduce_value(&name, &|scenario| match &mut step(scenario).op {
                Op::Named { fields, .. } => fields,
                Op::Group | Op::Call { .. } => unreachable!("{SAME_SHAPE}"),
            })?;
        }
        for position in 0..step(&mut self.scenario).inner_lists().len() {
            self.reduce_steps(&|scenario| step(scenario).inner_lists().swap_remove(position))?;
        }
        Ok(())
    }

    fn reduce_map(&mut self, map: Part<Map>) -> Result<(), Halt> {
        let may_change = |key: &str| !KEPT.contains(&key);
        self.remove_items(&|scenario| &mut map(scenario).0, |(key, _)| may_change(key))?;
        for position in 0..map(&mut self.scenario).0.len() {
            let key = map(&mut self.scenario).0[position].0.clone();
            if may_change(&key) {
                self.reduce_value(&key, &|scenario| &mut map(scenario).0[position].1)?;
            }
        }
        Ok(())
    }

    /// `key` is empty for a list's item.
    fn reduce_value(&mut self, key: &str, value: Part<Value>) -> Result<(), Halt> {
        match value(&mut self.scenario) {
            Value::Scalar(_) if AMOUNTS.contains(&key) => self.lower(value, true),
            Value::Map(_) => self.reduce_map(&|scenario| value(scenario).as_map().expect(SAME_SHAPE)),
            Value::List(_) => {
                let items: Part<Vec<Value>> = &|scenario| match value(scenario) {
                    Value::List(items) => items,
                    _ => unreachable!("{SAME_SHAPE}"),
                };
                self.remove_items(items, |_| true)?;
                (0..items(&mut self.scenario).len()).try_for_each(|position| {
                    self.reduce_value("", &|scenario| &mut items(scenario)[position])
                })
            }
            Value::Empty | Value::Scalar(_) | Value::HostFunction(_) => Ok(()),
        }
    }

    /// All of them, then halves, and so on down to each alone. Later ones go first, as they use earlier ones.
    fn remove_items<T>(&mut self, items: Part<Vec<T>>, may_go: impl Fn(&T) -> bool) -> Result<(), Halt> {
        let removable = |scenario: &mut Scenario| -> Vec<usize> {
            let items = items(scenario);
            (0..items.len()).filter(|&position| may_go(&items[position])).collect()
        };
        let mut size = removable(&mut self.scenario).len();
        while size > 0 {
            for chunk in removable(&mut self.scenario).rchunks(size) {
                self.attempt(items, |items| {
                    chunk.iter().rev().for_each(|&position| _ = items.remove(position))
                })?;
            }
            size = if size == 1 { 0 } else { size.div_ceil(2) };
        }
        Ok(())
    }

    /// Puts the steps of a loop, a group, a callback or a host function in its place.
    fn unwrap_steps(&mut self, steps: Part<Vec<Step>>) -> Result<(), Halt> {
        for position in (0..steps(&mut self.scenario).len()).rev() {
            let lists = steps(&mut self.scenario)[position].inner_lists();
            let inner: Vec<Step> = lists.into_iter().flatten().map(|step| step.clone()).collect();
            if !inner.is_empty() {
                self.attempt(steps, |steps| _ = steps.splice(position..=position, inner))?;
            }
        }
        Ok(())
    }

    /// Looks for the least value that will do, to within an eighth.
    fn lower(&mut self, value: Part<Value>, may_be_computed: bool) -> Result<(), Halt> {
        const MILLISECOND: u64 = 1_000_000;
        let Some(text) = value(&mut self.scenario).text().map(str::to_owned) else { return Ok(()) };
        let mut will_do = |text: String| self.attempt(value, |value| *value = Value::plain(text));
        let form = expr::parse(Excerpt::derived(&text, Default::default())).map(|it| it.form);
        let (unit, mut enough) = match form {
            Ok(Form::Literal(Type::Integer, value)) if (value as i64) > 1 => (1, value),
            Ok(Form::Literal(Type::Duration, value)) if may_be_computed => (MILLISECOND, value / MILLISECOND),
            Ok(Form::Literal(..)) => return Ok(()),
            _ if may_be_computed => return will_do("1".to_owned()).map(drop),
            _ => return Ok(()),
        };
        let (mut too_little, mut guess) = (0, 1);
        while too_little < guess && guess < enough && enough - too_little > enough / 8 {
            let written = if unit == 1 { guess.to_string() } else { format_duration((guess * unit) as i64) };
            if will_do(written)? {
                enough = guess;
            } else {
                too_little = guess;
            }
            guess = too_little.max(1).saturating_mul(enough).isqrt().max(too_little + 1);
        }
        Ok(())
    }
}

fn params(scenario: &mut Scenario) -> &mut [(String, Value)] {
    scenario.keys.get_mut("params").and_then(Value::as_map).map_or(&mut [], |params| &mut params.0)
}

/// A group and its `start` are each invalid without the other, so they have to go together.
fn remove_steps_naming_lost_groups(candidate: &mut Scenario, before: &[Body]) {
    if candidate.threads.len() == before.len() {
        return;
    }
    let is_lost = |name: &&str| candidate.threads.iter().all(|group| group.name != *name);
    let lost: Vec<&str> = before.iter().map(|group| group.name.as_str()).filter(is_lost).collect();
    let names_one = |step: &Step| match &step.op {
        Op::Named { fields, .. } => fields.text().is_some_and(|name| lost.contains(&name)),
        Op::Group | Op::Call { .. } => false,
    };
    candidate.for_each_list(&mut |steps| steps.retain(|step| !names_one(step)));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::span::Sources;
    use crate::tree;

    /// A planner would refuse most such edits, but not the loss of a struct's field or an array's item.
    #[test]
    fn a_direct_call_keeps_its_arguments_while_its_host_function_shrinks() {
        let mut sources = Sources::default();
        let call = "hipGraphAddHostNode: [n, g, [a, b], 2, {fn: {steps: [init, fail: it, init]}, size: 64}]";
        sources.add("case.yaml".into(), format!("steps: [hipInit: [0], {{{call}, within: 1s}}]"));
        let mut accepts = |candidate: &Scenario| {
            let text = tree::write(candidate).text;
            Ok(text.contains("hipGraphAddHostNode") && text.contains("fail"))
        };
        let scenario = tree::read(&sources, 0).unwrap();
        let mut editor = Editor { scenario, accepts: &mut accepts, has_changed: false };
        assert!(editor.pass().is_ok());

        let call = "hipGraphAddHostNode: [n, g, [a, b], 2, {fn: {steps: [fail: it]}, size: 64}]";
        sources.add("small.yaml".into(), format!("steps: [{call}]"));
        assert_eq!(editor.scenario, tree::read(&sources, 1).unwrap());
    }
}
