//! One case as a file of its own: with its values, and what it takes from other files.

use std::collections::HashMap;
use std::path::Path;

use crate::api::{Function, Type};
use crate::lowering::declarations;
use crate::program::Case;
use crate::span::Checked;
use crate::spec::Node;
use crate::tree::{self, Map, Op, Scalar, Scenario, Value};

/// They say nothing about how the case runs, or would hide its failure.
const LEFT_OUT: [&str; 7] = ["name", "description", "tags", "known_failures", "runs", "include", "extends"];

/// `overridden` names the params that `--set` has changed. The file will be kept at `path`.
pub fn of_case(case: &Case, overridden: &[String], path: &Path) -> Checked<Scenario> {
    let mut scenario = tree::read(&case.written)?;
    let home_if_elsewhere =
        |file| Some(&*case.sources.file(file).path).filter(|it| it.parent() != path.parent());
    make_paths_absolute(&mut scenario, &case.written, &home_if_elsewhere);
    let keys = &mut scenario.keys;
    LEFT_OUT.iter().for_each(|key| keys.remove(key));
    for (name, label) in &case.heading.params {
        if let Some(axis) = section(keys, "matrix").and_then(|matrix| matrix.get_mut(name)) {
            pin(axis, label);
        } else if overridden.contains(name)
            && let Some(param) = section(keys, "params").and_then(|params| params.get_mut(name))
        {
            assign(param, label);
        }
    }
    if let Some(matrix) = section(keys, "matrix") {
        matrix.remove("exclude");
    }
    Ok(scenario)
}

fn section<'a>(keys: &'a mut Map, key: &str) -> Option<&'a mut Map> {
    keys.get_mut(key)?.as_map()
}

/// Kernels, libraries and files of data are named relative to their home, the file that held them.
fn make_paths_absolute<'a>(
    scenario: &mut Scenario,
    written: &Node,
    home_of: &impl Fn(u32) -> Option<&'a Path>,
) {
    fn resolve(path: &mut Value, home: &Path) {
        if let Some(by_back_end) = path.as_map() {
            by_back_end.0.iter_mut().for_each(|(_, path)| resolve(path, home));
        } else if let Some(Ok(file)) = path.text().map(|text| dunce::canonicalize(home.with_file_name(text)))
        {
            *path = Value::plain(file.display().to_string());
        }
    }
    fn resolve_include_folders(options: &mut Value, home: &Path, follows_the_flag: bool) {
        match options {
            Value::Map(by_back_end) => {
                by_back_end.0.iter_mut().for_each(|(_, it)| resolve_include_folders(it, home, false))
            }
            Value::List(words) => {
                let mut follows_the_flag = false;
                for word in words {
                    let is_the_flag = word.text() == Some("-I");
                    resolve_include_folders(
                        word,
                        home,
                        std::mem::replace(&mut follows_the_flag, is_the_flag),
                    );
                }
            }
            _ if follows_the_flag => resolve(options, home),
            _ => {
                let folder =
                    options.text().and_then(|word| word.strip_prefix("-I")).filter(|it| !it.is_empty());
                if let Some(Ok(folder)) =
                    folder.map(|folder| dunce::canonicalize(home.with_file_name(folder)))
                {
                    *options = Value::plain(format!("-I{}", folder.display()));
                }
            }
        }
    }
    let in_fields = |fields: &mut Value, home: &Path| {
        for (key, value) in fields.as_map().into_iter().flat_map(|fields| &mut fields.0) {
            if matches!(key.as_str(), "source" | "binary" | "library") {
                resolve(value, home);
            } else if key == "options" {
                resolve_include_folders(value, home, false);
            }
        }
    };

    let in_arguments = |name: &str, arguments: &mut [Value], home: &Path| {
        let parameters = Function::called(name).next().map_or(&[][..], |it| it.description().parameters);
        for (argument, parameter) in arguments.iter_mut().zip(parameters) {
            match parameter.kind {
                Type::ImagePath if argument.text().is_some() => resolve(argument, home),
                Type::Image | Type::ImagePath => in_fields(argument, home),
                _ => {}
            }
        }
    };

    // The tree does not know which file a declaration came from.
    let homes_under = |key| -> HashMap<&str, &Path> {
        let declared = written.entry(key).map(|entry| declarations(&entry.value)).unwrap_or_default();
        declared
            .iter()
            .filter_map(|(name, _)| Some((name.as_scalar()?.text, home_of(name.span.file)?)))
            .collect()
    };
    let (kernel_homes, group_homes) = (homes_under("kernels"), homes_under("threads"));
    for (name, options) in section(&mut scenario.keys, "kernels").into_iter().flat_map(|it| &mut it.0) {
        if let Some(home) = kernel_homes.get(name.as_str()) {
            in_fields(options, home);
        }
    }
    for group in &mut scenario.threads {
        if let (Some(home), Some(kernels)) =
            (group_homes.get(group.name.as_str()), section(&mut group.keys, "kernels"))
        {
            kernels.0.iter_mut().for_each(|(_, options)| in_fields(options, home));
        }
    }
    scenario.for_each_list(&mut |steps| {
        for step in steps {
            let Some(home) = home_of(step.origin.file) else { continue };
            match &mut step.op {
                Op::Named { name, fields } if name == "fill" || name == "check" => {
                    if let Some(path) = fields.as_map().and_then(|fields| fields.get_mut("file")) {
                        resolve(path, home);
                    }
                }
                // The keys of a `let` are the scenario's own names.
                Op::Named { name, fields } if name != "let" => in_fields(fields, home),
                Op::Call { function, arguments } => in_arguments(function, arguments, home),
                Op::Named { .. } | Op::Group => {}
            }
        }
    });
}

/// Keeps an axis's one value.
fn pin(axis: &mut Value, wanted: &str) {
    let values = match &*axis {
        Value::List(values) => values,
        only => std::slice::from_ref(only),
    };
    let own = values.iter().find(|value| label(value) == wanted).cloned();
    *axis = Value::List(vec![own.unwrap_or_else(|| Value::plain(wanted))]);
}

/// As a case's id spells it.
fn label(value: &Value) -> String {
    match value {
        Value::Map(Map(fields)) => match fields.iter().find(|(key, _)| key == "name") {
            Some((_, name)) => label(name),
            None => Vec::from_iter(fields.iter().map(|(_, field)| label(field))).join("/"),
        },
        Value::List(items) if items.is_empty() => "none".to_owned(),
        Value::List(items) => Vec::from_iter(items.iter().map(label)).join("+"),
        _ => value.text().unwrap_or_default().to_owned(),
    }
}

/// Gives a param a value, in the form of its default.
fn assign(param: &mut Value, value: &str) {
    match param {
        Value::Map(map) => map.set("text", Value::Scalar(Scalar::quoted(value.replace("${", "$${")))),
        Value::List(items) if let Some(first) = items.first().cloned() => {
            *items = vec![first; value.split(',').count()];
            items.iter_mut().zip(value.split(',')).for_each(|(item, value)| assign(item, value));
        }
        Value::Scalar(old) if old.text().starts_with(['"', '\'']) => {
            *param = Value::plain(format!("{value:?}"))
        }
        _ => *param = Value::plain(value),
    }
}
