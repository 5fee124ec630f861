//! The part of the scenario schema that completes a direct call's arguments.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::api::constants::{ENUMERATIONS, Enumeration};
use crate::api::{Api, Description, Direction, Function, StructKind, Type};

/// The value of a step's key, which an editor shows with the function's signature.
pub fn of_call(name: &str) -> Value {
    let descriptions: Vec<_> = Function::called(name).map(Function::description).collect();
    let signatures: Vec<_> = descriptions.iter().map(|it| it.signature_as(name)).collect();
    let mut schema = match descriptions[..] {
        [only] => arguments(only),
        _ => json!({"anyOf": Vec::from_iter(descriptions.into_iter().map(arguments))}),
    };
    schema["description"] = signatures.join("\n").into();
    schema
}

fn arguments(description: &Description) -> Value {
    let count = description.parameters.len();
    let types = match count {
        0 => json!(["array", "null"]),
        1 => json!(["array", "string", "number", "null"]),
        _ => json!("array"),
    };
    let mut schema = json!({"type": types, "minItems": count, "maxItems": count});
    let items: Vec<_> = description.parameters.iter().map(|it| of(it.kind)).collect();
    if let Some(last) = items.iter().rposition(|item| *item != ANYTHING) {
        schema["items"] = items[..=last].into();
    }
    schema
}

/// One for each enum and each struct.
pub fn definitions() -> Map<String, Value> {
    let mut definitions = Map::new();
    for enumeration in ENUMERATIONS {
        let names: BTreeSet<_> = enumeration.members.iter().flat_map(|member| member.names()).collect();
        definitions.insert(enum_name(enumeration), json!({"anyOf": [{"enum": names}, {}]}));
    }
    for &kind in StructKind::ALL {
        let mut properties = fields(kind);
        properties.insert("from".to_owned(), json!({"type": "string"}));
        definitions
            .insert(struct_name(kind), json!({"properties": properties, "additionalProperties": false}));
    }
    definitions
}

/// Under each vendor's names. The members of a union that has no name count as the struct's own.
fn fields(kind: StructKind) -> Map<String, Value> {
    let mut properties = Map::new();
    for field in kind.fields() {
        match field.kind {
            Type::Struct(union) if field.is_anonymous() => properties.extend(fields(union)),
            _ => properties.extend(
                [Api::Hip, Api::Cuda, Api::Driver].map(|api| (field.c_name(api).to_owned(), of(field.kind))),
            ),
        }
    }
    properties
}

fn enum_name(enumeration: &Enumeration) -> String {
    format!("enum-{}", enumeration.name)
}

fn struct_name(kind: StructKind) -> String {
    format!("struct-{kind:?}")
}

pub fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
}

const ANYTHING: Value = Value::Bool(true);

/// Anything, unless there is something to complete. The checker says what is wrong.
fn of(kind: Type) -> Value {
    let list_of = |item: Type| match of(item) {
        Value::Bool(_) => ANYTHING,
        items => json!({"items": items}),
    };
    match kind {
        Type::Enum(enumeration) => reference(&enum_name(enumeration)),
        Type::Struct(kind) => reference(&struct_name(kind)),
        Type::Pointer { direction: Direction::In | Direction::Inout, to, .. } => of(*to),
        Type::List { direction: Direction::In | Direction::Inout, of: item, .. } | Type::Array(item, _) => {
            list_of(*item)
        }
        Type::KernelArguments(_) => json!({"items": reference("kernel-argument")}),
        Type::LaunchExtra(_) => json!({"properties": {"packed": {"items": reference("kernel-argument")}}}),
        Type::HostFunction | Type::StreamCallback => {
            json!({"properties": {"steps": {"items": reference("step")}}})
        }
        _ => ANYTHING,
    }
}
