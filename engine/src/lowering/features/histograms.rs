//! The histograms that `measure` names.

use crate::expr;
use crate::lowering::reader::Reader;
use crate::program::Histogram;
use crate::scope::{Binding, Shared};
use crate::span::Checked;
use crate::spec::Node;

#[derive(Default)]
pub struct Histograms(Vec<Histogram>);

impl Histograms {
    /// The index of the one that a step measures into, which is added if it is new.
    pub fn measured(&mut self, read: &mut Reader, node: &Node) -> Checked<u32> {
        let word = read.word(node, "a histogram's name")?;
        let name = word.excerpt();
        if !expr::is_name(name.text) {
            return name.fault(format!("`{}` cannot be a histogram's name", name.text)).into();
        }
        if let Some(Binding::Shared(Shared::Counter, _)) = read.scope.find(name.text) {
            return name.fault(format!("`{}` is already a counter", name.text)).into();
        }
        let index = *read.scope.histograms.entry(name.text.to_owned()).or_insert_with(|| {
            self.0.push(Histogram { name: name.text.to_owned(), measured_at: None });
            self.0.len() as u32 - 1
        });
        if !read.scope.is_dead {
            self.0[index as usize].measured_at.get_or_insert(name.span);
        }
        Ok(index)
    }

    pub fn finish(self) -> Vec<Histogram> {
        self.0
    }
}
