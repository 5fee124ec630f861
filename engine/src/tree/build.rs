//! Short ways to write the parts of a tree.

use super::model::{Map, Op, Step, Value};

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::plain(text)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::plain(text)
    }
}

pub fn map<const N: usize>(entries: [(&str, impl Into<Value>); N]) -> Map {
    Map(entries.into_iter().map(|(key, value)| (key.to_owned(), value.into())).collect())
}

pub fn fields<const N: usize>(entries: [(&str, impl Into<Value>); N]) -> Value {
    Value::Map(map(entries))
}

pub fn op(name: &str, fields: impl Into<Value>) -> Step {
    Step::new(Op::Named { name: name.to_owned(), fields: fields.into() })
}

#[cfg(test)]
pub fn call<const N: usize>(function: &str, arguments: [impl Into<Value>; N]) -> Step {
    Step::new(Op::Call { function: function.to_owned(), arguments: arguments.map(Into::into).into() })
}

impl Step {
    /// Adds a key beside the op.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.keys.set(key, value.into());
        self
    }

    pub fn around(self, steps: Vec<Step>) -> Self {
        Self { steps: Some(steps), ..self }
    }
}
