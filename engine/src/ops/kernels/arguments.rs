//! Reads a kernel's arguments, and checks them against its signature.

use crate::expr::{Expr, Scalar, Type, Typed};
use crate::limits;
use crate::lowering::{Emit, Lowering};
use crate::outcome::counted;
use crate::program::{Code, Extent, KernelArgument, ParameterType, Part, StructArgument, WordType};
use crate::scope::{Kernel, Signature};
use crate::span::Checked;
use crate::spec::{Node, in_braces};

/// `named` is where the step names the kernel.
pub fn read(
    lowering: &mut Lowering,
    named: &Node,
    kernel: Option<&Kernel>,
    list: Option<&Node>,
) -> Checked<Vec<KernelArgument>> {
    let (given, at) = (list.map_or(&[][..], Node::one_or_many), list.unwrap_or(named));
    if given.len() > limits::KERNEL_ARGUMENTS {
        return at
            .fault(format!("this is over the limit of {} kernel arguments", limits::KERNEL_ARGUMENTS))
            .into();
    }
    let Some(Kernel { signature: Signature::Known(parameters), entry, .. }) = kernel else {
        let is_checked = kernel.is_none_or(|kernel| kernel.signature == Signature::Stated);
        let untold = if is_checked { Untold::ByBinary } else { Untold::NeverRuns };
        return given.iter().map(|node| self_typed(lowering, node, untold)).collect();
    };
    let signature = || {
        let name = named.as_scalar().map_or("", |name| name.text);
        format!(
            "its signature is {name}({})",
            parameters.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
        )
    };
    if given.len() != parameters.len() {
        let fault = at.fault(format!(
            "the kernel takes {}, not {}",
            counted(parameters.len(), "argument"),
            given.len()
        ));
        return match **parameters {
            [ParameterType::Struct { .. } | ParameterType::Opaque(_)] => {
                fault.help(format!("{}; a struct is a list of its own: `[[…]]`", signature())).into()
            }
            _ => fault.help(signature()).into(),
        };
    }
    let takes_duration = matches!(lowering.images.code(entry.image), Code::Builtin(name) if name == "delay");
    let lower = |(node, parameter): (&Node, &ParameterType)| {
        let argument = match parameter {
            ParameterType::Word(word) if takes_duration => {
                lowering.read().value(node, Type::Duration).map(|value| KernelArgument::Word(*word, value))
            }
            _ => typed(lowering, node, parameter, "parameter"),
        };
        argument.map_err(|mut refusal| {
            refusal.0.iter_mut().for_each(|fault| _ = fault.help.get_or_insert_with(signature));
            refusal
        })
    };
    given.iter().zip(parameters.iter()).map(lower).collect()
}

/// A 64-bit integer takes a duration as its nanoseconds.
pub fn number(lowering: &mut Lowering, node: &Node, scalar: Scalar) -> Checked<Expr> {
    let written = node.scalar("a number")?;
    match (lowering.read().typed(written)?, scalar) {
        (Typed { value_type: Type::Duration, expr }, Scalar::I64 | Scalar::U64) => Ok(expr),
        (typed, _) => lowering.read().encode(typed.into_type(scalar.value_type(), written)?, scalar, written),
    }
}

/// How an argument or a member is written.
#[derive(Clone, Copy)]
enum Written<'n> {
    /// An expression or a buffer.
    Plain,
    /// `{i32: n}`.
    Stated(Scalar, &'n Node),
    /// With the key's value, and any `align`.
    Compound(Form, &'n Node, Option<&'n Node>),
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// Members, where C would put them. A bare list is the same.
    Struct,
    /// Members with nothing between them.
    Raw,
    Hex,
    Padding,
}

const FORMS: [(&str, Form); 4] =
    [("struct", Form::Struct), ("raw", Form::Raw), ("hex", Form::Hex), ("padding", Form::Padding)];

