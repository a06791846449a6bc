//! The procedural macros of Prowess. Depend on `prowess`, which re-exports and documents them.
//!
//! Each macro parses, checks and expands. It reports every mistake that it can find, and still
//! emits the item's names, so that one mistake gives one error.

mod args;
mod declare;
mod derives;
mod editor;
mod init;
mod naming;
mod report;
mod script;
mod tags;
mod tokens;
mod unreal;

use proc_macro::TokenStream;
use proc_macro2::TokenStream as Tokens;

/// The hints for an editor, which must come first, and then the macro's own output.
fn expand(
    hints: fn(&Tokens, &Tokens) -> Tokens,
    output: fn(Tokens, Tokens) -> Tokens,
    args: TokenStream,
    item: TokenStream,
) -> TokenStream {
    let (args, item) = (args.into(), item.into());
    Tokens::from_iter([hints(&args, &item), output(args, item)]).into()
}

/// Declares a table of gameplay tags.
#[proc_macro_attribute]
pub fn gameplay_tags(args: TokenStream, item: TokenStream) -> TokenStream {
    expand(tags::table_hints, tags::table, args, item)
}

/// Names a tag of a table by its dotted path.
#[proc_macro]
pub fn tag(input: TokenStream) -> TokenStream {
    tags::by_name(input.into()).into()
}

/// Maps each variant of an enum to a tag.
#[proc_macro_attribute]
pub fn tagged(args: TokenStream, item: TokenStream) -> TokenStream {
    expand(tags::tagged_hints, tags::tagged, args, item)
}

/// Declares an ordered chain of init states.
#[proc_macro_attribute]
pub fn init_states(args: TokenStream, item: TokenStream) -> TokenStream {
    expand(init::states_hints, init::states, args, item)
}

/// Declares a feature that moves along a chain of init states.
#[proc_macro_attribute]
pub fn init_feature(args: TokenStream, item: TokenStream) -> TokenStream {
    expand(init::feature_hints, init::feature, args, item)
}

/// Lists the features of one kind of pawn.
#[proc_macro_attribute]
pub fn init_group(args: TokenStream, item: TokenStream) -> TokenStream {
    expand(init::group_hints, init::group, args, item)
}

/// Names one step along a chain, for code that moves a feature itself.
#[proc_macro]
pub fn transition(input: TokenStream) -> TokenStream {
    init::transition(input.into()).into()
}

/// Declares a set of attributes.
#[proc_macro_attribute]
pub fn attributes(args: TokenStream, item: TokenStream) -> TokenStream {
    expand(declare::attributes_hints, declare::attributes, args, item)
}

/// Declares an effect.
#[proc_macro_attribute]
pub fn effect(args: TokenStream, item: TokenStream) -> TokenStream {
    expand(declare::effect_hints, declare::effect, args, item)
}

/// Declares an ability.
#[proc_macro_attribute]
pub fn ability(args: TokenStream, item: TokenStream) -> TokenStream {
    expand(declare::ability_hints, declare::ability, args, item)
}

/// Makes a game's own type fit to be kept, cloned and saved by the system.
#[proc_macro_attribute]
pub fn game_data(args: TokenStream, item: TokenStream) -> TokenStream {
    expand(declare::data_hints, declare::game_data, args, item)
}

/// Lowers an ability's `async fn activate`, or a helper `async fn`, to plain data.
#[proc_macro_attribute]
pub fn script(args: TokenStream, item: TokenStream) -> TokenStream {
    script::expand(args.into(), item.into()).into()
}

/// Gives the runtime a macro's arguments and rules.
#[doc(hidden)]
#[proc_macro]
pub fn __grammar(name: TokenStream) -> TokenStream {
    declare::grammar(&name.to_string()).into()
}
