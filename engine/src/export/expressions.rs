//! A program's expressions, places and texts in C++. Every integer is an `int64_t`, and every address a `char*`.

use super::bounds::Bounds;
use super::literals::string_literal;
use super::names::Owner;
use super::operand::{Binding, CType, Operand};
use super::symbols::{Symbols, Thing};
use crate::api;
use crate::expr::{
    Domain, Expr, Input, Operator, Piece, Place, Scalar, Slot, Statistic, Template, Type, Unary,
};
use crate::program::{EntryPoint, Holds, Variable};

pub struct Expressions<'s, 'a> {
    pub symbols: &'s mut Symbols<'a>,
    /// Whether they are judged after exit, where a counter stands for what was measured.
    pub is_after_exit: bool,
}

impl Expressions<'_, '_> {
    /// `value_type` says how to spell a constant. A pointer or a handle keeps its C type.
    pub fn value(&mut self, expr: &Expr, value_type: Type) -> String {
        let operand = self.operand(expr, value_type);
        if let CType::Address(_) = operand.c_type { operand.code } else { operand.number().code }
    }

    pub fn integer(&mut self, expr: &Expr) -> String {
        self.number(expr, Type::Integer).code
    }

    pub fn pointer(&mut self, expr: &Expr) -> String {
        self.as_held(expr, Holds::Pointer).code
    }

    /// A pointer or a handle as it is, and an integer as a pointer.
    pub fn address(&mut self, expr: &Expr) -> String {
        match self.operand(expr, Type::Integer) {
            Operand { c_type: CType::Address(_), code, .. } => code,
            _ => self.pointer(expr),
        }
    }

    /// A value that the program holds as C would.
    pub fn encoded(&mut self, expr: &Expr, scalar: Scalar) -> String {
        let operand = match expr {
            Expr::Constant(bits) => Operand::constant(scalar.decode(*bits), scalar.value_type()),
            Expr::Unary(Unary::Encode(_), value) => self.number(value, scalar.value_type()),
            // The program has made it fit.
            _ => Operand { bounds: Bounds::default(), ..self.number(expr, scalar.value_type()) },
        };
        operand.typed_as(scalar).code
    }

    pub fn number(&mut self, expr: &Expr, value_type: Type) -> Operand {
        self.operand(expr, value_type).number()
    }

    /// With the C type of a variable that holds this.
    pub fn as_held(&mut self, expr: &Expr, holds: Holds) -> Operand {
        let operand = match holds {
            Holds::Value(value_type) => return self.number(expr, value_type),
            Holds::Liveness => return self.number(expr, Type::Boolean),
            Holds::Pointer | Holds::Handle(_) => self.operand(expr, Type::Integer),
            Holds::Struct(_) => unreachable!("no step sets a whole struct"),
        };
        let code = match expr {
            _ if operand.c_type == CType::Address(holds) => return operand,
            _ if let Holds::Handle(kind) = holds
                && kind.is_an_integer(self.symbols.notation().program.backend.vendor()) =>
            {
                return operand.number();
            }
            Expr::Constant(0) => "nullptr".to_owned(),
            _ if holds == Holds::Pointer && operand.c_type == CType::Int => {
                format!("(char*)int64_t({})", operand.code)
            }
            _ if holds == Holds::Pointer => format!("(char*){}", operand.within(Binding::Atom)),
            _ if operand.c_type == CType::Int => format!("as(int64_t({}))", operand.code),
            _ => format!("as({})", operand.code),
        };
        Operand { code, ..operand }
    }

    /// Where a step stores a value that may be anything.
    pub fn place(&mut self, place: &Place) -> String {
        self.target(place, Bounds::ANY).code
    }

    /// Where it stores one within these bounds.
    pub fn target(&mut self, place: &Place, bounds: Bounds) -> Operand {
        let variable = self.symbols.notation().variable_of(place);
        let name = self.symbols.written(variable.first, bounds);
        self.within_variable(name, variable, place)
    }

