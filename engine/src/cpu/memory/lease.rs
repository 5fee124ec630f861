//! Lets the device's own code touch some bytes, even if they are freed or unmapped meanwhile.
//!
//! A kernel has none, which is why it crashes there.

use super::reservation::Reservation;
use super::storage::Storage;

pub enum Lease<'a> {
    OfStorage(&'a Storage),
    OfMapping(&'a Reservation),
    /// The device does not control their life.
    Needless,
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        match self {
            Self::OfStorage(storage) => storage.release(),
            Self::OfMapping(reservation) => reservation.end_lease(),
            Self::Needless => {}
        }
    }
}
