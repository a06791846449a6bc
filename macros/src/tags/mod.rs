use proc_macro2::TokenStream;
pub(crate) fn table(_args: TokenStream, item: TokenStream) -> TokenStream {
    item
}
pub(crate) fn by_name(input: TokenStream) -> TokenStream {
    input
}
pub(crate) fn tagged(_args: TokenStream, item: TokenStream) -> TokenStream {
    item
}
