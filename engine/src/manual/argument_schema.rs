//! The part of the scenario schema that completes a direct call's arguments.

use serde_json::{Map, Value, json};

use crate::api::constants::ENUMERATIONS;
use crate::api::{Direction, Function, StructKind, Type};

/// The value of a step's key, which an editor shows with the function's signature.
pub fn of_call(name: &str) -> Value {
    let (mut signatures, mut forms) = (Vec::new(), Vec::new());
    for description in Function::called(name).map(Function::description) {
        signatures.push(description.signature_as(name));
        let (items, count) =
            (description.parameters.iter().map(|it| of(it.kind)), description.parameters.len());
        match count {
            0 => forms.push(json!({"type": ["null", "array"], "maxItems": 0})),
            _ => forms.push(json!({"type": "array", "items": Vec::from_iter(items), "minItems": count, "maxItems": count})),
        }
        if count == 1 {
            forms.push(json!({"type": ["string", "number", "null"]}));
        }
    }
    json!({"anyOf": forms, "description": signatures.join("\n")})
}

/// One for each enum and each struct.
pub fn definitions() -> Map<String, Value> {
    let mut definitions = Map::new();
    for enumeration in ENUMERATIONS {
        let mut names: Vec<_> = enumeration.members.iter().flat_map(|member| member.names()).collect();
        names.sort_unstable();
        names.dedup();
        let schema = json!({"anyOf": [{"enum": names}, {"type": ["string", "number", "array", "object"]}]});
        definitions.insert(enumeration.name.to_owned(), schema);
    }
    for &kind in StructKind::ALL {
        let fields = kind.fields().iter().map(|field| (field.name.to_owned(), of(field.kind)));
        let properties: Map<_, _> = fields.chain([("from".to_owned(), json!({"type": "string"}))]).collect();
        definitions
            .insert(format!("{kind:?}"), json!({"properties": properties, "additionalProperties": false}));
    }
    definitions
}

pub fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
}

/// Anything, unless there is something to complete. The checker says what is wrong.
fn of(kind: Type) -> Value {
    match kind {
        Type::Enum(enumeration) => reference(enumeration.name),
        Type::Struct(kind) => reference(&format!("{kind:?}")),
        Type::Pointer { direction: Direction::In, to, .. } => of(*to),
        Type::HostFunction | Type::StreamCallback => {
            json!({"properties": {"steps": {"items": reference("step")}}})
        }
        _ => json!(true),
    }
}
