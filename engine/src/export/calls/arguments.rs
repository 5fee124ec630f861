//! The arguments of a described function, with the vendor's own types and field names.

use super::Inner;
use crate::api::{Description, Direction, Library, StructKind, Type as CType, Vendor};
use crate::export::literals::{c_type, string_literal};
use crate::export::writer::Writer;
use crate::expr::{Expr, Place, Type, Unary};
use crate::program::{Argument, CValue, Call, Code, EntryPoint, Expectation, ParameterType, Struct};

/// Writes the declarations that the arguments need ahead of the call.
pub struct Arguments<'w, 'a> {
    writer: &'w mut Writer<'a>,
    call: &'w Call,
    description: &'static Description,
    vendor: Vendor,
    inner: Inner,
    saves: Vec<String>,
}

impl<'w, 'a> Arguments<'w, 'a> {
    /// Gives each argument, and the statements that store what the call leaves in its structs.
    pub fn write(
        writer: &'w mut Writer<'a>,
        call: &'w Call,
        description: &'static Description,
        inner: Inner,
    ) -> (Vec<String>, Vec<String>) {
        let vendor = writer.backend().vendor();
        let mut arguments = Self { writer, call, description, vendor, inner, saves: Vec::new() };
        let given = call.arguments.iter().zip(description.parameters);
        let written = given
            .map(|(value, parameter)| arguments.argument(value, parameter.kind, parameter.name))
            .collect();
        (written, arguments.saves)
    }

    fn c_name(&self, kind: CType) -> String {
        let kind = match kind {
            CType::HeldBy(position)
                if let CType::Enum(attributes) = self.description.parameters[position].kind =>
            {
                let attribute = self.call.arguments[position].as_constant();
                CType::Number(attributes.held_by(attribute, self.writer.program().release()))
            }
            other => other,
        };
        kind.c_name(self.vendor, self.description.library == Library::Driver)
    }

    /// `name` is for a variable that it may need.
    fn argument(&mut self, argument: &Argument, kind: CType, name: &str) -> String {
        let target = if let CType::Pointer { to, .. } = kind { *to } else { kind };
        match argument {
            Argument::Named(_, spelling) => match kind {
                CType::Enum(it) if it.is_c_enum() && it.member_called(spelling).is_none() => {
                    format!("{}({spelling})", self.c_name(kind))
                }
                _ => spelling.clone(),
            },
            Argument::Constant(_) | Argument::Slot(_) | Argument::Value(_) => {
                self.word(&argument.as_expr().expect("it is one of those"), kind)
            }
            Argument::Output(place) => self.output(place.as_ref(), target, None),
            Argument::Exchanged(first, place) => {
                let first = self.argument(first, target, name);
                self.output(place.as_ref(), target, Some(first))
            }
            Argument::Text(text) => self.writer.expressions().c_text(text),
            Argument::Path(path) => self.writer.expressions().c_path(path),
            Argument::Lasting(value) => format!("new {}({})", self.c_name(target), self.word(value, target)),
            Argument::LateOutput(place) => format!("&({} = 0)", self.writer.expressions().place(place)),
            Argument::Held(first) => {
                let variable = self.writer.symbols.array(*first);
                if self.call.saves_after_failure
                    && matches!(kind, CType::Pointer { direction: Direction::Out, .. })
                {
                    self.writer.line(&format!("{variable} = {{}};"));
                }
                if let CType::Struct(_) = kind { variable } else { format!("&{variable}") }
            }
            Argument::Copy(value) => self.value(value, kind, name),
            Argument::Reference(value) => format!("&{}", self.value(value, target, name)),
            Argument::KernelArguments(values) => {
                format!("KernelArguments({})", self.kernel_arguments(values))
            }
            Argument::PackedArguments(values) => self.packed(values),
            Argument::ImagePath(image) => self.writer.symbols.image_path(*image),
            Argument::ImageBytes(image) => format!("{}.image().c_str()", self.writer.symbols.image(*image)),
            Argument::FatBinary(image) => {
                format!("fat_binary({}.image())", self.writer.symbols.image(*image))
            }
            Argument::Symbol(entry) => self.symbol(*entry, matches!(kind, CType::HostStub)),
            Argument::HostFunction if let CType::StreamCallback = kind => "run_stream_closure".to_owned(),
            Argument::HostFunction => "run_closure".to_owned(),
            Argument::Callback(steps) => (self.inner.callback)(self.writer, steps),
        }
    }

    fn word(&mut self, value: &Expr, kind: CType) -> String {
        let (c_name, mut expressions) = (self.c_name(kind), self.writer.expressions());
        match kind {
            CType::Enum(enumeration) if enumeration.is_c_enum() => {
                format!("{c_name}({})", expressions.integer(value))
            }
            // A memset of floats takes their bits.
            CType::Number(_)
                if let Expr::Unary(Unary::Encode(scalar), float) = value
                    && scalar.value_type() == Type::Float =>
            {
                format!("bits_of({})", expressions.value(float, Type::Float))
            }
            _ if kind.scalar().is_some() => expressions.integer(value),
            _ if c_name == "CUdeviceptr" => {
                format!("CUdeviceptr({})", expressions.value(value, Type::Integer))
            }
            _ if *value == Expr::Constant(0) => "nullptr".to_owned(),
            CType::Handle(_) | CType::HostStub => expressions.value(value, Type::Integer),
            _ => expressions.pointer(value),
        }
    }

