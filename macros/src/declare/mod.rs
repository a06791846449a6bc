//! The macros that declare a type: `#[attributes]`, `#[effect]`, `#[ability]` and `#[game_data]`.
//!
//! Each turns its arguments into calls of a `const` builder in the runtime. The macro refuses what
//! the tokens alone reveal; the builder refuses what only the values do.

mod ability;
mod amount;
mod attributes;
mod builder;
mod chain;
mod conditional;
mod data;
mod effect;
mod field;
mod item;
mod named_fields;
mod plain_serde;
mod rule;
mod saveable;
mod shape;
mod slot;
mod travel;

pub(crate) use ability::{ability, ability_hints};
pub(crate) use attributes::{attributes, attributes_hints};
pub(crate) use data::{data_hints, game_data};
pub(crate) use effect::{effect, effect_hints};

/// The arguments and rules of the macro that `name` names, so that packs are held to the same.
pub(crate) fn grammar(name: &str) -> proc_macro2::TokenStream {
    let grammar = match name {
        "ability" => &ability::GRAMMAR,
        "attribute" => &attributes::GRAMMAR,
        "effect" => &effect::GRAMMAR,
        _ => {
            return quote::quote!(::core::compile_error!(
                "name `ability`, `attribute` or `effect`"
            ));
        }
    };
    rule::export(&grammar.keys(), grammar.rules)
}
