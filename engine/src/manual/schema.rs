//! The JSON Schemas of a scenario file and a known-failure list, made from the field lists that the checker reads.
//!
//! It serves editors, and so accepts all that the checker does. It cannot see names or types in expressions.

use serde_json::{Map, Value, json};

use super::argument_schema::{self, reference};
use crate::api::constants::Constant;
use crate::api::status;
use crate::lowering::{Field, Kind, Op, STEP_KEYS, by_backend};
use crate::ops::CATALOG;
use crate::ops::declarations::declared_options;
use crate::plan::{keys, known_list};

pub fn scenario() -> String {
    laid_out(&document("A scenario-runner scenario", keys::FILE, definitions()), "") + "\n"
}

/// Keeps each short value on one line, which halves the file and gives most functions a line each.
fn laid_out(value: &Value, indent: &str) -> String {
    const SHORT: usize = 600;
    let (compact, deeper) = (value.to_string(), format!("{indent} "));
    let (brackets, lines): (_, Vec<_>) = match value {
        Value::Array(items) if compact.len() > SHORT => {
            (['[', ']'], items.iter().map(|item| laid_out(item, &deeper)).collect())
        }
        Value::Object(members) if compact.len() > SHORT => {
            let line = |(key, member)| format!("{}: {}", json!(key), laid_out(member, &deeper));
            (['{', '}'], members.iter().map(line).collect())
        }
        _ => return compact,
    };
    format!("{}\n{deeper}{}\n{indent}{}", brackets[0], lines.join(&format!(",\n{deeper}")), brackets[1])
}

pub fn known_failures() -> Value {
    // A list has no substitutions, so nothing fits.
    document("A scenario-runner known-failure list", known_list::FILE, json!({"substitution": false}))
}

fn document(title: &str, keys: &[Field], definitions: Value) -> Value {
    let mut schema = json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": title});
    let members = schema.as_object_mut().expect("it is an object");
    members.extend(object(keys));
    members.insert("definitions".to_owned(), definitions);
    schema
}

fn any_of(choices: impl IntoIterator<Item = Value>) -> Value {
    json!({"anyOf": choices.into_iter().collect::<Vec<_>>()})
}

fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

fn one_or_many(item: Value) -> Value {
    any_of([item.clone(), list(item)])
}

fn nothing() -> Value {
    json!({"type": "null"})
}

fn by_backend(value: Value) -> Value {
    let keys: Map<_, _> = by_backend::KEYS.iter().map(|&key| (key.to_owned(), value.clone())).collect();
    let minor_versions = format!(r"^({})\.[0-9]+$", Vec::from_iter(by_backend::major_versions()).join("|"));
    let map = json!({
        "type": "object",
        "properties": keys,
        "patternProperties": {minor_versions: value},
        "additionalProperties": false,
    });
    any_of([value, map])
}

fn definitions() -> Value {
    let statuses =
        status::all().flat_map(|named| named.spellings()).chain(["error".to_owned(), "any".to_owned()]);
    let mut definitions = json!({
        "substitution": {"type": "string", "pattern": "\\$\\{"},
        "status": any_of([json!({"enum": statuses.collect::<Vec<_>>()}), json!({"type": "integer"}), reference("substitution")]),
        "statuses": by_backend(one_or_many(reference("status"))),
        "value": any_of([
            json!({"type": ["string", "number", "boolean", "null"]}),
            json!({"type": "object", "properties": {"text": of(Kind::Text)}, "required": ["text"], "additionalProperties": false}),
            list(reference("value")),
        ]),
        "kernel-argument": kernel_argument(),
        "step": step(),
    });
    definitions.as_object_mut().expect("it is an object").extend(argument_schema::definitions());
    definitions
}

fn kernel_argument() -> Value {
    let members = list(of(Kind::KernelArgument));
    let forms = json!({
        "struct": members,
        "raw": members,
        "hex": of(Kind::Text),
        "padding": of(Kind::Size),
        "align": of(Kind::Size),
    });
    any_of([
        json!({"type": ["string", "number", "boolean", "null"]}),
        json!({"type": "object", "properties": forms, "additionalProperties": of(Kind::Number)}),
        members,
    ])
}

fn step() -> Value {
    let is_bare = |op: &&Op| !op.fields.iter().chain(op.beside).any(|field| field.is_required);
    let has_no_parameters = |op: &&Op| op.calls[0].description().parameters.is_empty();
    let bare = CATALOG.short().filter(is_bare).chain(CATALOG.direct.values().filter(has_no_parameters));
    let bare: Vec<_> = bare.map(|op| op.name).collect();
    let mut properties: Map<_, _> =
        CATALOG.short().map(|op| (op.name.to_owned(), described(op_value(op), op.doc))).collect();
    properties.extend(CATALOG.direct.keys().map(|&name| (name.to_owned(), argument_schema::of_call(name))));
    let beside = [
        Field::optional(
            "save",
            Kind::OneOrMany(&Kind::Name),
            "Name the op's result, or each of a routine's.",
        ),
        Field::optional("steps", Kind::Steps, "The op's steps; with no op, a plain group."),
    ];
    for key in STEP_KEYS.iter().chain(&beside).chain(CATALOG.short().flat_map(|op| op.beside)) {
        properties.entry(key.name).or_insert_with(|| described(of(key.kind), key.doc));
    }
    any_of([
        json!({"enum": bare}),
        json!({"type": "object", "properties": properties, "additionalProperties": false}),
    ])
}

