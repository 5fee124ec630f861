//! A value that may be a map from back ends to values.

use super::{Field, Fields, Kind, Lowering};
use crate::span::Checked;
use crate::spec::Node;

/// The keys of such a map, each holding `kind`.
pub const fn backend_keys(kind: Kind) -> [Field; 8] {
    [
        Field::optional("hip", kind, "On `hip`."),
        Field::optional("hip6", kind, "On HIP 6, in place of `hip`."),
        Field::optional("hip7", kind, "On HIP 7, in place of `hip`."),
        Field::optional("cuda", kind, "On `cuda`."),
        Field::optional("cuda12", kind, "On CUDA 12, in place of `cuda`."),
        Field::optional("cuda13", kind, "On CUDA 13, in place of `cuda`."),
        Field::optional("cpu", kind, "On `cpu`."),
        Field::optional("otherwise", kind, "On the rest."),
    ]
}

impl Lowering<'_> {
    /// Reads the value, or the map's entry for this machine, or else its entry `last_resort`.
    pub(super) fn by_backend<T>(
        &mut self,
        key: &str,
        node: &Node,
        last_resort: Option<&str>,
        read: impl Fn(&mut Self, &Node) -> Checked<T>,
    ) -> Checked<Option<T>> {
        const KEYS: &[Field] = &backend_keys(Kind::Literal);
        if node.as_map().is_none() {
            return read(self, node).map(Some);
        }
        let fields = Fields::read(key, node.span, node, KEYS);
        fields.verify()?;
        // Every entry is checked, so that a typo does not wait for that machine.
        for Field { name, .. } in KEYS {
            fields.map(name, |node| read(self, node))?;
        }
        let backend = self.backend().name();
        let release = format!("{backend}{}", self.machine.runtime_version / 100);
        let mut keys = [&release, backend, "otherwise"].into_iter().chain(last_resort);
        keys.find_map(|key| fields.get(key)).map(|node| read(self, node)).transpose()
    }
}
