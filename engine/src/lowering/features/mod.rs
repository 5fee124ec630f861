//! What each feature remembers from one step to the next. None of them sees the whole `Lowering`.

pub mod barriers;
pub mod budget;
pub mod children;
pub mod context;
pub mod gates;
pub mod groups;
pub mod histograms;
pub mod images;
pub mod ipc;
pub mod paths;
pub mod resources;
pub mod routines;
pub mod symbols;
pub mod thread_faults;
