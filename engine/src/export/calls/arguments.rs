//! The arguments of a described function, with the vendor's own types and field names.

use super::{Inner, kernel_arguments};
use crate::api::constants::Enumeration;
use crate::api::types::HandleKind;
use crate::api::{Api, Description, Direction, Scalar, StructKind, Type as CType};
use crate::export::declarations::element_type;
use crate::export::literals::c_type;
use crate::export::literals::string_literal;
use crate::export::writer::Writer;
use crate::expr::{Expr, Place, Type, Unary};
use crate::program::{Argument, CValue, Call, Elements, Expectation, Holds, KernelArgument, List, Struct};

/// Writes the declarations that the arguments need ahead of the call.
pub struct Arguments<'w, 'a> {
    writer: &'w mut Writer<'a>,
    call: &'w Call,
    api: Api,
    inner: Inner,
    saves: Vec<String>,
}

/// A parameter, a field, or an item of a list.
#[derive(Clone)]
struct Target<'n> {
    kind: CType,
    /// As the header has it.
    c_type: String,
    /// For a variable that its value may need.
    name: &'n str,
}

impl<'w, 'a> Arguments<'w, 'a> {
    /// Gives each argument, and the statements that store what the call leaves in its structs and lists.
    pub fn write(
        writer: &'w mut Writer<'a>,
        call: &'w Call,
        description: &'static Description,
        inner: Inner,
    ) -> (Vec<String>, Vec<String>) {
        let (release, vendor) = (writer.program().release(), writer.backend().vendor());
        let own = description.on(release).expect("it exists");
        let mut arguments = Self { writer, call, api: description.api(vendor), inner, saves: Vec::new() };
        let mut written = Vec::new();
        for (position, (value, parameter)) in call.arguments.iter().zip(description.parameters).enumerate() {
            let c_type = description.c_type(position, own, vendor);
            written.push(
                arguments.argument(value, &Target { kind: parameter.kind, c_type, name: parameter.name }),
            );
        }
        (written, arguments.saves)
    }

