//! From devices, which are read once a frame, to the system, which steps at its own rate.

mod axes;
mod bindings;
mod devices;
mod queue;

pub use axes::InputAxes;
pub use bindings::InputBindings;
pub(crate) use bindings::read_devices;
pub use devices::{AxisSource, ButtonSource};
pub(crate) use queue::{InputQueue, Order};
