//! The pointers that the recorder follows from a call's arguments. Each is a `Link` of `functions.h`.

use std::fmt::Write;

use crate::api::{Description, Direction, Release, StructKind, Type};
use crate::record::unions;

pub const NONE: i64 = -1;

/// A parameter or a field. A field that the release lacks has no offset.
#[derive(Clone, Copy)]
struct Member {
    name: &'static str,
    kind: Type,
    offset: Option<u32>,
}

/// The offset of the enum that selects a union's member, and the value that does.
type Condition = Option<(u32, i64)>;

pub struct Links {
    release: Release,
    pub rows: String,
    count: usize,
}

impl Links {
    pub fn new(release: Release) -> Self {
        Self { release, rows: String::new(), count: 0 }
    }

    /// Those to follow before the call, and those after it.
    pub fn of_function(&mut self, description: &Description) -> [String; 2] {
        let parameters = (0..).step_by(8).zip(description.parameters).map(|(offset, parameter)| {
            let kind = match &parameter.kind {
                to @ Type::Struct(_) => Type::Pointer { direction: Direction::In, to, is_used_later: false },
                &kind => kind,
            };
            Member { name: parameter.name, kind, offset: Some(offset) }
        });
        let parameters = Vec::from_iter(parameters);
        let (inputs, outputs) = (self.inputs(&parameters, None), self.outputs(&parameters));
        [inputs, outputs].map(|links| self.run(links))
    }

    fn run(&mut self, links: Vec<String>) -> String {
        let run = format!("{{{}, {}}}", self.count, links.len());
        self.count += links.len();
        links.iter().for_each(|link| _ = writeln!(self.rows, "    {link},"));
        run
    }

    fn fields(&self, kind: StructKind, start: u32) -> Vec<Member> {
        let layout = kind.layout(self.release);
        let offset =
            |name| layout.fields.iter().find(|(it, _)| it.name == name).map(|(_, offset)| start + offset);
        kind.fields()
            .iter()
            .map(|it| Member { name: it.name, kind: it.kind, offset: offset(it.name) })
            .collect()
    }

    fn inputs(&mut self, members: &[Member], condition: Condition) -> Vec<String> {
        let has_arguments = members.iter().any(|it| matches!(it.kind, Type::KernelArguments(_)));
        let mut links = Vec::new();
        for &Member { kind, offset, .. } in members {
            let Some(at) = offset else { continue };
            let (follow, other) = match kind {
                Type::Struct(inner) => {
                    links.extend(self.inside(inner, at, members, condition));
                    continue;
                }
                Type::Pointer { direction: Direction::In | Direction::Inout, .. } => ("kValue", None),
                Type::List { direction: Direction::In, count, .. } => ("kList", Some(count)),
                Type::Text | Type::KernelName | Type::DataPath => ("kText", None),
                Type::Image => ("kImage", None),
                Type::ImagePath => ("kImagePath", None),
                Type::HostStub | Type::AnyKernel if !has_arguments => ("kKernel", None),
                Type::Symbol => ("kVariable", None),
                Type::KernelArguments(kernel) => ("kArguments", Some(kernel)),
                Type::LaunchExtra(kernel) => ("kExtra", Some(kernel)),
                _ => continue,
            };
            let inner = kind.inner().and_then(Type::as_struct).map(|inner| self.inside(inner, 0, &[], None));
            let inner = self.run(inner.unwrap_or_default());
            links.push(self.link(
                follow,
                at,
                kind,
                &inner,
                other.map(|position| members[position]),
                condition,
            ));
        }
        links
    }

    fn inside(
        &mut self,
        kind: StructKind,
        start: u32,
        siblings: &[Member],
        condition: Condition,
    ) -> Vec<String> {
        let fields = self.fields(kind, start);
        if !kind.is_union() {
            return self.inputs(&fields, condition);
        }
        let mut links = Vec::new();
        for sibling in siblings {
            let (Type::Enum(selector), Some(at)) = (sibling.kind, sibling.offset) else { continue };
            for (value, name) in unions::choices(selector, self.release) {
                let member = Vec::from_iter(fields.iter().copied().filter(|field| field.name == name));
                links.extend(self.inputs(&member, Some((at, value))));
            }
        }
        links
    }

    /// Only those that may be a new handle or new memory, or the size of that.
    fn outputs(&self, parameters: &[Member]) -> Vec<String> {
        let gives_memory = parameters.iter().any(|it| matches!(it.kind.output(), Some(Type::Buffer(..))));
        let link = |&Member { kind, offset, .. }: &Member| {
            let (follow, count) = match kind {
                Type::Pointer { direction: Direction::Inout, .. } => ("kValue", None),
                Type::Pointer { direction: Direction::Out, to, .. }
                    if gives_memory || matches!(to, Type::Handle(_) | Type::Pitched(_)) =>
                {
                    ("kValue", None)
                }
                Type::List { direction: Direction::Out, of: Type::Handle(_), count } => {
                    let count = parameters[count];
                    (if count.kind.output().is_some() { "kWrittenList" } else { "kList" }, Some(count))
                }
                _ => return None,
            };
            Some(self.link(follow, offset?, kind, "{0, 0}", count, None))
        };
        parameters.iter().filter_map(link).collect()
    }

    fn link(
        &self,
        follow: &str,
        at: u32,
        kind: Type,
        inner: &str,
        other: Option<Member>,
        condition: Condition,
    ) -> String {
        let size = kind.inner().map_or(0, |inner| inner.size(self.release));
        let other_at = other.and_then(|it| it.offset).map_or(NONE, i64::from);
        let other_size = other.map_or(0, |it| it.kind.size(self.release));
        let (when_at, when) = condition.map_or((NONE, 0), |(at, value)| (at.into(), value));
        format!("{{Follow::{follow}, {at}, {size}, {inner}, {other_at}, {other_size}, {when_at}, {when}}}")
    }
}
