//! Allocations, and the views of them that commands hold.

mod allocation;
mod block;
mod canary;
mod charge;
mod claim;
mod file;
mod graph_memory;
mod lease;
mod notes;
mod pool;
mod reservation;
mod staged;
mod storage;
mod table;
mod word;

pub use allocation::{Allocation, Extent, Origin, Retired};
pub use block::Block;
pub use canary::note_launch;
pub use charge::Charge;
pub use claim::Claim;
pub use file::Transfer;
pub use graph_memory::{GraphAccount, GraphLife, Hold};
pub use lease::Lease;
pub use notes::Advice;
pub use pool::{PoolState, Sharing};
pub use reservation::{Access, Mapping, Physical, Reservation};
pub use staged::Staged;
pub use storage::{PAGE, Storage};
pub use table::{ALLOCATIONS, Allocations};
pub use word::{Awaited, Word};
