//! Collects C++ statements, each beside the line that it comes from. It holds all that writing them changes.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use super::expressions::Expressions;
use super::literals::in_comment;
use super::overview::Overview;
use super::symbols::Symbols;
use super::usage::Usage;
use crate::api::{Backend, Description, Header, Library};
use crate::program::{Case, Program, Site};
use crate::span::Span;

pub struct Writer<'a> {
    pub case: &'a Case,
    pub overview: &'a Overview,
    pub symbols: Symbols<'a>,
    called: Called,

    /// Of the step that is being written.
    site: u32,
    text: String,
    depth: usize,
    is_in_exit_handler: bool,
}

/// What a pass has found, besides its text.
pub struct Findings {
    pub usage: Usage,
    pub called: Called,
}

/// What it takes to compile and link the calls.
#[derive(Default)]
pub struct Called {
    pub libraries: HashSet<Library>,
    pub headers: BTreeSet<&'static str>,
    /// Of the functions that no header has.
    pub declarations: BTreeSet<String>,
}

impl<'a> Writer<'a> {
    pub fn new(case: &'a Case, overview: &'a Overview, earlier: Usage) -> Self {
        Self {
            case,
            overview,
            symbols: Symbols::new(&case.program, earlier),
            called: Called::default(),

            site: 0,
            text: String::new(),
            depth: 1,
            is_in_exit_handler: false,
        }
    }

    pub fn finish(self) -> Findings {
        Findings { usage: self.symbols.into_usage(), called: self.called }
    }

    pub fn program(&self) -> &'a Program {
        &self.case.program
    }

    pub fn backend(&self) -> Backend {
        self.program().backend
    }

    pub fn site(&self) -> &'a Site {
        &self.program().sites[self.site as usize]
    }

    pub fn expressions(&mut self) -> Expressions<'_, 'a> {
        Expressions { symbols: &mut self.symbols, is_after_exit: false }
    }

    pub fn link_with(&mut self, library: Library) {
        self.called.libraries.insert(library);
    }

    /// Sees to it that a function which this runtime has is declared and linked. Gives its name.
    pub fn function(&mut self, description: &Description) -> &'static str {
        let own = description.on(self.program().release()).expect("it exists");
        let lacks_header = description.library == Library::File && self.backend() == Backend::Hip;
        self.link_with(description.library);
        match own.header {
            Header::Own(header) => _ = self.called.headers.insert(header),
            Header::Usual if !lacks_header => {}
            _ => {
                _ = self
                    .called
                    .declarations
                    .insert(format!("extern \"C\" {};\n\n", description.signature_as(own.name)))
            }
        }
        own.name
    }

    /// Writes the statements of the step at a site.
    pub fn at(&mut self, site: u32, write: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.site, site);
        write(self);
        self.site = outer;
    }

    pub fn is_in_exit_handler(&self) -> bool {
        self.is_in_exit_handler
    }

    /// Writes a call whose argument is a lambda. That copies the variables which it uses.
    pub fn closure(&mut self, function: &str, is_exit_handler: bool, write: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_in_exit_handler, is_exit_handler);
        self.symbols.open_closure();
        let body = self.collect(|writer| writer.indented(write));
        let copies: String =
            self.symbols.close_closure().iter().map(|name| format!(", {name} = {name}")).collect();
        self.is_in_exit_handler = outer;
        self.line(&format!("{function}([={copies}]() mutable {{"));
        self.text += &body;
        self.bare_line("});");
    }

    /// What `write` writes, which is kept out of the text.
    pub fn collect(&mut self, write: impl FnOnce(&mut Self)) -> String {
        let outer = std::mem::take(&mut self.text);
        write(self);
        std::mem::replace(&mut self.text, outer)
    }

    pub fn bare_line(&mut self, code: &str) {
        _ = writeln!(self.text, "{:1$}{code}", "", 2 * self.depth);
    }

    pub fn line(&mut self, code: &str) {
        self.line_from(self.site().span, code);
    }

    pub fn line_from(&mut self, span: Span, code: &str) {
        let location = self.case.sources.location(span);
        let place = if span.file == 0 {
            format!("line {}", location.line)
        } else {
            in_comment(&location.to_string())
        };
        self.bare_line(&format!("{code}  // {place}"));
    }

    pub fn block(&mut self, head: &str, write: impl FnOnce(&mut Self)) {
        self.line(format!("{head} {{").trim_start());
        self.indented(write);
        self.bare_line("}");
    }

    fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }
}
