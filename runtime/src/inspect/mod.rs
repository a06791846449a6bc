//! Says why: who holds a tag, how a value was reached, what an ability or a feature waits for.
//!
//! [`AbilitySystem::inspect`](crate::AbilitySystem::inspect) makes one actor's [`Report`], and an
//! [`EventLog`] adds what happened lately. [`init_graph`] and [`tag_tree`] draw Mermaid diagrams.
//! Nothing here changes a system.

mod definitions;
mod events;
mod log;
mod mermaid;
mod report;
mod text;

pub use log::{EventLog, LoggedEvent};
pub use mermaid::{init_graph, tag_tree};
pub use report::{
    AbilityReport, AttributeReport, EffectReport, FeatureReport, Report, RunReport, TagReport,
};
