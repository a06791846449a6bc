//! Keeps the typed error of a name that a `Deserialize` impl could not find.
//!
//! Serde turns a custom error into text, and hides from the deserializer the values of a tagged or
//! flattened type. So the loader of saves can get the error itself only from here.

use std::error::Error;

#[cfg(feature = "save")]
thread_local! {
    static LAST: std::cell::Cell<Option<(String, Box<dyn Error>)>> = const { std::cell::Cell::new(None) };
}

/// The serde error for a failed look-up of `name`.
#[cfg_attr(not(feature = "save"), allow(unused_variables))]
pub(crate) fn failed<E: serde::de::Error>(name: &str, error: impl Error + 'static) -> E {
    let converted = E::custom(&error);
    #[cfg(feature = "save")]
    LAST.try_with(|last| last.set(Some((name.into(), Box::new(error))))).ok();
    converted
}

/// The name and the error of this thread's last failed look-up, if that has not been taken.
#[cfg(feature = "save")]
pub(crate) fn take_failure() -> Option<(String, Box<dyn Error>)> {
    LAST.try_with(std::cell::Cell::take).ok().flatten()
}
