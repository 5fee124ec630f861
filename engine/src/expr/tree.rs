//! A checked expression.

use serde::{Deserialize, Serialize};

use super::{Domain, Operator, Unary};

/// A word in one of the two frames that a thread sees: the main thread's, or its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Slot {
    pub in_main_frame: bool,
    pub index: u32,
}

impl Slot {
    pub fn after(self, count: u32) -> Self {
        Self { index: self.index + count, ..self }
    }
}

/// One of `length` consecutive slots, picked at run time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Element {
    pub first: Slot,
    pub length: u32,
    pub index: Expr,
}

impl Element {
    /// A plain slot, if the index is known and inside the array.
    pub fn place(first: Slot, length: u32, index: Expr) -> Place {
        match index {
            Expr::Constant(index) if index < length.into() => Place::Slot(first.after(index as u32)),
            _ => Place::Element(Box::new(Self { first, length, index })),
        }
    }
}

/// Somewhere to store a word.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Place {
    Slot(Slot),
    Element(Box<Element>),
}

impl Place {
    pub fn load(&self) -> Expr {
        match self {
            Self::Slot(slot) => Expr::Slot(*slot),
            Self::Element(element) => Expr::Element(element.clone()),
        }
    }
}

/// A value that lives outside the frames. The numbers index the program's lists.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// The thread's index in its group.
    Thread,
    Pid,
    /// The process's name, as text.
    Process,
    /// The position that `fill` or `check` has reached.
    Element,
    Latch(u32),
    Counter(u32),
    /// What a hold queued now waits for: one more than the gate's releases so far.
    GateTicket(u32),
    /// The address under which a kernel is registered: an image, and one of its entries.
    HostStub(u32, u32),
    /// The text in the slots from `first` on, up to a NUL.
    TextIn {
        first: Slot,
        offset: u32,
        length: u32,
    },
    /// The text at the address that a call has left in a slot. At null it is empty.
    TextBehind(Slot),
    /// One of the words at such an address.
    WordBehind {
        address: Slot,
        index: Slot,
    },
    /// A counter's increments per second, as a float. Known only after exit.
    Rate(u32),
    /// Known only after exit.
    Histogram(u32, Statistic),
}

/// All but `Samples` are durations.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Statistic {
    Samples,
    Mean,
    Percentile(f64),
    Slowest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[repr(u8)]
pub enum Expr {
    Constant(u64),
    Slot(Slot),
    Element(Box<Element>),
    Input(Input),
    Unary(Unary, Box<Expr>),
    Binary(Operator, Domain, Box<[Expr; 2]>),
    /// A condition and two branches, of which only one is evaluated.
    If(Box<[Expr; 3]>),
}

impl Expr {
    pub fn integer(value: i64) -> Self {
        Self::Constant(value as u64)
    }

    pub fn as_constant(&self) -> Option<u64> {
        match self {
            Self::Constant(word) => Some(*word),
            _ => None,
        }
    }

    /// Folds constants. One that faults stays as it is, since it may be in a branch that is never taken.
    pub fn unary(self, operator: Unary) -> Self {
        match self.as_constant().map(|word| operator.apply(word)) {
            Some(Ok(word)) => Self::Constant(word),
            _ => Self::Unary(operator, Box::new(self)),
        }
    }

    /// Folds constants, as [`Self::unary`] does.
    pub fn binary(self, operator: Operator, domain: Domain, right: Self) -> Self {
        match (self.as_constant(), operator, right.as_constant()) {
            (Some(0), Operator::And, _) | (Some(1), Operator::Or, _) => self,
            (Some(_), Operator::And | Operator::Or, _) => right,
            (_, Operator::Add | Operator::Subtract, Some(0)) if domain != Domain::Float => self,
            (Some(left), _, Some(word)) if let Ok(word) = operator.apply(domain, left, word) => {
                Self::Constant(word)
            }
            _ => Self::Binary(operator, domain, Box::new([self, right])),
        }
    }

    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        match self.as_constant() {
            Some(0) => otherwise,
            Some(_) => then,
            None => Self::If(Box::new([self, then, otherwise])),
        }
    }

    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Constant(_) | Self::Slot(_) | Self::Input(_) => &[],
            Self::Element(element) => std::slice::from_ref(&element.index),
            Self::Unary(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, _, operands) => &operands[..],
            Self::If(operands) => &operands[..],
        }
    }

    /// Whether `test` holds for this expression or any inside it.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.operands().iter().any(|operand| operand.any(test))
    }
}
