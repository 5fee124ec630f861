//! The edits that make a scenario smaller. They know only its tree: the planner refuses what makes no sense.

use super::document::{Shape, Tree};
use super::yaml::holds_steps;
use crate::expr::{self, Form, Type, format_duration};
use crate::span::Excerpt;
use crate::trials::Halt;

/// Without one of these, a case would take longer to fail, or fail for a new reason.
const KEPT: [&str; 6] = ["version", "timeout", "stall", "expect", "expect_exit", "matrix"];
/// Counts of threads, passes and elements, and sizes.
const AMOUNTS: [&str; 9] = ["count", "repeat", "times", "for", "size", "grid", "block", "width", "height"];

pub struct Editor<'a> {
    pub tree: Tree,
    /// Says whether a candidate still fails in the same way.
    pub accepts: &'a mut dyn FnMut(&Tree) -> Result<bool, Halt>,
    pub has_changed: bool,
}

impl Editor<'_> {
    /// One pass over the whole file. What runs goes first, since it keeps the declarations in use.
    pub fn pass(&mut self) -> Result<(), Halt> {
        for key in ["threads", "steps", "teardown", "setup", "routines"] {
            if let Some(position) = self.tree.children().iter().position(|(known, _)| *known == key) {
                self.reduce(&mut vec![position], key)?;
            }
        }
        self.reduce(&mut Vec::new(), "")
    }

    fn attempt(&mut self, path: &[usize], edit: impl FnOnce(&mut Tree)) -> Result<bool, Halt> {
        let mut candidate = self.tree.clone();
        edit(candidate.at_mut(path));
        let kept = thread_groups(&candidate);
        let gone = Vec::from_iter(thread_groups(&self.tree).into_iter().filter(|name| !kept.contains(name)));
        remove_steps_naming(&mut candidate, "", &gone);
        let is_accepted = (self.accepts)(&candidate)?;
        if is_accepted {
            (self.tree, self.has_changed) = (candidate, true);
        }
        Ok(is_accepted)
    }

    fn reduce(&mut self, path: &mut Vec<usize>, key: &str) -> Result<(), Halt> {
        self.remove_children(path)?;
        if holds_steps(key) {
            self.unwrap_steps(path)?;
        }
        for position in 0..self.tree.at(path).children().len() {
            let child = self.tree.at(path).children()[position].0.to_owned();
            // A `call` states a signature, which nothing can check. Without a part of it, it would be another call.
            if !KEPT.contains(&child.as_str()) && child != "call" {
                path.push(position);
                if key == "params" && path.len() == 2 || AMOUNTS.contains(&child.as_str()) {
                    self.lower(path, key != "params")?;
                }
                self.reduce(path, &child)?;
                path.pop();
            }
        }
        Ok(())
    }

    /// All of them, then halves, and so on down to each alone. Later ones go first, as they use earlier ones.
    fn remove_children(&mut self, path: &[usize]) -> Result<(), Halt> {
        let removable = |tree: &Tree| -> Vec<usize> {
            let children = tree.at(path).children();
            (0..children.len()).filter(|&position| !KEPT.contains(&children[position].0)).collect()
        };
        let mut size = removable(&self.tree).len();
        while size > 0 {
            for chunk in removable(&self.tree).rchunks(size) {
                self.attempt(path, |tree| chunk.iter().rev().for_each(|&position| tree.remove(position)))?;
            }
            size = if size == 1 { 0 } else { size.div_ceil(2) };
        }
        Ok(())
    }

    /// Puts the steps of a loop, a group or a callback in its place.
    fn unwrap_steps(&mut self, path: &[usize]) -> Result<(), Halt> {
        for position in (0..self.tree.at(path).children().len()).rev() {
            let step = self.tree.at(path).at(&[position]).children();
            if let Some((_, Tree { shape: Shape::List(inner), .. })) =
                step.into_iter().find(|(key, _)| *key == "steps")
            {
                let inner = inner.clone();
                self.attempt(path, |tree| {
                    if let Shape::List(steps) = &mut tree.shape {
                        steps.splice(position..=position, inner);
                    }
                })?;
            }
        }
        Ok(())
    }

    /// Looks for the least value that will do, to within an eighth.
    fn lower(&mut self, path: &[usize], may_be_computed: bool) -> Result<(), Halt> {
        const MILLISECOND: u64 = 1_000_000;
        let Shape::Scalar { text, .. } = self.tree.at(path).shape.clone() else { return Ok(()) };
        let (unit, mut enough) = match expr::parse(Excerpt::derived(&text, Default::default()))
            .map(|it| it.form)
        {
            Ok(Form::Literal(Type::Integer, value)) if (value as i64) > 1 => (1, value),
            Ok(Form::Literal(Type::Duration, value)) if may_be_computed => (MILLISECOND, value / MILLISECOND),
            Ok(Form::Literal(..)) => return Ok(()),
            _ if may_be_computed => return self.attempt(path, |tree| *tree = Tree::plain("1")).map(drop),
            _ => return Ok(()),
        };
        let (mut too_little, mut guess) = (0, 1);
        while too_little < guess && guess < enough && enough - too_little > enough / 8 {
            let written = if unit == 1 { guess.to_string() } else { format_duration((guess * unit) as i64) };
            *if self.attempt(path, |tree| *tree = Tree::plain(written))? {
                &mut enough
            } else {
                &mut too_little
            } = guess;
            guess = too_little.max(1).saturating_mul(enough).isqrt().max(too_little + 1);
        }
        Ok(())
    }
}

fn thread_groups(root: &Tree) -> Vec<String> {
    let threads = root.children().into_iter().filter(|(key, _)| *key == "threads");
    threads.flat_map(|(_, groups)| groups.children()).map(|(name, _)| name.to_owned()).collect()
}

/// A group and its `start` are each invalid without the other, so they have to go together.
fn remove_steps_naming(tree: &mut Tree, key: &str, groups: &[String]) {
    let is_group = |value: &Tree| matches!(&value.shape, Shape::Scalar { text, .. } if groups.contains(text));
    match &mut tree.shape {
        Shape::List(items) => {
            items.retain(|step| {
                !holds_steps(key) || !step.children().iter().any(|(_, value)| is_group(value))
            });
            items.iter_mut().for_each(|item| remove_steps_naming(item, "", groups));
        }
        Shape::Map(entries) => {
            entries.iter_mut().for_each(|(key, value)| remove_steps_naming(value, key, groups))
        }
        Shape::Empty | Shape::Scalar { .. } => {}
    }
}
