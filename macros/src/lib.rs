//! The procedural macros of Prowess. Depend on `prowess`, which re-exports and documents them.
//!
//! Each macro parses, checks and expands. It reports every mistake that it can find, and still
//! emits the item's names, so that one mistake gives one error.

mod args;
mod declare;
mod derives;
mod init;
mod naming;
mod report;
mod script;
mod tags;
mod tokens;
mod unreal;

use proc_macro::TokenStream;

/// Declares a table of gameplay tags.
#[proc_macro_attribute]
pub fn gameplay_tags(args: TokenStream, item: TokenStream) -> TokenStream {
    tags::table(args.into(), item.into()).into()
}

/// Names a tag of a table by its dotted path.
#[proc_macro]
pub fn tag(input: TokenStream) -> TokenStream {
    tags::by_name(input.into()).into()
}

/// Maps each variant of an enum to a tag.
#[proc_macro_attribute]
pub fn tagged(args: TokenStream, item: TokenStream) -> TokenStream {
    tags::tagged(args.into(), item.into()).into()
}

/// Declares an ordered chain of init states.
#[proc_macro_attribute]
pub fn init_states(args: TokenStream, item: TokenStream) -> TokenStream {
    init::states(args.into(), item.into()).into()
}

/// Declares a feature that moves along a chain of init states.
#[proc_macro_attribute]
pub fn init_feature(args: TokenStream, item: TokenStream) -> TokenStream {
    init::feature(args.into(), item.into()).into()
}

/// Lists the features of one kind of pawn.
#[proc_macro_attribute]
pub fn init_group(args: TokenStream, item: TokenStream) -> TokenStream {
    init::group(args.into(), item.into()).into()
}

/// Names one step along a chain, for code that moves a feature itself.
#[proc_macro]
pub fn transition(input: TokenStream) -> TokenStream {
    init::transition(input.into()).into()
}

/// Declares a set of attributes.
#[proc_macro_attribute]
pub fn attributes(args: TokenStream, item: TokenStream) -> TokenStream {
    declare::attributes(args.into(), item.into()).into()
}

/// Declares an effect.
#[proc_macro_attribute]
pub fn effect(args: TokenStream, item: TokenStream) -> TokenStream {
    declare::effect(args.into(), item.into()).into()
}

/// Declares an ability.
#[proc_macro_attribute]
pub fn ability(args: TokenStream, item: TokenStream) -> TokenStream {
    declare::ability(args.into(), item.into()).into()
}

/// Makes a game's own type fit to be kept, cloned and saved by the system.
#[proc_macro_attribute]
pub fn game_data(args: TokenStream, item: TokenStream) -> TokenStream {
    declare::game_data(args.into(), item.into()).into()
}

/// Lowers an ability's `async fn activate`, or a helper `async fn`, to plain data.
#[proc_macro_attribute]
pub fn script(args: TokenStream, item: TokenStream) -> TokenStream {
    script::expand(args.into(), item.into()).into()
}
