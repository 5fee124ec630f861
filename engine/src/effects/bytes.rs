//! The bytes that a call touches.

use std::ops::Range;

/// Layers of rows of bytes. Most calls have one layer with one row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bytes {
    pub address: usize,
    /// The size of the elements that a row is made of.
    pub element: usize,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    /// From the start of one row to the start of the next.
    pub pitch: usize,
    /// The rows from the start of one layer to the start of the next, if the call speaks of layers.
    pub layer_height: Option<usize>,
}

impl Bytes {
    pub fn row(address: usize, width: usize) -> Self {
        Self { address, element: 1, width, height: 1, depth: 1, pitch: 0, layer_height: None }
    }

    /// From the first byte to the end of the last row.
    pub fn span(self) -> usize {
        if self.width == 0 || self.row_count() == 0 {
            return 0;
        }
        let last_layer = self.layer_pitch().saturating_mul(self.depth - 1);
        last_layer.saturating_add(self.pitch.saturating_mul(self.height - 1)).saturating_add(self.width)
    }

    pub fn addresses(self) -> Range<usize> {
        self.address..self.address.saturating_add(self.span())
    }

    pub fn row_count(self) -> usize {
        self.height.saturating_mul(self.depth)
    }

    /// The address of each row.
    pub fn rows(self) -> impl Iterator<Item = usize> {
        let layers = (0..self.depth).map(move |layer| layer.wrapping_mul(self.layer_pitch()));
        layers.flat_map(move |layer| {
            let first = self.address.wrapping_add(layer);
            (0..self.height).map(move |row| first.wrapping_add(row.wrapping_mul(self.pitch)))
        })
    }

    /// Whether each row ends before the next starts.
    pub fn rows_are_apart(self) -> bool {
        self.row_count() <= 1 || self.width <= self.pitch
    }

    /// Whether a layer's rows end before the next layer would start, even if there is only one.
    pub fn fits_its_layers(self) -> bool {
        self.layer_height.is_none_or(|rows| self.height <= rows)
    }

    fn layer_pitch(self) -> usize {
        self.pitch.saturating_mul(self.layer_height.unwrap_or(0))
    }
}