    fn target<'n>(&self, kind: CType, name: &'n str) -> Target<'n> {
        Target { kind, c_type: kind.c_name(self.api), name }
    }

    /// What it points at, as a variable would have it.
    fn pointee<'n>(&self, pointer: &Target<'n>) -> Target<'n> {
        let kind =
            self.call.resolved(pointer.kind.inner().unwrap_or(pointer.kind), self.writer.program().release());
        let stated = pointer.c_type.strip_suffix('*').unwrap_or_default().trim_end_matches("const");
        match if stated.ends_with('*') { stated } else { stated.trim_start_matches("const ") } {
            "" | "void" => self.target(kind, pointer.name),
            c_type => Target { kind, c_type: c_type.to_owned(), name: pointer.name },
        }
    }

    fn argument(&mut self, argument: &Argument, target: &Target) -> String {
        match argument {
            Argument::Named(_, spelling) => match target.kind {
                CType::Enum(enumeration) => self.constants(spelling, enumeration, target),
                _ => spelling.clone(),
            },
            Argument::Constant(_) | Argument::Slot(_) | Argument::Value(_) => {
                self.word(&argument.as_expr().expect("it is one of those"), target)
            }
            Argument::Output(place) => self.output(place.as_ref(), &self.pointee(target), None),
            Argument::Exchanged(first, place) => {
                let first = self.argument(first, &self.pointee(target));
                self.output(place.as_ref(), &self.pointee(target), Some(first))
            }
            Argument::Text(text) => self.writer.expressions().c_text(text),
            Argument::Path(path) => self.writer.expressions().c_path(path),
            Argument::Lasting(value) => {
                let pointee = self.pointee(target);
                format!("new {}({})", pointee.c_type, self.word(value, &pointee))
            }
            Argument::LateOutput(place) => format!("&({} = 0)", self.writer.expressions().place(place)),
            Argument::Held(first) => {
                let variable = self.writer.symbols.array(*first);
                if self.call.saves_after_failure
                    && matches!(target.kind, CType::Pointer { direction: Direction::Out, .. })
                {
                    self.writer.line(&format!("set_to_zero({variable});"));
                }
                match target.kind {
                    CType::Struct(_) => variable,
                    _ => self.address_of(&Place::Slot(*first), &variable, &self.pointee(target)),
                }
            }
            Argument::Elements(elements) => self.elements(*elements, target),
            Argument::Copy(value) => self.variable(value, target),
            Argument::Reference(value) if let CValue::List(list) = &**value => {
                self.list(list, &self.pointee(target))
            }
            Argument::Reference(value) => format!("&{}", self.variable(value, &self.pointee(target))),
            Argument::KernelArguments(values) => {
                format!("KernelArguments({})", self.kernel_arguments(values))
            }
            Argument::PackedArguments(values) => self.packed(values),
            Argument::ImagePath(image) => self.writer.symbols.image_path(*image),
            Argument::ImageBytes(image) => format!("{}.image().c_str()", self.writer.symbols.image(*image)),
            Argument::FatBinary(image) => {
                format!("fat_binary({}.image())", self.writer.symbols.image(*image))
            }
            Argument::Symbol(entry) if matches!(target.kind, CType::HostStub | CType::AnyKernel) => {
                self.writer.symbols.host_stub(*entry, &target.c_type)
            }
            Argument::Symbol(entry) => self.writer.symbols.kernel_symbol(*entry),
            Argument::DeviceVariable(image, name) if let CType::Symbol = target.kind => {
                self.writer.symbols.device_variable(*image, name)
            }
            Argument::DeviceVariable(_, name) => string_literal(name),
            Argument::HostFunction if let CType::StreamCallback = target.kind => {
                "run_stream_closure".to_owned()
            }
            Argument::HostFunction => "run_closure".to_owned(),
            Argument::Callback(steps) => (self.inner.callback)(self.writer, steps),
        }
    }

    /// Names and numbers that are joined by `|`, under the names that this function's header has for them.
    fn constants(&self, spelling: &str, enumeration: &Enumeration, target: &Target) -> String {
        let release = self.writer.program().release();
        let own_name = |part: &str| Some(enumeration.member_called(part)?.in_api(self.api, release)?.name);
        let parts: Vec<_> = spelling.split(" | ").map(|part| own_name(part).unwrap_or(part)).collect();
        if enumeration.is_c_enum() && own_name(spelling).is_none() {
            return format!("{}({})", target.c_type, parts.join(" | "));
        }
        parts.join(" | ")
    }

    fn word(&mut self, value: &Expr, Target { kind, c_type, .. }: &Target) -> String {
        let (vendor, mut expressions) = (self.api.vendor(), self.writer.expressions());
        match *kind {
            CType::Enum(enumeration) if enumeration.is_c_enum() => {
                format!("{c_type}({})", expressions.integer(value))
            }
            CType::Status => format!("{c_type}({})", expressions.integer(value)),
            _ if kind.scalar() == Some(Scalar::F32) => expressions.encoded(value, Scalar::F32),
            // A memset of floats takes their bits.
            CType::Number(_)
                if let Expr::Unary(Unary::Encode(scalar), float) = value
                    && scalar.value_type() == Type::Float =>
            {
                match scalar {
                    Scalar::F32 => format!("bits_of({})", expressions.value(float, Type::Float)),
                    _ => format!("{}.bits", expressions.encoded(value, *scalar)),
                }
            }
            _ if kind.scalar().is_some() => expressions.integer(value),
            _ if c_type == "CUdeviceptr" => {
                format!("CUdeviceptr({})", expressions.value(value, Type::Integer))
            }
            CType::Handle(handle) => {
                let held = expressions.as_held(value, Holds::Handle(handle)).code;
                if value.as_constant().is_some() || c_type.replace("_const", "") == handle.c_name(vendor) {
                    held
                } else {
                    format!("({c_type}){held}")
                }
            }
            // The headers overload these parameters, and a bare `nullptr` would not pick the C function.
            CType::HostStub | CType::AnyKernel | CType::Symbol | CType::List { of: CType::Enum(_), .. }
                if *value == Expr::Constant(0) =>
            {
                format!("({c_type})nullptr")
            }
            _ if *value == Expr::Constant(0) => "nullptr".to_owned(),
            CType::HostStub | CType::AnyKernel => expressions.address(value),
            _ if c_type.ends_with("void*") => expressions.pointer(value),
            _ => format!("({c_type})({})", expressions.pointer(value)),
        }
    }

    /// With a cast, unless the variable has the type that is wanted.
    fn address_of(&mut self, place: &Place, variable: &str, wanted: &Target) -> String {
        let holds = self.writer.symbols.notation().holds(place);
        let is_a_field = matches!(holds, Holds::Struct(_)) && wanted.kind.as_struct().is_none();
        if is_a_field || element_type(holds, self.writer.backend()) == wanted.c_type {
            return format!("&{variable}");
        }
        format!("({}*)&{variable}", wanted.c_type)
    }

    /// A handle or a buffer is written in place, unless it has to be zeroed for a call that may not write it.
    fn output(&mut self, place: Option<&Place>, written: &Target, first: Option<String>) -> String {
        let variable = place.map_or("ignored".to_owned(), |place| self.writer.expressions().place(place));
        let may_be_in_place = self.call.expect == Expectation::Success || !self.call.saves_after_failure;
        match (place, first) {
            (Some(place), _)
                if may_be_in_place && matches!(written.kind, CType::Handle(_) | CType::Buffer(..)) =>
            {
                self.address_of(place, &variable, written)
            }
            (_, None) => format!("output<{}>({variable})", written.c_type),
            (_, Some(first)) => format!("output<{}>({variable}, {first})", written.c_type),
        }
    }

    /// An array of numbers is copied, since its variable has each as an `int64_t`.
    fn elements(
        &mut self,
        Elements { first, length, scalar, is_output }: Elements,
        target: &Target,
    ) -> String {
        let (array, holds) =
            (self.writer.symbols.array(first), self.writer.symbols.notation().variable(first).holds);
        if matches!(holds, Holds::Value(_)) && !matches!(target.kind, CType::Chars(_)) {
            let element = match target.kind {
                CType::List { .. } => self.pointee(target).c_type,
                _ => c_type(scalar).to_owned(),
            };
            let copy = self.writer.symbols.local(target.name);
            self.writer.line(&format!("{element} {copy}[{length}] = {{}};"));
            if is_output {
                self.saves.push(format!("copy_numbers({array}, {copy});"));
            } else {
                self.writer.line(&format!("copy_numbers({copy}, {array});"));
            }
            return copy;
        }
        if is_output {
            self.writer.line(&format!("set_each_to_zero({array});"));
        }
        if element_type(holds, self.writer.backend()) == self.pointee(target).c_type
            && !matches!(target.kind, CType::Chars(_))
        {
            return format!("{array}.data()");
        }
        format!("({}){array}.data()", target.c_type)
    }

    /// Gives the name of an array that holds it.
    fn list(&mut self, list: &List, item: &Target) -> String {
        let array = self.writer.symbols.local(item.name);
        let declaration = format!("{} {array}[{}]", item.c_type, list.length);
        if matches!(item.kind, CType::Handle(_)) && list.items.iter().all(|it| it.save().is_none()) {
            let handles: Vec<_> = list.items.iter().map(|value| self.plain(value, item)).collect();
            self.writer.line(&format!("{declaration} = {{{}}};", handles.join(", ")));
            return array;
        }
        self.declare_zeroed(&declaration, &array, item.kind);
        for (index, value) in list.items.iter().enumerate() {
            self.assign(&format!("{array}[{index}]"), value, item);
        }
        array
    }

    /// Gives the name of a variable that holds it. A `dim3` needs none.
    fn variable(&mut self, value: &CValue, target: &Target) -> String {
        if let CValue::Struct(it @ Struct { kind: Some(StructKind::Dim3), from: None, .. }) = value {
            let extents =
                ["x", "y", "z"].map(|path| match it.fields.iter().find(|field| field.path == path) {
                    Some(field) => self.plain(&field.value, &self.target(CType::Device, "")),
                    None => "0".to_owned(),
                });
            return format!("dim3({})", extents.join(", "));
        }
        let variable = self.writer.symbols.local(target.name);
        match value {
            // In a list of attributes' values, only the value says what its type is.
            CValue::Number { .. } | CValue::Pointer { .. } if value.save().is_some() => {
                let c_type =
                    if let CValue::Number { scalar, .. } = value { c_type(*scalar) } else { "void*" };
                self.writer.line(&format!("{c_type} {variable}{{}};"));
                self.assign(&variable, value, target);
            }
            CValue::Struct(_) => {
                self.declare_zeroed(&format!("{} {variable}", target.c_type), &variable, target.kind);
                self.assign(&variable, value, target);
            }
            _ => {
                let first = self.plain(value, target);
                self.writer.line(&format!("{} {variable} = {first};", target.c_type));
            }
        }
        variable
    }

    fn declare_zeroed(&mut self, declaration: &str, variable: &str, kind: CType) {
        /// Braces start a `dim3` as ones, and clear only the first member of a union.
        fn needs_more_than_braces(kind: CType) -> bool {
            kind.as_struct().is_some_and(|it| {
                it == StructKind::Dim3
                    || it.is_union()
                    || it.fields().iter().any(|field| needs_more_than_braces(field.kind))
            })
        }
        self.writer.line(&format!("{declaration}{{}};"));
        if needs_more_than_braces(kind) {
            self.writer.line(&format!("set_to_zero({variable});"));
        }
    }

    /// Writes the statements that give a value to something that is zero so far.
    fn assign(&mut self, member: &str, value: &CValue, target: &Target) {
        if let Some(place) = value.save() {
            let holder = element_type(self.writer.symbols.notation().holds(place), self.writer.backend());
            return self
                .saves
                .push(format!("{} = ({holder}){member};", self.writer.expressions().place(place)));
        }
        let CValue::Struct(it) = value else {
            let code = match (target.kind, self.plain(value, target)) {
                (_, code) if code == "nullptr" => code,
                // They must last until the call.
                (CType::KernelArguments(_), arguments) => {
                    let variable = self.writer.symbols.local(target.name);
                    self.writer.line(&format!("auto {variable} = {arguments};"));
                    variable
                }
                // It may be of any pointer type.
                (
                    CType::Address | CType::HostStub | CType::AnyKernel | CType::Handle(HandleKind::Kernel),
                    address,
                ) if member.contains('.') => {
                    format!("decltype({member})({address})")
                }
                (_, code) => code,
            };
            return self.writer.line(&format!("{member} = {code};"));
        };
        if let Some(first) = it.from {
            let original = self.writer.symbols.array(first);
            self.writer.line(&format!("copy_struct({member}, {original});"));
        }
        let (kind, release) = (it.kind.expect("it is described"), self.writer.program().release());
        for field in &it.fields {
            // A struct that is copied whole is no leaf, and needs no type.
            let leaf = kind.leaf(release, field.path.split('[').next().unwrap_or_default());
            let kind = leaf.map_or(CType::Address, |leaf| {
                if let CType::Array(element, _) = leaf.kind { *element } else { leaf.kind }
            });
            let name = field.path.rsplit('.').next().unwrap_or_default();
            self.assign(&format!("{member}.{}", field.path), &field.value, &self.target(kind, name));
        }
    }

    fn plain(&mut self, value: &CValue, target: &Target) -> String {
        match value {
            CValue::Number { value, .. } | CValue::Pointer { value, .. } => self.argument(value, target),
            _ => unreachable!("it is a number or a pointer"),
        }
    }

    fn kernel_arguments(&mut self, values: &[KernelArgument]) -> String {
        kernel_arguments::values(&mut self.writer.expressions(), values)
    }

    fn packed(&mut self, values: &[KernelArgument]) -> String {
        let member = |(index, value)| format!("{} argument{index}; ", kernel_arguments::type_of(value));
        let members = String::from_iter(values.iter().enumerate().map(member));
        let initial = self.kernel_arguments(values);
        let [packed, size, extra] =
            ["packed", "packed_size", "extra"].map(|name| self.writer.symbols.local(name));
        let (_, bytes) = KernelArgument::pack(values);
        let key = self.api.vendor().pick("HIP_LAUNCH_PARAM", "CU_LAUNCH_PARAM");
        self.writer.line(&format!("struct {{ {members}}} {packed}{{{initial}}};"));
        self.writer.line(&format!("size_t {size} = {bytes};"));
        self.writer.line(&format!(
            "void* {extra}[] = {{{key}_BUFFER_POINTER, &{packed}, {key}_BUFFER_SIZE, &{size}, {key}_END}};"
        ));
        extra
    }
}
