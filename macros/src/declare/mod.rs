use proc_macro2::TokenStream;
pub(crate) fn attributes(_args: TokenStream, item: TokenStream) -> TokenStream {
    item
}
pub(crate) fn effect(_args: TokenStream, item: TokenStream) -> TokenStream {
    item
}
pub(crate) fn ability(_args: TokenStream, item: TokenStream) -> TokenStream {
    item
}
pub(crate) fn game_data(_args: TokenStream, item: TokenStream) -> TokenStream {
    item
}
