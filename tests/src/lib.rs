//! What the behaviour tests share.

use prowess::cue::Cue;
use prowess::{AbilitySystem, Event, Fault};

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));

/// Declares abilities whose scripts are short. A `spawned` one starts by itself. A `cast` one starts
/// by the caller's `tags::Key`, unless it has `tags::Status::Silenced`. After `name:`, a function of
/// that name lists them.
#[macro_export]
macro_rules! abilities {
    (spawned $($name:ident |$cx:ident| { $($body:tt)* })*) => {
        $crate::abilities!($($name(activation = Activation::OnSpawn) |$cx| { $($body)* })*);
    };
    (cast $($name:ident |$cx:ident| { $($body:tt)* })*) => {
        $crate::abilities!($($name(input = tags::Key, blocked_by = [tags::Status::Silenced]) |$cx| { $($body)* })*);
    };
    ($list:ident: $($name:ident $arguments:tt |$cx:ident| $body:tt $(+ $items:tt)?)*) => {
        $crate::abilities!($($name $arguments |$cx| $body $(+ $items)?)*);

        pub fn $list() -> Vec<Grant> {
            vec![$($name.into()),*]
        }
    };
    ($($name:ident($($argument:tt)*) |$cx:ident| { $($body:tt)* } $(+ { $($item:tt)* })?)*) => {$(
        #[ability($($argument)*)]
        pub struct $name;

        #[script]
        impl Ability for $name {
            async fn activate(&mut self, $cx: &mut AbilityContext<'_>) -> Outcome {
                $($body)*
                Ok(())
            }

            $($($item)*)?
        }
    )*};
}

/// Takes what a system has queued, as new lists.
pub trait Unread {
    /// The events since the last call.
    fn events(&mut self) -> Vec<Event>;

    /// The cues since the last call.
    fn cues(&mut self) -> Vec<Cue>;

    /// What scripts have emitted of one type since the last call.
    fn messages<M: Clone + Send + Sync + 'static>(&mut self) -> Vec<M>;

    /// The faults among the [events](Self::events).
    fn faults(&mut self) -> Vec<Fault> {
        let faults = self.events().into_iter().filter_map(|event| match event {
            Event::Fault { fault, .. } => Some(Fault::clone(&fault)),
            _ => None,
        });
        faults.collect()
    }
}

impl Unread for AbilitySystem {
    fn events(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.take_events(&mut events);
        events
    }

    fn cues(&mut self) -> Vec<Cue> {
        let mut cues = Vec::new();
        self.take_cues(&mut cues);
        cues
    }

    fn messages<M: Clone + Send + Sync + 'static>(&mut self) -> Vec<M> {
        let mut messages = Vec::new();
        self.take_messages(&mut messages);
        messages.into_iter().map(|emitted| emitted.message).collect()
    }
}
