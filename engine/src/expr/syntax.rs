//! Text to a syntax tree, by precedence climbing.

use super::{FOREVER, Operator, Type, literal};
use crate::limits;
use crate::span::{Checked, Diagnostic, Excerpt};

#[derive(Debug)]
pub struct Syntax<'a> {
    pub written: Excerpt<'a>,
    pub form: Form<'a>,
    depth: usize,
}

#[derive(Debug)]
pub enum Form<'a> {
    Literal(Type, u64),
    Text(&'a str),
    /// It may have dots: `row.size`.
    Name(Excerpt<'a>),
    Call(Excerpt<'a>, Vec<Syntax<'a>>),
    Negate(Box<Syntax<'a>>),
    Not(Box<Syntax<'a>>),
    Binary(Operator, Box<[Syntax<'a>; 2]>),
}

/// Longer spellings stand before their prefixes.
const INFIX: [Operator; 18] = {
    use Operator::*;
    [
        ShiftLeft,
        ShiftRight,
        LessOrEqual,
        GreaterOrEqual,
        Equal,
        NotEqual,
        Less,
        Greater,
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
        BitAnd,
        BitXor,
        BitOr,
        And,
        Or,
    ]
};

/// What people bring from other languages, and what to write here.
const FOREIGN: [(&str, &str); 6] = [
    ("&&", "write `and`"),
    ("||", "write `or`"),
    ("!", "write `not`"),
    ("=", "write `==` to compare"),
    ("[", "write an array's element as `pool(i)`"),
    ("${", "this field is an expression already: leave out `${` and `}`"),
];

pub fn parse(source: Excerpt<'_>) -> Checked<Syntax<'_>> {
    let mut parser = Parser { source, at: 0, nesting: 0 };
    let syntax = parser.expression(0)?;
    if parser.rest().is_empty() { Ok(syntax) } else { parser.unexpected("an operator").into() }
}

/// Whether an expression could refer to something of this name.
pub fn is_name(text: &str) -> bool {
    let reads_as_name = |syntax: Syntax| matches!(syntax.form, Form::Name(name) if name.text == text);
    !text.contains('.') && parse(Excerpt::derived(text, Default::default())).is_ok_and(reads_as_name)
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.')
}

struct Parser<'a> {
    source: Excerpt<'a>,
    at: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    /// What is left, after any white space.
    fn rest(&mut self) -> &'a str {
        let rest = self.source.text[self.at..].trim_start();
        self.at = self.source.text.len() - rest.len();
        rest
    }

    fn next_word(&mut self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|next| !is_name_character(next)).unwrap_or(rest.len())]
    }

    fn take(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn unexpected(&mut self, wanted: &str) -> Diagnostic {
        let rest = self.rest();
        let Some(next) = rest.chars().next() else {
            return self.source.fault(format!("expected {wanted}, but the expression ends"));
        };
        let found = self.source.part(self.at..self.at + self.next_word().len().max(next.len_utf8()));
        let fault = found.fault(format!("expected {wanted}, found `{}`", found.text));
        match FOREIGN.iter().find(|(token, _)| rest.starts_with(token)) {
            Some((_, help)) => fault.help(*help),
            None if "“”„‘’".contains(next) => fault.help("write a straight quote: \" or '"),
            None if "−–—".contains(next) => fault.help("write a plain minus: -"),
            None => fault,
        }
    }

    fn too_deep(&self) -> Diagnostic {
        self.source.fault(format!("this is past the expression depth limit of {}", limits::EXPRESSION_DEPTH))
    }

    /// Makes the node that started at `start` and ends here.
    fn node(&self, start: usize, form: Form<'a>) -> Checked<Syntax<'a>> {
        let children = match &form {
            Form::Literal(..) | Form::Text(_) | Form::Name(_) => &[],
            Form::Call(_, arguments) => &arguments[..],
            Form::Negate(operand) | Form::Not(operand) => std::slice::from_ref(&**operand),
            Form::Binary(_, operands) => &operands[..],
        };
        let depth = 1 + children.iter().map(|child| child.depth).max().unwrap_or(0);
        if depth > limits::EXPRESSION_DEPTH {
            return self.too_deep().into();
        }
        let length = self.source.text[start..self.at].trim_end().len();
        Ok(Syntax { written: self.source.part(start..start + length), form, depth })
    }

    fn next_operator(&mut self) -> Option<Operator> {
        let (rest, word) = (self.rest(), self.next_word());
        if rest.starts_with("&&") || rest.starts_with("||") {
            return None;
        }
        INFIX.into_iter().find(|operator| match operator {
            Operator::And | Operator::Or => word == operator.spelling(),
            _ => rest.starts_with(operator.spelling()),
        })
    }

    /// Parses operators that bind more tightly than `floor`.
    fn expression(&mut self, floor: u8) -> Checked<Syntax<'a>> {
        self.nesting += 1;
        if self.nesting > limits::EXPRESSION_DEPTH {
            return self.too_deep().into();
        }
        self.rest();
        let start = self.at;
        let mut left = self.operand()?;
        let mut compared = false;
        while let Some(operator) = self.next_operator()
            && let Some(precedence) = operator.precedence().filter(|&precedence| precedence > floor)
        {
            if std::mem::replace(&mut compared, operator.is_comparison()) && compared {
                return self.unexpected("the comparison's end").help("write `a < b and b < c`").into();
            }
            self.at += operator.spelling().len();
            let right = self.expression(precedence)?;
            left = self.node(start, Form::Binary(operator, Box::new([left, right])))?;
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Checked<Syntax<'a>> {
        let (rest, word, start) = (self.rest(), self.next_word(), self.at);
        let form = if self.take("(") {
            let inner = self.expression(0)?;
            return if self.take(")") { Ok(inner) } else { self.unexpected("`)`").into() };
        } else if self.take("-") {
            Form::Negate(Box::new(self.expression(u8::MAX)?))
        } else if self.take("+") {
            return self.expression(u8::MAX);
        } else if let Some(quote) = rest.chars().next().filter(|next| matches!(next, '"' | '\'')) {
            let length = rest[1..].find(quote).ok_or_else(|| self.source.fault("a quote is never closed"))?;
            self.at += length + 2;
            Form::Text(&rest[1..=length])
        } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(|next: char| next.is_ascii_digit()) {
            let (value_type, word, length) = literal::read(self.source.part(start..self.source.text.len()))?;
            self.at += length;
            Form::Literal(value_type, word)
        } else if word.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && !matches!(word, "and" | "or")
        {
            self.at += word.len();
            self.after_word(self.source.part(start..self.at))?
        } else {
            return self.unexpected("a value").into();
        };
        self.node(start, form)
    }

    fn after_word(&mut self, word: Excerpt<'a>) -> Checked<Form<'a>> {
        Ok(match word.text {
            "true" | "True" | "TRUE" => Form::Literal(Type::Boolean, 1),
            "false" | "False" | "FALSE" => Form::Literal(Type::Boolean, 0),
            "forever" => Form::Literal(Type::Duration, FOREVER as u64),
            // It takes in a comparison. Binding tighter would give the same value, or else a type error.
            "not" => Form::Not(Box::new(self.expression(Operator::And.precedence().unwrap_or_default())?)),
            _ if self.take("(") => Form::Call(word, self.arguments()?),
            _ => Form::Name(word),
        })
    }

    fn arguments(&mut self) -> Checked<Vec<Syntax<'a>>> {
        let mut arguments = Vec::new();
        while !self.take(")") {
            if !arguments.is_empty() && !self.take(",") {
                return self.unexpected("`,` or `)`").into();
            }
            arguments.push(self.expression(0)?);
        }
        Ok(arguments)
    }
}