fn written<'n>(lowering: &mut Lowering, node: &'n Node) -> Checked<Written<'n>> {
    let Some(entries) = node.as_map() else {
        return Ok(node.as_list().map_or(Written::Plain, |_| Written::Compound(Form::Struct, node, None)));
    };
    let (aligns, others): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.name().text == "align");
    let [entry] = others[..] else {
        let fault = node.fault("expected one type and its value: `{i32: n}`");
        return fault.help("a struct is a list of its members in order, without their names").into();
    };
    let names = Vec::from_iter(Scalar::NAMES.into_iter().chain(FORMS.map(|(name, _)| name)));
    let chosen = lowering.read().choice(&entry.key, "type", &names)?;
    match (Scalar::ALL.get(chosen), aligns.first()) {
        (Some(scalar), None) => Ok(Written::Stated(*scalar, &entry.value)),
        (Some(_), Some(align)) => align.key.fault("`align` is for a struct, and not for a number").into(),
        (None, align) => {
            let (_, form) = FORMS[chosen - Scalar::ALL.len()];
            Ok(Written::Compound(form, &entry.value, align.map(|entry| &entry.value)))
        }
    }
}

/// A value of a type that the compiler has told. `noun` says what has that type.
fn typed(
    lowering: &mut Lowering,
    node: &Node,
    wanted: &ParameterType,
    noun: &str,
) -> Checked<KernelArgument> {
    let refuse = |found: &str| node.fault(format!("this {noun} is {wanted}, not {found}"));
    let mut whole = StructArgument::zeros(wanted.extent());
    match (written(lowering, node)?, wanted) {
        (Written::Plain, &ParameterType::Word(word)) => {
            return Ok(KernelArgument::Word(word, plain(lowering, node, word)?));
        }
        (Written::Stated(scalar, value), &ParameterType::Word(word)) => {
            let value = number(lowering, value, scalar)?;
            let word = stated_for(word, scalar).ok_or_else(|| refuse(scalar.name()))?;
            return Ok(KernelArgument::Word(word, value));
        }
        (Written::Compound(..), ParameterType::Word(_)) => return refuse("a struct").into(),
        (Written::Plain, _) => return refuse("a single value").help("write a list of its members").into(),
        // The bits of a small struct, or a member of a union.
        (Written::Stated(scalar, _), _) if scalar.bytes() == whole.extent.bytes => {
            whole.put(0, self_typed(lowering, node, Untold::ByCompiler)?);
        }
        (Written::Stated(scalar, _), _) => return refuse(scalar.name()).into(),
        (Written::Compound(Form::Struct, list, align), ParameterType::Struct { members, .. }) => {
            let given = list.list("a list of members")?;
            if given.len() != members.len() {
                let (count, found) = (members.len(), given.len());
                return list.fault(format!("{wanted} has {count} members, not {found}")).into();
            }
            for (node, (offset, member)) in given.iter().zip(members) {
                whole.put(*offset, typed(lowering, node, member, "member")?);
            }
            check_align(lowering, align, whole.extent)?;
        }
        (Written::Compound(Form::Struct, list, align), ParameterType::Array { length, element, .. }) => {
            let given = list.list("a list of elements")?;
            if let Some(extra) = given.get(*length) {
                return extra.fault(format!("the array has {length} elements, not {}", given.len())).into();
            }
            for (index, node) in given.iter().enumerate() {
                whole.put(index * element.extent().bytes, typed(lowering, node, element, "element")?);
            }
            check_align(lowering, align, whole.extent)?;
        }
        (Written::Compound(form, inner, align), _) => {
            let untold = if form == Form::Struct { Untold::ByCompiler } else { Untold::InRaw };
            let stated = compound(lowering, form, inner, align, untold)?;
            check_align(lowering, align, whole.extent)?;
            check_extent(node, form, stated.extent, whole.extent)?;
            whole.parts = stated.parts;
        }
    }
    Ok(KernelArgument::Struct(whole))
}

fn plain(lowering: &mut Lowering, node: &Node, wanted: WordType) -> Checked<Expr> {
    match wanted {
        WordType::Scalar(scalar) => number(lowering, node, scalar),
        WordType::Boolean => lowering.read().value(node, Type::Boolean),
        WordType::Pointer { .. } => Ok(lowering.names().buffer(node)?.device_address()),
    }
}

