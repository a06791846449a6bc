//! From devices, which are read once a frame, to the system, which steps at its own rate.

mod axes;
mod bindings;
mod devices;
mod pause;
mod queue;

pub use axes::InputAxes;
pub use bindings::InputBindings;
pub(crate) use bindings::{BindingsQuery, read_devices, release_idle};
pub use devices::{AxisSource, ButtonSource};
pub(crate) use pause::{Activity, after_fixed_step, after_frame};
pub(crate) use queue::{InputQueue, Order};