    /// An element of an array, with a check unless the index is sure to be inside it.
    pub fn element(&mut self, array: &str, length: u32, index: &Expr) -> Operand {
        let index = self.number(index, Type::Integer);
        let is_inside = index.bounds.is_within(Bounds::between(0, i64::from(length) - 1));
        let code = if is_inside {
            format!("{array}[{}]", index.code)
        } else {
            format!("at({array}, {})", index.code)
        };
        Operand { can_fail: index.can_fail || !is_inside, ..Operand::atom(code, Bounds::ANY) }
    }

    fn within_variable(&mut self, name: String, variable: &Variable, place: &Place) -> Operand {
        match place {
            Place::Slot(slot) if let Some(leaf) = self.symbols.notation().field_in(*slot) => {
                Operand::atom(format!("{name}.{}", leaf.path), Bounds::ANY)
            }
            Place::Slot(_) if variable.length.is_none() => Operand::atom(name, Bounds::ANY),
            Place::Slot(slot) => {
                Operand::atom(format!("{name}[{}]", slot.index - variable.first.index), Bounds::ANY)
            }
            Place::Element(element) => self.element(&name, element.length, &element.index),
        }
    }

    fn load(&mut self, place: &Place) -> Operand {
        let variable = self.symbols.notation().variable_of(place);
        let name = self.symbols.read(variable.first);
        let loaded = self.within_variable(name, variable, place);
        match variable.holds {
            Holds::Handle(kind) if kind.is_an_integer(self.symbols.notation().program.backend.vendor()) => {
                Operand { code: format!("int64_t({})", loaded.code), ..loaded }
            }
            Holds::Pointer | Holds::Handle(_) => Operand { c_type: CType::Address(variable.holds), ..loaded },
            Holds::Struct(_) => unreachable!("a struct is read by its fields"),
            Holds::Value(_) | Holds::Liveness => {
                Operand { bounds: self.symbols.usage(variable.first).bounds, ..loaded }
            }
        }
    }

    fn operand(&mut self, expr: &Expr, value_type: Type) -> Operand {
        match expr {
            Expr::Constant(text) if value_type == Type::Text => {
                Operand::atom(self.symbols.text(*text as u32), Bounds::ANY)
            }
            Expr::Constant(word) => Operand::constant(*word, value_type),
            Expr::Slot(slot) => self.load(&Place::Slot(*slot)),
            Expr::Element(element) => self.load(&Place::Element(element.clone())),
            Expr::Input(input) => self.input(*input),
            &Expr::Unary(Unary::Field(byte, scalar), ref word) => {
                let Expr::Slot(word) = **word else { unreachable!("a field is in a slot") };
                let (_, leaf) = self.symbols.notation().field(word, byte, scalar);
                let api = self.symbols.notation().program.backend.vendor().into();
                let member = format!("{}.{}", self.symbols.read(word), leaf.c_path(api));
                match leaf.kind.scalar().map(Scalar::value_type) {
                    Some(Type::Float) => Operand::atom(format!("double({member})"), Bounds::ANY),
                    Some(_) if scalar == Scalar::U8 => {
                        Operand::atom(format!("int64_t(uint8_t({member}))"), Bounds::ANY)
                    }
                    Some(_) => Operand::atom(format!("int64_t({member})"), Bounds::ANY),
                    None => Operand {
                        c_type: CType::Address(Holds::Pointer),
                        ..Operand::atom(format!("((char*){member})"), Bounds::ANY)
                    },
                }
            }
            Expr::Unary(operator, operand) => {
                let operand_type = match operator {
                    Unary::NegateFloat | Unary::AbsoluteFloat | Unary::Round | Unary::Whole => Type::Float,
                    Unary::Not => Type::Boolean,
                    Unary::Encode(scalar) => scalar.value_type(),
                    Unary::Negate | Unary::Absolute if value_type == Type::Duration => Type::Duration,
                    _ => Type::Integer,
                };
                self.operand(operand, operand_type).unary(*operator)
            }
            Expr::Binary(operator @ (Operator::Equal | Operator::NotEqual), _, operands)
                if let Some([field, enumerator]) = self.field_and_enumerator(operands) =>
            {
                let code = format!("{field} {} {enumerator}", operator.spelling());
                Operand { binding: Binding::Comparison, ..Operand::atom(code, Bounds::ANY) }
            }
            Expr::Binary(operator, domain, operands) => {
                let [left_type, right_type] =
                    self.symbols.notation().operand_types(*operator, *domain, operands);
                let left = self.operand(&operands[0], left_type);
                left.binary(*operator, *domain, self.operand(&operands[1], right_type))
            }
            Expr::If(operands) => {
                let [condition, then, otherwise] = &**operands;
                let condition = self.operand(condition, Type::Boolean);
                // Compilers warn of a choice between an enumerator and a number.
                let value_type = if let Type::Status(_) = value_type { Type::Integer } else { value_type };
                condition.choose(self.operand(then, value_type), self.operand(otherwise, value_type))
            }
        }
    }