/// The type of the value, if a number that states this type may stand for the wanted one.
fn stated_for(wanted: WordType, stated: Scalar) -> Option<WordType> {
    match (wanted, stated) {
        (WordType::Pointer { .. }, Scalar::U64) => Some(wanted),
        // Its bits.
        (WordType::Scalar(float), Scalar::U16 | Scalar::I16) if float.is_short_float() => {
            Some(WordType::Scalar(stated))
        }
        _ => (wanted == WordType::Scalar(stated)).then_some(wanted),
    }
}

fn check_align(lowering: &mut Lowering, align: Option<&Node>, wanted: Extent) -> Checked<()> {
    let Some(node) = align else { return Ok(()) };
    match alignment(lowering, node)? {
        stated if stated == wanted.alignment => Ok(()),
        stated => {
            node.fault(format!("the compiler aligns this to {}, not {stated}", wanted.alignment)).into()
        }
    }
}

/// Raw bytes have no alignment of their own to compare.
fn check_extent(node: &Node, form: Form, stated: Extent, wanted: Extent) -> Checked<()> {
    if form != Form::Struct && stated.bytes != wanted.bytes {
        return node.fault(format!("this has {} bytes, and must have {}", stated.bytes, wanted.bytes)).into();
    }
    if form != Form::Struct || stated == wanted {
        return Ok(());
    }
    let show = |extent: Extent| format!("size {} and alignment {}", extent.bytes, extent.alignment);
    let fault =
        node.fault(format!("these members have {}, and the struct has {}", show(stated), show(wanted)));
    if stated.alignment < wanted.alignment && stated.bytes.next_multiple_of(wanted.alignment) == wanted.bytes
    {
        let align = wanted.alignment;
        return fault
            .help(format!("if the members are right, write `{{struct: […], align: {align}}}`"))
            .into();
    }
    fault.help("if the struct is packed or a union, write its bytes with `{raw: […]}`").into()
}

/// Why a value has to bring its own type.
#[derive(Clone, Copy)]
enum Untold {
    ByBinary,
    ByCompiler,
    InRaw,
    /// The kernel was not compiled, so any type will do.
    NeverRuns,
}

fn self_typed(lowering: &mut Lowering, node: &Node, untold: Untold) -> Checked<KernelArgument> {
    match written(lowering, node)? {
        Written::Plain => self_typed_plain(lowering, node, untold),
        Written::Stated(scalar, value) => {
            Ok(KernelArgument::Word(WordType::Scalar(scalar), number(lowering, value, scalar)?))
        }
        Written::Compound(form, inner, align) => {
            compound(lowering, form, inner, align, untold).map(KernelArgument::Struct)
        }
    }
}

/// A buffer or a condition.
fn self_typed_plain(lowering: &mut Lowering, node: &Node, untold: Untold) -> Checked<KernelArgument> {
    const POINTER: WordType = WordType::Pointer { to_const: false };
    let not_a_buffer = match lowering.names().buffer(node) {
        Ok(buffer) => return Ok(KernelArgument::Word(POINTER, buffer.device_address())),
        Err(refusal) => refusal,
    };
    let written = node.scalar("an argument")?;
    let value = lowering.read().typed(written).map_err(|_| not_a_buffer)?;
    let reason = match untold {
        _ if value.value_type == Type::Boolean => {
            return Ok(KernelArgument::Word(WordType::Boolean, value.expr));
        }
        Untold::NeverRuns => return Ok(KernelArgument::Word(POINTER, value.expr)),
        Untold::ByBinary => "a binary does not say what type this argument has",
        Untold::ByCompiler => "the compiler does not tell the types of this struct's members",
        Untold::InRaw => "`raw` does not say what type this value has",
    };
    let stated = with_likely_type(lowering, &value, written.text, Scalar::F32, Scalar::U64.name());
    node.fault(reason).help(format!("state its type, as in `{stated}`")).into()
}

