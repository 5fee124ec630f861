//! Builds the tree from the YAML parser's events: anchors, merge keys, duplicate keys and limits.

use std::collections::{HashMap, HashSet};

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StructureStyle};

use super::{Entry, Node, Value, hints};
use crate::limits;
use crate::span::{Checked, Diagnostic, Span};

/// What a node would cost with its aliases expanded.
#[derive(Clone, Copy, Default)]
struct Weight {
    nodes: u64,
    text_bytes: u64,
    depth: usize,
}

/// A list or map whose end has not come yet.
struct Open {
    span: Span,
    anchor: usize,
    is_flow: bool,
    is_list: bool,
    children: Vec<Node>,
    weight: Weight,
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    open: Vec<Open>,
    anchors: HashMap<usize, (Node, Weight)>,
    total: Weight,
    root: Option<Node>,
}

pub fn read(text: &str, file: u32) -> Checked<Option<Node>> {
    let options = granit_parser::options! { emit_comments: false };
    let mut reader = Reader { text, ..Reader::default() };
    for event in Parser::new_from_str_with_options(text, options) {
        let (event, position) = event.map_err(|error| {
            let at = text.floor_char_boundary(error.marker().byte_offset().unwrap_or(0));
            let span = Span { file, start: at as u32, end: text.ceil_char_boundary(at + 1) as u32 };
            match error.kind() {
                ErrorKind::RecursionLimitExceeded => too_deep(span),
                _ => hints::for_syntax_error(
                    text,
                    Diagnostic::new(span, format!("invalid YAML: {}", error.info())),
                ),
            }
        })?;
        let range = position.byte_range().unwrap_or_default();
        let end = text.ceil_char_boundary(range.end);
        let span =
            Span { file, start: text.floor_char_boundary(range.start).min(end) as u32, end: end as u32 };
        if event.tag().is_some() {
            let fault = Diagnostic::new(span, "YAML reads a value that starts with `!` as a tag");
            return fault.help("write `not` to negate a condition, and put text in quotes").into();
        }
        reader.take(event, span)?;
    }
    Ok(reader.root)
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("this is nested past the YAML depth limit of {}", limits::YAML_DEPTH))
}

