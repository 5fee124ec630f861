//! Ops on the contents of buffers that the host can see. They call nothing in the runtime.

use crate::expr::{Expr, Place, Scalar, Type, Typed, Unary};
use crate::lowering::{Buffer, Emit, Family, Field, Fields, Kind, Lowering, Op};
use crate::program::{Action, Check, Contents, Region};
use crate::scope::{Column, Memory};
use crate::span::{Checked, Excerpt};
use crate::spec::Node;

const BUFFER: Field = Field::required(
    "buffer",
    Kind::Handle("buffer"),
    "A buffer that the host can access, which is any kind but `device`.",
);
const TYPE: Field =
    Field::optional("type", Kind::Choice(&Scalar::NAMES), "The elements' type. The default is `u8`.");
const COUNT: Field =
    Field::optional("count", Kind::Integer, "How many elements. The default is the rest of the buffer.");
const FILE: Field = Field::optional(
    "file",
    Kind::Text,
    "A file to take the values from instead, relative to the scenario. Its size decides the number of \
     elements.",
);

pub static FAMILY: Family = Family {
    title: "Data",
    ops: &[
        Op {
            name: "fill",
            doc: "Writes values into a buffer from host code, with no runtime call.",
            example: "fill: {buffer: host, type: f32, value: element / 2.0}",
            fields: &[
                BUFFER,
                Field::optional(
                    "value",
                    Kind::Number,
                    "An expression for each element's value. In it, `element` is the element's index, \
                     counted from the buffer's offset.",
                ),
                FILE,
                TYPE,
                COUNT,
            ],
            lower: |lowering, fields| {
                let (region, value) = contents(lowering, fields, "value", filled_value)?;
                lowering.emit(Action::Fill { region: Box::new(region), value });
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "check",
            doc: "Reads a buffer from host code, and fails unless every element has the expected value. A \
                  NaN fails the check. So does a check of zero elements.",
            example: "check: {buffer: host, type: f32, equals: 2 * element + 1, tolerance: 1e-6}",
            fields: &[
                BUFFER,
                Field::optional(
                    "equals",
                    Kind::Number,
                    "An expression for each element's value. In it, `element` is the element's index, \
                     counted from the buffer's offset.",
                ),
                FILE,
                TYPE,
                COUNT,
                Field::optional(
                    "tolerance",
                    Kind::Number,
                    "The difference allowed, relative to the expected value.",
                ),
            ],
            lower: |lowering, fields| {
                let (region, equals) = contents(lowering, fields, "equals", expected_value)?;
                let tolerance = fields.map("tolerance", |node| tolerance(lowering, node))?;
                lowering.emit(Action::Check(Box::new(Check { region, equals, tolerance })));
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "read",
            doc: "Reads one element of a buffer from host code, with no runtime call.",
            example: "{read: {buffer: host + 4, type: i32}, save: second}",
            fields: &[BUFFER, TYPE],
            beside: &[Field::required(
                "save",
                Kind::Name,
                "The value of the element at the buffer's offset.",
            )],
            lower: |lowering, fields| {
                let region = Region { count: Some(Expr::Constant(1)), ..region(lowering, fields, "count")? };
                let into = result(lowering, fields, region.scalar.saved_type())?;
                lowering.emit(Action::Read { region: Box::new(region), into });
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "hash",
            doc: "Hashes the bytes of a buffer or a file with 64-bit FNV-1a. The step fails if there are no \
                  bytes to hash.",
            example: "{hash: {buffer: host}, save: digest}",
            fields: &[
                Field { is_required: false, ..BUFFER },
                Field::optional(
                    "path",
                    Kind::Text,
                    "A file to hash instead of a buffer, relative to the case's [scratch \
                     folder](files.md#the-scratch-folder).",
                ),
                Field::optional(
                    "size",
                    Kind::Size,
                    "The number of bytes. The default is the rest of the buffer, or the whole file.",
                ),
            ],
            beside: &[Field::required("save", Kind::Name, "The hash, as an integer.")],
            lower: |lowering, fields| {
                if let ("path", node) = fields.one_of(&["buffer", "path"])? {
                    let path = lowering.paths.read(lowering.emitter.read(), node)?;
                    let size = fields.map("size", |node| lowering.read().value(node, Type::Integer))?;
                    let into = result(lowering, fields, Type::Integer)?;
                    lowering.emit(Action::HashFile { path, size, into });
                    return Ok(());
                }
                let region = Box::new(region(lowering, fields, "size")?);
                let into = result(lowering, fields, Type::Integer)?;
                lowering.emit(Action::Hash { region, into });
                Ok(())
            },
            ..Op::PLAIN
        },
    ],
};

/// Where an op that requires `save` puts its result.
pub(super) fn result(lowering: &mut Lowering, fields: &Fields, value_type: Type) -> Checked<Place> {
    Ok(lowering.names().saved(fields, value_type)?.expect("`save` is required"))
}

pub(super) fn region(lowering: &mut Lowering, fields: &Fields, count_key: &str) -> Checked<Region> {
    let node = &fields["buffer"];
    let name = node.scalar("a buffer")?.text.to_owned();
    let buffer = lowering.names().buffer(node)?;
    if buffer.memory() == Some(Memory::Device) && !lowering.is_dead() {
        let fault = node.fault(format!("the host cannot see `{name}`, which is device memory"));
        return fault.help("use a `pinned` or `pageable` buffer, and `memcpy` between the two").into();
    }
    let Buffer(Some(buffer)) = buffer else { return node.fault("`null` has no contents").into() };
    let scalar = fields.map("type", |node| lowering.read().choice(node, "type", &Scalar::NAMES))?;
    Ok(Region {
        name,
        live: buffer.load(Column::Live),
        address: buffer.load(Column::Handle),
        size: buffer.load(Column::Size),
        offset: buffer.offset,
        scalar: scalar.map_or(Scalar::U8, |chosen| Scalar::ALL[chosen]),
        count: fields.map(count_key, |node| lowering.read().value(node, Type::Integer))?,
    })
}

/// The formula under `key`, or else the `file`.
fn contents(
    lowering: &mut Lowering,
    fields: &Fields,
    key: &'static str,
    formula: fn(&mut Lowering, &Node, Scalar) -> Checked<Expr>,
) -> Checked<(Region, Contents)> {
    let (given, node) = fields.one_of(&[key, "file"])?;
    let region = region(lowering, fields, "count")?;
    if given == key {
        let formula = formula(lowering, node, region.scalar)?;
        return Ok((region, Contents::Each(formula)));
    }
    fields.one_of(&["file", "count"])?;
    let path = lowering.read().constant_text(node)?;
    let path = lowering.read().beside_file(node.span, &path);
    let unreadable = |cause| node.fault(format!("cannot read {}: {cause}", path.display()));
    let (size, width) = (path.metadata().map_err(unreadable)?.len(), region.scalar.bytes() as u64);
    if !path.is_file() || size == 0 || size % width != 0 {
        let (path, scalar) = (path.display(), region.scalar.name());
        return node.fault(format!("{path} does not hold one or more whole elements of {scalar}")).into();
    }
    let count = Some(Expr::Constant(size / width));
    Ok((Region { count, ..region }, Contents::File(std::path::absolute(&path).map_err(unreadable)?)))
}

/// An expression that may use `element`.
fn of_element(lowering: &mut Lowering, written: Excerpt, scalar: Scalar) -> Checked<Typed> {
    lowering.scope().in_data_op = true;
    let typed = lowering.read().typed(written);
    lowering.scope().in_data_op = false;
    // In fewer bits, a large `u64` would pass for a small negative number.
    Ok(if scalar.bytes() < size_of::<u64>() { typed?.signed() } else { typed? })
}

/// The value in the scalar's value type, if it fits the scalar.
fn fitted(lowering: &mut Lowering, value: Typed, scalar: Scalar, written: Excerpt) -> Checked<Expr> {
    let value = lowering.read().settled(value.into_type(scalar.value_type(), written)?, written)?;
    lowering.read().encode(value.clone(), scalar, written)?;
    Ok(value)
}

const STATE_THE_TYPE: &str = "state the elements' type, such as `type: f32`; the default is `u8`";

fn filled_value(lowering: &mut Lowering, node: &Node, scalar: Scalar) -> Checked<Expr> {
    let written = node.scalar("a number")?;
    let mut value = of_element(lowering, written, scalar)?;
    if (value.value_type, scalar.value_type()) == (Type::Float, Type::Integer) {
        if value.expr.as_constant().is_none_or(|bits| Unary::Whole.apply(bits).is_err()) {
            let warning = written.fault(format!("this float is rounded to fit {}", scalar.name()));
            lowering.scope().warn(warning.help(STATE_THE_TYPE));
        }
        value = Typed::new(Type::Integer, value.expr.unary(Unary::Round));
    }
    fitted(lowering, value, scalar, written)
}

/// An expectation is never changed to fit, beyond the last digits of a float.
fn expected_value(lowering: &mut Lowering, node: &Node, scalar: Scalar) -> Checked<Expr> {
    let written = node.scalar("a number")?;
    let mut value = of_element(lowering, written, scalar)?;
    let constant = value.expr.as_constant().filter(|_| !lowering.is_dead());
    let misfit = |shown: String| written.fault(format!("{shown} does not fit in {}", scalar.name()));
    match (value.value_type, scalar.value_type(), constant) {
        (given @ (Type::Integer | Type::Float), Type::Float, Some(word)) => {
            let exact = if given == Type::Float { f64::from_bits(word) } else { word as i64 as f64 };
            let held =
                f64::from_bits(scalar.decode(scalar.encode(exact.to_bits()).expect("a float is rounded")));
            let (misfit, shown) = (misfit(given.format(word, &[])), scalar.show(held.to_bits()));
            if exact.is_finite() != held.is_finite() || (exact == 0.0) != (held == 0.0) {
                let article = if scalar == Scalar::Bf16 { "a" } else { "an" };
                return misfit.help(format!("{article} {} would hold it as {shown}", scalar.name())).into();
            }
            if given == Type::Integer && held as i128 != (word as i64).into() {
                let help = format!("the check compares with {held:?}, which is the nearest that does");
                lowering.scope().warn(misfit.help(help));
            }
        }
        (Type::Float, Type::Integer, _) => {
            if let Some(bits) = constant.filter(|&bits| Unary::Whole.apply(bits).is_err()) {
                return misfit(format!("{:?}", f64::from_bits(bits))).help(STATE_THE_TYPE).into();
            }
            value = Typed::new(Type::Integer, value.expr.unary(Unary::Whole));
        }
        _ => {}
    }
    fitted(lowering, value, scalar, written)
}

fn tolerance(lowering: &mut Lowering, node: &Node) -> Checked<Expr> {
    let tolerance = lowering.read().value(node, Type::Float)?;
    if tolerance.as_constant().is_some_and(|bits| f64::from_bits(bits) >= 1.0) {
        let warning = node.fault("with this tolerance, a buffer of zeros passes any check");
        lowering.scope().warn(warning.help("it is relative to the expected value: 0.01 allows 1%"));
    }
    Ok(tolerance)
}
