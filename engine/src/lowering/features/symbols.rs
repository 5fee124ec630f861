//! The C functions that `call` steps name.

use crate::program::Symbol;

#[derive(Default)]
pub struct Symbols(Vec<Symbol>);

impl Symbols {
    /// The index of a symbol, which is added if it is new.
    pub fn index_of(&mut self, symbol: Symbol) -> u32 {
        let index = self.0.iter().position(|known| *known == symbol).unwrap_or_else(|| {
            self.0.push(symbol);
            self.0.len() - 1
        });
        index as u32
    }

    pub fn finish(self) -> Vec<Symbol> {
        self.0
    }
}