/// A value as `{i32: n}`, with a type that can hold it. `float` and `pointer` are the caller's types for those.
pub fn with_likely_type(
    lowering: &mut Lowering,
    value: &Typed,
    written: &str,
    float: Scalar,
    pointer: &str,
) -> String {
    let is_wide = value.expr.as_constant().is_some_and(|word| i32::try_from(word as i64).is_err());
    let likely = match (value.value_type, lowering.scope().doubts.saved_type_in(&value.expr)) {
        (Type::Float, _) => float.name(),
        (Type::Boolean, _) => return format!("{{i32: {}}}", in_braces(&format!("if({written}, 1, 0)"))),
        (Type::Text, _) => return format!("{{text: {}}}", in_braces(&format!("${{{written}}}"))),
        (_, Some("pointer")) => pointer,
        (_, Some(saved)) => saved,
        (Type::Unsigned, _) => Scalar::U64.name(),
        (Type::Duration, _) => Scalar::I64.name(),
        _ if is_wide => Scalar::I64.name(),
        _ => Scalar::I32.name(),
    };
    format!("{{{likely}: {}}}", in_braces(written))
}

/// A struct that is laid out from what is written alone.
fn compound(
    lowering: &mut Lowering,
    form: Form,
    inner: &Node,
    align: Option<&Node>,
    untold: Untold,
) -> Checked<StructArgument> {
    let mut whole = StructArgument::zeros(Extent { bytes: 0, alignment: 1 });
    let check_size = |bytes: usize| -> Checked<()> {
        let most = limits::KERNEL_STRUCT_BYTES;
        if bytes <= most as usize {
            return Ok(());
        }
        inner.fault(format!("this is over the limit of {most} bytes in a struct")).into()
    };
    match form {
        Form::Struct | Form::Raw => {
            for node in inner.list("a list of members")? {
                let member = self_typed(lowering, node, untold)?;
                let alignment = if form == Form::Raw { 1 } else { member.extent().alignment };
                let offset = whole.extent.bytes.next_multiple_of(alignment);
                whole.extent.bytes = offset + member.extent().bytes;
                whole.extent.alignment = whole.extent.alignment.max(alignment);
                check_size(whole.extent.bytes)?;
                whole.put(offset, member);
            }
        }
        Form::Hex => {
            let bytes = hex(lowering, inner)?;
            check_size(bytes.len())?;
            whole.extent.bytes = bytes.len();
            whole.parts.push((0, Part::Bytes(bytes)));
        }
        Form::Padding => {
            whole.extent.bytes =
                lowering.read().count(inner, limits::KERNEL_STRUCT_BYTES, "bytes in a struct")? as usize;
        }
    }
    // In C++, a struct with no members has one byte.
    if form == Form::Struct {
        whole.extent.bytes = whole.extent.bytes.max(1);
    }
    if whole.extent.bytes == 0 {
        return inner.fault("this has no bytes, and C has nothing so small").into();
    }
    if let Some(node) = align {
        let (stated, least) = (alignment(lowering, node)?, whole.extent.alignment);
        if stated < least && !matches!(untold, Untold::NeverRuns) {
            let fault = node.fault(format!("these members need an alignment of {least}"));
            return fault.help("write a packed struct as `{raw: […]}`").into();
        }
        whole.extent.alignment = stated;
    }
    whole.extent.bytes = whole.extent.bytes.next_multiple_of(whole.extent.alignment);
    Ok(whole)
}

fn alignment(lowering: &mut Lowering, node: &Node) -> Checked<usize> {
    match lowering.read().count(node, limits::KERNEL_STRUCT_BYTES, "bytes in a struct")? {
        bytes if bytes.is_power_of_two() => Ok(bytes as usize),
        bytes => node.fault(format!("an alignment is a power of two, and {bytes} is none")).into(),
    }
}

/// Two digits for each byte, in the order of memory. Spaces mean nothing.
fn hex(lowering: &mut Lowering, node: &Node) -> Checked<Vec<u8>> {
    let word = lowering.read().word(node, "hex digits")?;
    let digits = word.excerpt().text.chars().filter(|digit| !digit.is_whitespace());
    let digits: Option<Vec<u32>> = digits.map(|digit| digit.to_digit(16)).collect();
    match digits.as_deref().map(<[u32]>::as_chunks) {
        Some((pairs, [])) => Ok(pairs.iter().map(|[high, low]| (16 * high + low) as u8).collect()),
        _ => {
            let fault = node.fault("expected two hex digits for each byte");
            fault.help("write them in the order of memory, with no `0x`: `{hex: 2a00 0000}`").into()
        }
    }
}