impl Reader<'_> {
    fn take(&mut self, event: Event, span: Span) -> Checked<()> {
        let is_list = matches!(event, Event::SequenceStart { .. });
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let node = self.scalar(&value, style, span)?;
                if anchor_id != 0
                    && node.is_empty()
                    && self.open.last().is_some_and(|open| open.is_flow && open.is_list)
                {
                    let fault = Diagnostic::new(span, "YAML reads `&` as the start of an anchor");
                    return fault.help("write an output's name without `&`; in a `call`, write `{out: TYPE, save: NAME}`").into();
                }
                let weight = Weight { nodes: 1, text_bytes: value.len() as u64, depth: 0 };
                self.count(weight, span)?;
                self.finish(node, weight, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let Some((node, weight)) = self.anchors.get(&anchor_id).cloned() else {
                    return Diagnostic::new(span, "an alias cannot stand inside its own anchor").into();
                };
                self.count(weight, span)?;
                self.finish(node, weight, 0)
            }
            Event::SequenceStart { style, anchor_id, .. } | Event::MappingStart { style, anchor_id, .. } => {
                let weight = Weight { nodes: 1, text_bytes: 0, depth: 1 };
                self.count(weight, span)?;
                let is_flow = style == StructureStyle::Flow;
                self.open.push(Open {
                    span,
                    anchor: anchor_id,
                    is_flow,
                    is_list,
                    children: Vec::new(),
                    weight,
                });
                Ok(())
            }
            Event::SequenceEnd { .. } => self.close(span, |items| Ok(Value::List(items.into()))),
            Event::MappingEnd { .. } => self.close(span, map),
            _ => Ok(()),
        }
    }

    fn scalar(&self, text: &str, style: ScalarStyle, mut span: Span) -> Checked<Node> {
        let written = &self.text[span.start as usize..span.end as usize];
        let quoted = !matches!(style, ScalarStyle::Plain { .. });
        if !quoted && (text.is_empty() || written != text && text == "~") {
            let key = self.open.last().and_then(|open| open.children.last());
            return Ok(Node { span: key.map_or(span, |key| key.span), value: Value::Empty });
        }
        if !quoted {
            let in_flow = self.open.last().is_some_and(|open| open.is_flow);
            hints::check_plain_scalar(
                text,
                span,
                in_flow && self.text[span.end as usize..].starts_with(','),
            )?;
        }
        let mut verbatim = written == text;
        if written.starts_with(['"', '\'']) && written.get(1..written.len() - 1) == Some(text) {
            (span, verbatim) = (span.part(1..written.len() - 1), true);
        }
        Ok(Node { span, value: Value::Scalar { text: text.into(), quoted, verbatim } })
    }

    fn count(&mut self, weight: Weight, span: Span) -> Checked<()> {
        self.total.nodes += weight.nodes;
        self.total.text_bytes += weight.text_bytes;
        let over = |limit: String| {
            Diagnostic::new(span, format!("with its aliases expanded, the file is over {limit}"))
        };
        if self.total.nodes > limits::YAML_NODES {
            over(format!("the limit of {} YAML nodes", limits::YAML_NODES)).into()
        } else if self.total.text_bytes > limits::FILE_BYTES {
            over(format!("the file size limit of {} MiB", limits::FILE_BYTES >> 20)).into()
        } else if self.open.len() + weight.depth > limits::YAML_DEPTH {
            too_deep(span).into()
        } else {
            Ok(())
        }
    }

    fn close(&mut self, closer: Span, build: impl FnOnce(Vec<Node>) -> Checked<Value>) -> Checked<()> {
        let open = self.open.pop().expect("the parser pairs each end with a start");
        let last = open.children.last().filter(|_| !open.is_flow).map_or(closer, |child| child.span);
        let span = Span { end: last.end.max(open.span.end), ..open.span };
        self.finish(Node { span, value: build(open.children)? }, open.weight, open.anchor)
    }

    fn finish(&mut self, node: Node, weight: Weight, anchor: usize) -> Checked<()> {
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), weight));
        }
        match (self.open.last_mut(), &self.root) {
            (Some(parent), _) => {
                parent.weight.nodes += weight.nodes;
                parent.weight.text_bytes += weight.text_bytes;
                parent.weight.depth = parent.weight.depth.max(weight.depth + 1);
                parent.children.push(node);
            }
            // A stray `---` opens a document with nothing in it, which loses nothing.
            (None, _) if node.is_empty() => {}
            (None, None) => self.root = Some(node),
            (None, Some(_)) => {
                return node
                    .fault("a second YAML document starts here")
                    .help("keep one scenario in a file")
                    .into();
            }
        }
        Ok(())
    }
}

/// Pairs keys with values. A map's own keys win over those that `<<` merges in.
fn map(children: Vec<Node>) -> Checked<Value> {
    let (mut entries, mut merged) = (Vec::with_capacity(children.len() / 2), Vec::new());
    let mut seen = HashSet::new();
    for [key, value] in children.as_chunks().0 {
        let name = key.scalar("a name as the key")?;
        if name.text == "<<" && !key.is_quoted() {
            for source in value.one_or_many() {
                merged.extend(source.map("a map to merge")?);
            }
        } else if seen.insert(name.text) {
            entries.push(Entry { key: key.clone(), value: value.clone() });
        } else {
            let fault = name.fault(format!("the key `{}` appears twice in this map", name.text));
            return fault.help("if these are two steps, start the second with `- `").into();
        }
    }
    entries.extend(merged.into_iter().filter(|entry| seen.insert(entry.name().text)).cloned());
    Ok(Value::Map(entries.into()))
}
