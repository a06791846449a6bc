use proc_macro2::TokenStream;
pub(crate) fn states(_args: TokenStream, item: TokenStream) -> TokenStream {
    item
}
pub(crate) fn feature(_args: TokenStream, item: TokenStream) -> TokenStream {
    item
}
pub(crate) fn group(_args: TokenStream, item: TokenStream) -> TokenStream {
    item
}
pub(crate) fn transition(input: TokenStream) -> TokenStream {
    input
}