    /// A handle or a buffer is written in place, unless it has to be zeroed for a call that may not write it.
    fn output(&mut self, place: Option<&Place>, kind: CType, first: Option<String>) -> String {
        let c_name = self.c_name(kind);
        let variable = place.map_or("ignored".to_owned(), |place| self.writer.expressions().place(place));
        let is_in_place =
            place.is_some() && (self.call.expect == Expectation::Success || !self.call.saves_after_failure);
        match (kind, first) {
            (CType::Handle(_), _) if is_in_place => format!("&{variable}"),
            (CType::Buffer(..), _) if is_in_place => format!("({c_name}*)&{variable}"),
            (_, None) => format!("output<{c_name}>({variable})"),
            (_, Some(first)) => format!("output<{c_name}>({variable}, {first})"),
        }
    }

    /// Gives the name of a variable that holds it. A `dim3` needs none.
    fn value(&mut self, value: &CValue, kind: CType, name: &str) -> String {
        let c_name = self.c_name(kind);
        let it = match value {
            CValue::Struct(it @ Struct { kind: Some(StructKind::Dim3), from: None, .. }) => {
                let extents =
                    ["x", "y", "z"].map(|path| match it.fields.iter().find(|field| field.path == path) {
                        Some(field) => self.field(&field.value, CType::Device),
                        None => "0".to_owned(),
                    });
                return format!("dim3({})", extents.join(", "));
            }
            CValue::Struct(it) => it,
            _ => {
                let (first, variable) = (self.field(value, kind), self.writer.symbols.local(name));
                self.writer.line(&format!("{c_name} {variable} = {first};"));
                return variable;
            }
        };
        let first =
            it.from.map_or("{}".to_owned(), |first| format!(" = {}", self.writer.symbols.array(first)));
        let variable = self.writer.symbols.local(name);
        self.writer.line(&format!("{c_name} {variable}{first};"));
        let leaves = it.kind.expect("it is described").leaves(self.writer.program().release());
        for field in &it.fields {
            let leaf = leaves
                .iter()
                .rfind(|leaf| field.path.split('[').next() == Some(&leaf.path))
                .expect("it has it");
            let member = format!("{variable}.{}", field.path);
            if let CValue::Number { save: Some(place), .. } | CValue::Pointer { save: Some(place), .. } =
                &field.value
            {
                self.saves.push(format!("{} = int64_t({member});", self.writer.expressions().place(place)));
                continue;
            }
            let value = match (leaf.kind, self.field(&field.value, leaf.kind)) {
                // It may be of any pointer type.
                (CType::Address, address) if address != "nullptr" => format!("decltype({member})({address})"),
                (_, value) => value,
            };
            self.writer.line(&format!("{member} = {value};"));
        }
        variable
    }

    fn field(&mut self, value: &CValue, kind: CType) -> String {
        match (value, kind) {
            (CValue::Number { scalar, value, .. }, CType::HeldBy(_) | CType::Array(..)) => {
                format!("{}({})", c_type(*scalar), self.argument(value, CType::Device, ""))
            }
            (CValue::Number { value, .. } | CValue::Pointer { value, .. }, _) => {
                self.argument(value, kind, "")
            }
            _ => unreachable!("a described struct is a list of its numbers and pointers"),
        }
    }

    fn kernel_arguments(&mut self, values: &[(ParameterType, Expr)]) -> String {
        let mut expressions = self.writer.expressions();
        let values = values.iter().map(|(parameter, value)| match parameter {
            ParameterType::Scalar(scalar) => expressions.encoded(value, *scalar),
            ParameterType::Boolean => format!("bool({})", expressions.value(value, Type::Boolean)),
            ParameterType::Pointer { .. } => expressions.pointer(value),
            ParameterType::Other { bytes } => format!("uint{}_t({})", 8 * bytes, expressions.integer(value)),
        });
        values.collect::<Vec<_>>().join(", ")
    }

    fn packed(&mut self, values: &[(ParameterType, Expr)]) -> String {
        let members = values.iter().enumerate().map(|(index, (parameter, _))| match parameter {
            ParameterType::Scalar(scalar) => format!("{} argument{index}; ", c_type(*scalar)),
            ParameterType::Boolean => format!("bool argument{index}; "),
            ParameterType::Pointer { .. } => format!("void* argument{index}; "),
            ParameterType::Other { bytes } => format!("uint{}_t argument{index}; ", 8 * bytes),
        });
        let (members, initial) = (String::from_iter(members), self.kernel_arguments(values));
        let [packed, size, extra] =
            ["packed", "packed_size", "extra"].map(|name| self.writer.symbols.local(name));
        let (_, bytes) = ParameterType::pack(values.iter().map(|(parameter, _)| *parameter));
        let key = self.vendor.pick("HIP_LAUNCH_PARAM", "CU_LAUNCH_PARAM");
        self.writer.line(&format!("struct {{ {members}}} {packed}{{{initial}}};"));
        self.writer.line(&format!("size_t {size} = {bytes};"));
        self.writer.line(&format!(
            "void* {extra}[] = {{{key}_BUFFER_POINTER, &{packed}, {key}_BUFFER_SIZE, &{size}, {key}_END}};"
        ));
        extra
    }

    /// nvcc compiles and registers a kernel itself.
    fn symbol(&mut self, entry: EntryPoint, is_host_stub: bool) -> String {
        let symbols = &mut self.writer.symbols;
        let name = symbols.notation().entry(entry);
        match symbols.notation().program.images[entry.image as usize].code {
            Code::Builtin(_) | Code::Source { .. } if is_host_stub && self.vendor == Vendor::Cuda => {
                format!("(const void*)({}::{name})", symbols.kernel_namespace(entry.image))
            }
            _ => format!("{}.symbol({})", symbols.image(entry.image), string_literal(name)),
        }
    }
}
