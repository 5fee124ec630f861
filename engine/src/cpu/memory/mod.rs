//! Allocations, and the views of them that commands hold.

mod allocation;
mod block;
mod charge;
mod claim;
mod file;
mod graph_memory;
mod notes;
mod pool;
mod reservation;
mod staged;
mod table;
mod word;

pub use allocation::{Allocation, Extent, Origin, PAGE, Retired};
pub use block::Block;
pub use charge::Charge;
pub use claim::Claim;
pub use file::Transfer;
pub use graph_memory::{GraphAccount, GraphLife};
pub use notes::Advice;
pub use pool::{PoolState, Sharing};
pub use reservation::{Access, Mapping, Physical, Reservation};
pub use staged::Staged;
pub use table::Allocations;
pub use word::{Awaited, Word};
