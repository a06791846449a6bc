//! The items that an ability's script and a helper become.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{
    Attribute, FnArg, GenericParam, Generics, ImplItem, ItemFn, ItemImpl, Path, Type, parse_quote,
};

use super::cfg::Cfg;
use super::commits::may_commit;
use super::lower::{Lowered, lower};
use super::parse::{self, Function};
use super::spawns::spawns;
use crate::report::{Report, nearest};

pub(super) fn ability(
    rt: &Path,
    mut block: ItemImpl,
    cfg: &Cfg,
    report: &mut Report,
) -> TokenStream {
    if block.trait_.is_none() {
        let message = "`#[script]` goes on `impl Ability for …`; a helper is a free \
                       `#[script] async fn`";
        report.error(&block.self_ty, message);
        block.items.retain(|item| !is_async_fn(item));
        return block.into_token_stream();
    }
    let (may_commit, spawns) = (may_commit(&block.items), spawns(&block.items));
    block.items.retain(|item| !cfg.removes(item));
    let (mut attributes, mut function) = (Vec::new(), None);
    let is_script = |item: &mut ImplItem| {
        is_async_fn(item) || matches!(item, ImplItem::Fn(it) if it.sig.ident == "activate")
    };
    for item in block.items.extract_if(.., is_script) {
        let ImplItem::Fn(method) = item else { continue };
        let name = &method.sig.ident;
        if name == "activate" {
            function = Function::activate(&method.sig, method.block, report);
            attributes = method.attrs;
        } else if nearest(&name.to_string(), ["activate"]).is_some() {
            report.error(name, format!("unknown script `{name}`; did you mean `activate`?"));
        } else {
            let message = "only `activate` can be async; make this a free `#[script] async fn`";
            report.error(name, message);
        }
    }
    if function.is_none() && report.is_clean() {
        let form = "async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome";
        report.error(&block.self_ty, format!("this ability has no script; add `{form}`"));
    }
    if !block.generics.params.is_empty() {
        report.error(&block.generics, "an ability has one name, so it cannot be generic");
    }

    let outcome: Type = parse_quote!(#rt::Outcome);
    let Lowered { version, source, .. } = lower(rt, function, &outcome, &attributes, cfg, report);
    let lowered = quote!(#rt::__private::lowered);
    if spawns && report.is_clean() {
        block.items.push(parse_quote!(
            const __SPAWNS: ::core::primitive::bool = true;
        ));
    }
    if !may_commit && report.is_clean() {
        block.items.push(parse_quote!(
            const __MAY_COMMIT: ::core::primitive::bool = false;
        ));
    }
    block.items.push(ImplItem::Verbatim(quote! {
        #[inline]
        fn script() -> impl #rt::script::Script<Self> {
            #version
            #lowered::script::<Self, __Body>()
        }
    }));
    let (ability, lints) = (&block.self_ty, lint_levels(&block.attrs));
    let (generics, _, bounds) = block.generics.split_for_impl();
    // An editor completes at the same offset in two expansions, with and without a trial word. So
    // the body as written comes before all that depends on it, such as its hashes.
    quote! {
        #lints
        impl #generics #lowered::Source for #ability #bounds {
            type Host = Self;
            #source
        }

        #block
    }
}

fn is_async_fn(item: &ImplItem) -> bool {
    matches!(item, ImplItem::Fn(method) if method.sig.asyncness.is_some())
}

fn lint_levels(attributes: &[Attribute]) -> TokenStream {
    let is_level =
        |it: &&Attribute| ["allow", "warn", "deny"].iter().any(|name| it.path().is_ident(name));
    attributes.iter().filter(is_level).map(ToTokens::to_token_stream).collect()
}

pub(super) fn helper(rt: &Path, item: ItemFn, cfg: &Cfg, report: &mut Report) -> TokenStream {
    let ItemFn { attrs, vis, mut sig, block, .. } = item;
    parse::name_impl_traits(&mut sig);
    let function = if let Some(receiver) = sig.receiver() {
        let message = "a helper has no `self`; make it a free function, and pass what it needs";
        report.error(receiver, message);
        None
    } else {
        Function::helper(&sig, *block, report)
    };
    let output = parse::output(&sig);
    let Lowered { version, source, arguments } = lower(rt, function, &output, &[], cfg, report);

    let typed = sig.inputs.iter_mut().filter_map(|input| match input {
        FnArg::Typed(typed) => Some(typed),
        FnArg::Receiver(_) => None,
    });
    let mut names = Vec::new();
    for (place, input) in typed.enumerate() {
        // The name is kept for the documentation. The body's own copy is what rustc lints.
        let name = match &*input.pat {
            syn::Pat::Ident(binding) => binding.ident.clone(),
            _ => format_ident!("argument{place}"),
        };
        input.attrs = vec![parse_quote!(#[allow(unused_variables)])];
        *input.pat = parse_quote!(#name);
        names.push(name);
    }
    let names = names.iter().skip(1).take(arguments);

    let types: Vec<_> = sig.generics.type_params().map(|it| it.ident.clone()).collect();
    let is_kept = |parameter: &&GenericParam| !matches!(parameter, GenericParam::Lifetime(_));
    let params = sig.generics.params.iter().filter(is_kept).cloned().collect();
    let marker = Generics { params, ..sig.generics.clone() };
    let (generics, parameters, bounds) = marker.split_for_impl();
    let constants = marker.const_params().map(|it| &it.ident);
    sig.asyncness = None;
    sig.output =
        parse_quote!(-> impl #rt::wait::Wait<Output = #output> + use<#(#types,)* #(#constants),*>);
    let lowered = quote!(#rt::__private::lowered);
    let size = quote_spanned!(sig.ident.span()=> const _: ::core::primitive::usize);
    let check =
        marker.params.is_empty().then(|| quote!(#size = #lowered::reject_recursion::<__Helper>();));
    quote! {
        #(#attrs)*
        #vis #sig {
            struct __Helper #generics (#lowered::Witness<(#(fn() -> #types,)*)>) #bounds;

            impl #generics #lowered::Source for __Helper #parameters #bounds {
                type Host = ();
                #source
            }

            #check
            #version
            #lowered::helper::<__Helper #parameters, __Body>((#(#names,)*))
        }
    }
}