    /// The sides of a comparison, if one is a struct's enum and the other a number that has a name in it.
    fn field_and_enumerator(&mut self, sides: &[Expr; 2]) -> Option<[String; 2]> {
        let ([Expr::Unary(Unary::Field(byte, scalar), word), Expr::Constant(value)]
        | [Expr::Constant(value), Expr::Unary(Unary::Field(byte, scalar), word)]) = sides
        else {
            return None;
        };
        let Expr::Slot(word) = **word else { unreachable!("a field is in a slot") };
        let notation = self.symbols.notation();
        let (release, (_, leaf)) = (notation.program.release(), notation.field(word, *byte, *scalar));
        let api::Type::Enum(enumeration) = leaf.kind else { return None };
        let api = release.vendor().into();
        let name = enumeration
            .member_with(*value, release)?
            .in_api(api, release)
            .filter(|_| self.is_of(api, word))?
            .name;
        Some([format!("{}.{}", self.symbols.read(word), leaf.c_path(api)), name.to_owned()])
    }

    /// Whether the struct in that word has the enums of that header, and not those of CUDA's driver.
    fn is_of(&self, api: api::Api, word: Slot) -> bool {
        matches!(self.symbols.notation().variable(word).holds, Holds::Struct(kind) if !kind.c_name(api).starts_with("CU"))
    }

