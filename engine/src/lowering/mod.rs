//! The machinery that turns one case's steps into a program's. It knows no op: it is handed their list.
//!
//! Code here and in `ops` asks for the narrowest of three contexts that will do:
//!
//! - A [`Reader`] reads fields against the names in scope.
//! - An [`Emitter`] also emits steps, through [`Emit`].
//! - A [`Lowering`] also holds the state of each feature, and can lower the steps inside a step.

pub mod by_backend;
pub mod counterpart;
mod emitter;
mod expect;
mod features;
mod field;
mod fields;
mod names;
mod op;
mod reader;
mod saved_status;
mod state;
mod step;

pub use emitter::{Emit, Emitter, Thread};
pub use features::resources::{Declaring, free_function};
pub use features::routines::{Routine, Routines};
pub use field::{Field, Kind, STATUS_KEYS, STEP_KEYS};
pub use fields::{Fields, declarations};
pub use names::{Buffer, handle_argument, is_handle};
pub use op::{Catalog, Family, Op, is_a_functions_name};
pub use reader::Reader;
pub use state::Lowering;
pub use step::{check_shape, lower_steps};
