//! The steps of a scenario, each kept once under a number, and the loops that repeats of them fold into.

use std::collections::HashMap;

use crate::tree::Step;
use crate::tree::build::op;

/// The passes of a loop may start at any of so many later places where its first step comes again.
const CANDIDATES: usize = 8;
/// A loop must save this many lines.
const LEAST_SAVING: usize = 4;
const DEEPEST: usize = 8;

pub type Number = u32;

enum Item {
    Step(Step),
    Loop(usize, Vec<Number>),
}

#[derive(Default)]
pub struct Items {
    all: Vec<Item>,
    steps: HashMap<Vec<u8>, Number>,
    loops: HashMap<(usize, Vec<Number>), Number>,
    key: Vec<u8>,
    /// About how much text the steps take, each once.
    pub bytes: u64,
}

impl Items {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn add(&mut self, step: Step) -> Number {
        self.key.clear();
        self.key = postcard::to_extend(&step, std::mem::take(&mut self.key)).expect("it is plain data");
        if let Some(&known) = self.steps.get(&self.key) {
            return known;
        }
        self.bytes += self.key.len() as u64;
        self.steps.insert(self.key.clone(), self.all.len() as Number);
        self.all.push(Item::Step(step));
        self.all.len() as Number - 1
    }

    pub fn step(&self, number: Number) -> Step {
        match &self.all[number as usize] {
            Item::Step(step) => step.clone(),
            Item::Loop(times, body) => {
                op("repeat", times.to_string()).around(body.iter().map(|&it| self.step(it)).collect())
            }
        }
    }

    /// With those inside loops and callbacks.
    pub fn count_steps(&self, numbers: &[Number]) -> usize {
        let count = |&number: &Number| match &self.all[number as usize] {
            Item::Step(step) => 1 + step.steps.as_ref().map_or(0, Vec::len),
            Item::Loop(_, body) => 1 + self.count_steps(body),
        };
        numbers.iter().map(count).sum()
    }

    /// The shortest loops come first, and each later round may fold those.
    pub fn fold(&mut self, mut numbers: Vec<Number>) -> Vec<Number> {
        for _ in 0..DEEPEST {
            let folded = self.fold_once(&numbers);
            if folded.len() == numbers.len() {
                break;
            }
            numbers = folded;
        }
        numbers
    }

    fn fold_once(&mut self, numbers: &[Number]) -> Vec<Number> {
        let mut repeats = Repeats::in_list(numbers);
        let (mut folded, mut start) = (Vec::new(), 0);
        while start < numbers.len() {
            let Some((period, times)) = repeats.at(start) else {
                folded.push(numbers[start]);
                start += 1;
                continue;
            };
            let body = self.fold(numbers[start..start + period].to_vec());
            folded.push(*self.loops.entry((times, body)).or_insert_with_key(|(times, body)| {
                self.all.push(Item::Loop(*times, body.clone()));
                self.all.len() as Number - 1
            }));
            start += period * times;
        }
        folded
    }
}

struct Repeats<'a> {
    numbers: &'a [Number],
    /// For each position, the next one with the same number.
    next: Vec<u32>,
    /// For each period, where it was last seen to break off. Nothing before that is compared again.
    breaks: HashMap<usize, usize>,
}

impl<'a> Repeats<'a> {
    fn in_list(numbers: &'a [Number]) -> Self {
        let (mut next, mut later) = (vec![u32::MAX; numbers.len()], HashMap::new());
        for (position, number) in numbers.iter().enumerate().rev() {
            next[position] = later.insert(number, position as u32).unwrap_or(u32::MAX);
        }
        Self { numbers, next, breaks: HashMap::new() }
    }

    /// The shortest period with which a loop starts there, and its passes.
    fn at(&mut self, start: usize) -> Option<(usize, usize)> {
        let mut again = start;
        for _ in 0..CANDIDATES {
            again = self.next[again] as usize;
            let (period, rest) = (again - start, self.numbers.get(again..)?);
            if period > rest.len() {
                return None;
            }
            if self.breaks.get(&period).is_some_and(|&position| position > start) {
                continue;
            }
            let alike =
                self.numbers[start..].iter().zip(rest).take_while(|(left, right)| left == right).count();
            if alike / period * period >= LEAST_SAVING {
                return Some((period, alike / period + 1));
            }
            if alike > LEAST_SAVING {
                self.breaks.insert(period, start + alike);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unfold(items: &Items, numbers: &[Number]) -> Vec<Number> {
        let each = |&number: &Number| match &items.all[number as usize] {
            Item::Step(_) => vec![number],
            Item::Loop(times, body) => unfold(items, body).repeat(*times),
        };
        numbers.iter().flat_map(each).collect()
    }

    /// A few steps, some of them loops again. It also gives how many lines they take.
    fn nested(random: &mut fastrand::Rng, depth: u32) -> (Vec<Number>, usize) {
        let (mut numbers, mut lines) = (Vec::new(), 0);
        for _ in 0..random.usize(1..4) {
            let (part, size) = if depth == 0 || random.bool() {
                (vec![random.u32(..40)], 1)
            } else {
                nested(random, depth - 1)
            };
            numbers.extend(part.repeat(if size > 1 { random.usize(5..20) } else { 1 }));
            lines += size + 1;
        }
        (numbers, lines)
    }

    #[test]
    fn folding_keeps_every_step_and_finds_nested_loops() {
        for seed in 0..300 {
            let mut items = Items::default();
            (0..40).for_each(|number| _ = items.add(op("sleep", number.to_string())));
            let (numbers, lines) = nested(&mut fastrand::Rng::with_seed(seed), 3);
            let folded = items.fold(numbers.clone());
            assert_eq!(unfold(&items, &folded), numbers, "seed {seed}");
            assert!(items.count_steps(&folded) <= 4 * lines, "seed {seed}");
        }
    }
}