    fn input(&mut self, input: Input) -> Operand {
        /// No buffer has more elements, and no process a higher id.
        const ADDRESSABLE: Bounds = Bounds::between(0, 1 << 48);
        let program = self.symbols.notation().program;
        let (thing, member) = match input {
            Input::Thread => {
                let count = match self.symbols.owner() {
                    Owner::Main => return Operand::constant(0, Type::Integer),
                    Owner::Group(group) => program.groups[group as usize].count,
                    Owner::Spawned(child) => program.children[child as usize].count,
                };
                return Operand::atom("thread", Bounds::between(0, i64::from(count) - 1));
            }
            Input::Pid => return Operand::atom("int64_t(::getpid())", ADDRESSABLE),
            Input::HostStub(image, entry) => {
                let stub = format!("({})", self.symbols.host_stub(EntryPoint { image, entry }, "char*"));
                return Operand {
                    c_type: CType::Address(Holds::Pointer),
                    ..Operand::atom(stub, Bounds::ANY)
                };
            }
            Input::TextIn { first, offset, length } => {
                let member = self
                    .symbols
                    .notation()
                    .text_field(first, offset)
                    .map_or("data()".to_owned(), |leaf| leaf.path);
                return Operand::atom(
                    format!("found_text({}.{member}, {length})", self.symbols.read(first)),
                    Bounds::ANY,
                );
            }
            Input::TextBehind(address) => {
                return Operand::atom(format!("found_text({})", self.symbols.read(address)), Bounds::ANY);
            }
            Input::WordBehind { address, index } => {
                let word = format!("((char**){})[{}]", self.symbols.read(address), self.symbols.read(index));
                return Operand {
                    c_type: CType::Address(Holds::Pointer),
                    ..Operand::atom(word, Bounds::ANY)
                };
            }
            Input::Element => return Operand::atom("element", ADDRESSABLE),
            Input::Process => return Operand::atom(self.symbols.read_process_name(), Bounds::ANY),
            Input::GateTicket(gate) => {
                let releases = format!("{}.releases", self.symbols.thing(Thing::Gate(gate)));
                let releases = Operand::atom(releases, Bounds::between(0, i32::MAX.into()));
                return releases.binary(Operator::Add, Domain::Integer, Operand::constant(1, Type::Integer));
            }
            Input::Latch(latch) => (Thing::Latch(latch), "load()".to_owned()),
            Input::Counter(counter) if self.is_after_exit => {
                (Thing::Counter(counter), "measured()".to_owned())
            }
            Input::Counter(counter) => (Thing::Counter(counter), "value.load()".to_owned()),
            Input::Rate(counter) => (Thing::Counter(counter), "per_second()".to_owned()),
            Input::Histogram(histogram, statistic) => {
                let method = match statistic {
                    Statistic::Samples => "samples()".to_owned(),
                    Statistic::Mean => "mean()".to_owned(),
                    Statistic::Percentile(percent) => format!("percentile({percent})"),
                    Statistic::Slowest => "percentile(100)".to_owned(),
                };
                (Thing::Histogram(histogram), method)
            }
        };
        Operand::atom(format!("{}.{member}", self.symbols.thing(thing)), Bounds::ANY)
    }

    /// A literal, or else a `std::string`.
    pub fn text(&mut self, template: &Template) -> String {
        if let Some(text) = plain_literal(template) {
            return text;
        }
        let pieces =
            template.0.iter().filter(|piece| !matches!(piece, Piece::Literal(text) if text.is_empty()));
        let parts = pieces.map(|piece| match piece {
            Piece::Literal(text) => string_literal(text),
            Piece::Value(value_type, value) => {
                let value = self.number(value, *value_type).code;
                match value_type {
                    Type::Integer => value,
                    Type::Unsigned => format!("uint64_t({value})"),
                    Type::Float => format!("float_text({value})"),
                    Type::Boolean => format!("bool_text({value})"),
                    Type::Duration => format!("duration_text({value})"),
                    Type::Text if self.symbols.notation().program.has_found_texts => {
                        format!("text_of({value})")
                    }
                    Type::Text => format!("texts[{value}]"),
                    Type::Hex => format!("hex_text({value})"),
                    Type::Status(_) => format!("status_text({value})"),
                }
            }
        });
        format!("join_text({})", parts.collect::<Vec<_>>().join(", "))
    }

    /// As a `const char*`.
    pub fn c_text(&mut self, template: &Template) -> String {
        plain_literal(template).unwrap_or_else(|| format!("c_text({})", self.text(template)))
    }

    /// The same for a data path. The planner has checked one that is written out.
    pub fn c_path(&mut self, template: &Template) -> String {
        plain_literal(template).unwrap_or_else(|| {
            let allowed = &self.symbols.notation().program.data_paths.allowed;
            let folders: Vec<_> =
                allowed.iter().map(|folder| string_literal(&folder.to_string_lossy())).collect();
            let others =
                if folders.is_empty() { String::new() } else { format!(", {{{}}}", folders.join(", ")) };
            format!("c_text(data_path({}{others}))", self.text(template))
        })
    }
}

fn plain_literal(template: &Template) -> Option<String> {
    template.as_literal().filter(|text| !text.contains('\0')).map(string_literal)
}
