//! The legacy rules, which order a device's blocking streams against its default stream.

use crate::api::Backend;
use crate::api::constants::stream_flag;
use crate::api::types::Stream;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Default,
    Blocking,
    NonBlocking,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Default, Self::Blocking, Self::NonBlocking];

    /// That of a stream which is created with these flags.
    pub fn with_flags(flags: u32) -> Self {
        if flags & stream_flag::NON_BLOCKING.value(Backend::Cpu) == 0 {
            Self::Blocking
        } else {
            Self::NonBlocking
        }
    }

    /// That of a stream which nobody creates. A device has one default stream, and one more for each thread.
    pub fn of_standard(stream: Stream) -> Option<Self> {
        match stream {
            Stream::DEFAULT | Stream::LEGACY => Some(Self::Default),
            Stream::PER_THREAD => Some(Self::Blocking),
            _ => None,
        }
    }

    /// New work in such a stream also waits for earlier work in its device's streams of this role.
    pub fn follows(self) -> Option<Self> {
        match self {
            Self::Default => Some(Self::Blocking),
            Self::Blocking => Some(Self::Default),
            Self::NonBlocking => None,
        }
    }

    /// Synchronizing or querying such a stream also covers its device's streams of this role.
    pub fn answers_for(self) -> Option<Self> {
        (self == Self::Default).then_some(Self::Blocking)
    }
}
