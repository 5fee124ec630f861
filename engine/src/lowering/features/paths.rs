//! The paths of the data files that a case reads and writes.

use std::path::PathBuf;

use crate::expr::Template;
use crate::lowering::reader::Reader;
use crate::program::DataPaths;
use crate::scope::Scope;
use crate::span::Checked;
use crate::spec::Node;

pub struct Paths(DataPaths);

impl Paths {
    pub fn new(allowed: Vec<PathBuf>) -> Self {
        Self(DataPaths { allowed, ..DataPaths::default() })
    }

    /// Refuses now what is known now. The worker checks again at the step.
    pub fn read(&mut self, read: &mut Reader, node: &Node) -> Checked<Template> {
        self.use_scratch_folder(&read.scope);
        let path = read.template(node)?;
        if let Some(known) = path.as_literal().filter(|_| !read.scope.is_dead) {
            self.0.check_before_the_run(known).map_err(|refusal| node.fault(refusal))?;
        }
        Ok(path)
    }

    pub fn use_scratch_folder(&mut self, scope: &Scope) {
        self.0.are_used |= !scope.is_dead;
    }

    pub fn finish(self) -> DataPaths {
        self.0
    }
}
