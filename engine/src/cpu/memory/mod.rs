//! Allocations, and the views of them that commands hold.

mod allocation;
mod block;
mod file;
mod pool;
mod staged;
mod table;
mod word;

pub use allocation::{Allocation, Origin, Retired};
pub use block::Block;
pub use file::Transfer;
pub use pool::PoolState;
pub use staged::Staged;
pub use table::Allocations;
pub use word::{Awaited, Word};
