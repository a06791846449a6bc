//! The macros that declare a type: `#[attributes]`, `#[effect]`, `#[ability]` and `#[game_data]`.

mod data;
mod field;
mod item;

use proc_macro2::TokenStream;

pub(crate) use data::game_data;

pub(crate) fn attributes(_args: TokenStream, item: TokenStream) -> TokenStream {
    item
}
pub(crate) fn effect(_args: TokenStream, item: TokenStream) -> TokenStream {
    item
}
pub(crate) fn ability(_args: TokenStream, item: TokenStream) -> TokenStream {
    item
}
