//! The kinds of memory.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Memory {
    Device,
    Pinned,
    /// Pinned memory whose address on the device has been asked for.
    Mapped,
    /// What an address is, unless the runtime knows it.
    #[default]
    Pageable,
    Managed,
}

impl Memory {
    pub const ALL: [Self; 5] = [Self::Device, Self::Pinned, Self::Mapped, Self::Pageable, Self::Managed];
    pub const NAMES: [&str; 5] = ["device", "pinned", "mapped", "pageable", "managed"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}
