//! Runs the game's code without letting its panic unwind through the system.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The result of `code`, or the message that it panicked with.
#[inline]
pub(crate) fn guard<T>(code: impl FnOnce() -> T) -> Result<T, Box<str>> {
    catch_unwind(AssertUnwindSafe(code)).map_err(message_of)
}

#[cold]
fn message_of(panic: Box<dyn Any + Send>) -> Box<str> {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message").into()
}