fn op_value(op: &Op) -> Value {
    match op.fields {
        [] => nothing(),
        [Field { kind: kind @ Kind::Map(_), .. }] => of(*kind),
        fields => fields_or_first(fields),
    }
}

/// A map of the fields, or the first one's value alone where that is enough.
fn fields_or_first(fields: &[Field]) -> Value {
    let alone = (!fields[1..].iter().any(|field| field.is_required)).then(|| of(fields[0].kind));
    let empty = (!fields.iter().any(|field| field.is_required)).then(nothing);
    any_of([map_in_braces(fields)].into_iter().chain(alone).chain(empty))
}

fn object<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Map<String, Value> {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for field in fields {
        properties.insert(field.name.to_owned(), described(of(field.kind), field.doc));
        required.extend(field.is_required.then_some(field.name));
    }
    let required = (!required.is_empty()).then(|| ("required", json!(required)));
    let members = [
        ("type", json!("object")),
        ("properties", properties.into()),
        ("additionalProperties", json!(false)),
    ];
    members.into_iter().chain(required).map(|(key, value)| (key.to_owned(), value)).collect()
}

/// Accepts what [`object`] does, in a form that yaml-language-server can complete inside `{…}`.
///
/// Where no letter has been typed yet, that server offers nothing in a map whose schema has `properties`. So the keys
/// are patterns, and snippets offer them. It offers values only from `properties`, so those apply while a value is
/// not yet one of its key's words.
fn map_in_braces<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Value {
    const PROPERTY_ICON: u32 = 10;
    let fields = Vec::from_iter(fields);
    let pattern = |name: &str| format!("^{name}$");
    let mut schema = object(fields.iter().copied());
    let Some(Value::Object(properties)) = schema.shift_remove("properties") else {
        unreachable!("it has them")
    };
    let patterns: Map<_, _> = properties.into_iter().map(|(name, value)| (pattern(&name), value)).collect();
    schema.insert("patternProperties".to_owned(), patterns.into());

    let snippet = |it: &&Field| json!({"label": it.name, "bodyText": format!("{}: ", it.name), "description": it.doc, "suggestionKind": PROPERTY_ICON});
    schema.insert("defaultSnippets".to_owned(), fields.iter().map(snippet).collect());

    let while_unfinished = |field: &&Field| {
        let words = words_of(field.kind)?;
        // While it completes, that server takes the start of a word for a member of an `enum`.
        let is_finished = json!({"type": ["string", "number", "boolean"], "pattern": format!(r"^({})$|\$\{{", words.join("|"))});
        Some(
            json!({"if": {"patternProperties": {pattern(field.name): is_finished}}, "else": {"properties": {field.name: of(field.kind)}}}),
        )
    };
    let of_values = Vec::from_iter(fields.iter().filter_map(while_unfinished));
    schema.extend((!of_values.is_empty()).then(|| ("allOf".to_owned(), of_values.into())));
    schema.into()
}

/// Those that an editor can offer as a value.
fn words_of(kind: Kind) -> Option<Vec<String>> {
    match kind {
        Kind::Choice(words) => Some(words.iter().map(|&word| word.into()).collect()),
        Kind::Constant(known) | Kind::Flags(known) => Some(known.iter().map(Constant::portable).collect()),
        Kind::Condition => Some(vec!["true".into(), "false".into()]),
        _ => None,
    }
}

fn described(mut schema: Value, doc: &str) -> Value {
    // Draft 7 ignores whatever stands beside a reference.
    if schema.get("$ref").is_some() {
        schema = json!({"allOf": [schema]});
    }
    schema["description"] = doc.into();
    schema
}

fn declarations<'a>(options: impl IntoIterator<Item = &'a Field>) -> Value {
    let map = json!({"type": "object", "additionalProperties": any_of([map_in_braces(options), nothing()])});
    one_or_many(any_of([of(Kind::Name), map]))
}

fn constant(known: &[Constant]) -> Value {
    any_of([json!({"enum": known.iter().map(Constant::portable).collect::<Vec<_>>()}), of(Kind::Integer)])
}

fn of(kind: Kind) -> Value {
    match kind {
        Kind::Integer | Kind::Size | Kind::Number => json!({"type": ["number", "string"]}),
        Kind::Duration | Kind::Name => json!({"type": "string"}),
        Kind::Condition => json!({"type": ["boolean", "string"]}),
        Kind::Value => reference("value"),
        Kind::Literal | Kind::Arguments => json!({}),
        Kind::KernelArgument => reference("kernel-argument"),
        Kind::Text => json!({"type": ["string", "number", "boolean"]}),
        Kind::Handle(_) => json!({"type": ["string", "null"]}),
        Kind::Choice(words) => any_of([json!({"enum": words}), reference("substitution")]),
        Kind::Constant(known) => constant(known),
        Kind::Flags(known) => one_or_many(constant(known)),
        Kind::Statuses => reference("statuses"),
        Kind::Null => any_of([json!({"enum": [null, "null"]}), reference("substitution")]),
        Kind::Steps => list(reference("step")),
        Kind::List(item) => list(of(*item)),
        Kind::OneOrMany(item) => one_or_many(of(*item)),
        Kind::Map(value) => json!({"type": "object", "additionalProperties": of(*value)}),
        Kind::Fields(fields) => fields_or_first(fields),
        Kind::Declarations(options) => declarations(options),
        Kind::Resources(fields) => declarations(declared_options(fields)),
        Kind::ByBackend(kind) => by_backend(of(*kind)),
        Kind::Either(kinds) => any_of(kinds.iter().copied().map(of)),
    }
}
