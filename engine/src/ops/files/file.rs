//! The `file` field.

use crate::expr::Expr;
use crate::lowering::{Emit, Field, Fields, Kind, Lowering};
use crate::scope::{Column, Resource, ResourceKind};
use crate::span::Checked;

pub const FILE: Field = Field::required("file", Kind::Handle("file"), "The file.");

/// A file, or `null`.
pub struct File(pub Option<Resource>);

impl File {
    pub fn read(lowering: &mut Lowering, fields: &Fields) -> Checked<Self> {
        lowering.paths.use_scratch_folder(lowering.emitter.scope());
        lowering.names().resource(&fields["file"], "file", |kind| *kind == ResourceKind::File).map(Self)
    }

    pub fn descriptor(&self) -> Expr {
        self.0.as_ref().map_or(Expr::integer(-1), |file| file.load(Column::Handle))
    }

    /// The file library's.
    pub fn handle(&self) -> Expr {
        self.0.as_ref().map_or(Expr::Constant(0), |file| file.load(Column::Companion))
    }
}
