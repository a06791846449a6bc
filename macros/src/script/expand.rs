//! The items that an ability's script and a helper become.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{
    Attribute, FnArg, GenericParam, Generics, ImplItem, ItemFn, ItemImpl, Path, Type, parse_quote,
};

use super::parse::{self, Function};
use super::resume::Machine;
use super::syntax::private;
use super::{flatten, jumps, locals, tree};
use crate::report::{Report, nearest};

pub(super) fn ability(rt: &Path, mut block: ItemImpl, report: &mut Report) -> TokenStream {
    if block.trait_.is_none() {
        let message = "`#[script]` goes on `impl Ability for …`; a helper is a free \
                       `#[script] async fn`";
        report.error(&block.self_ty, message);
        block.items.retain(|item| !is_async_fn(item));
        return block.into_token_stream();
    }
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
    let Lowered { hash, source, .. } = lower(rt, function, &outcome, &attributes, report);
    let lowered = quote!(#rt::__private::lowered);
    block.items.push(ImplItem::Verbatim(quote! {
        #[inline]
        fn script() -> impl #rt::Script<Self> {
            #lowered::script::<Self, #hash>()
        }
    }));
    let (ability, lints) = (&block.self_ty, lint_levels(&block.attrs));
    let (generics, _, bounds) = block.generics.split_for_impl();
    quote! {
        #block

        #lints
        impl #generics #lowered::Source for #ability #bounds {
            type Host = Self;
            #source
        }

        impl #generics #lowered::AbilitySource for #ability #bounds {
            fn fingerprint() -> &'static #lowered::OnceLock<::core::primitive::u64> {
                static FINGERPRINT: #lowered::OnceLock<::core::primitive::u64> =
                    #lowered::OnceLock::new();
                &FINGERPRINT
            }
        }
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

pub(super) fn helper(rt: &Path, item: ItemFn, report: &mut Report) -> TokenStream {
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
    let Lowered { hash, source, arguments } = lower(rt, function, &output, &[], report);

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
    if !types.is_empty() {
        let bounds =
            types.iter().map(|name| -> syn::WherePredicate { parse_quote!(#name: 'static) });
        sig.generics.make_where_clause().predicates.extend(bounds);
    }
    let is_kept = |parameter: &&GenericParam| !matches!(parameter, GenericParam::Lifetime(_));
    let params = sig.generics.params.iter().filter(is_kept).cloned().collect();
    let marker = Generics { params, ..sig.generics.clone() };
    let (generics, parameters, bounds) = marker.split_for_impl();
    let constants = marker.const_params().map(|it| &it.ident);
    sig.asyncness = None;
    sig.output =
        parse_quote!(-> impl #rt::Wait<Output = #output> + use<#(#types,)* #(#constants),*>);
    let lowered = quote!(#rt::__private::lowered);
    quote! {
        #(#attrs)*
        #vis #sig {
            struct __Helper #generics (#lowered::Witness<(#(fn() -> #types,)*)>) #bounds;

            impl #generics #lowered::Source for __Helper #parameters #bounds {
                type Host = ();
                #source
            }

            #lowered::helper::<__Helper #parameters, #hash>((#(#names,)*))
        }
    }
}

struct Lowered {
    hash: u64,
    /// How many arguments the script takes, besides the context.
    arguments: usize,
    /// The items of an `impl Source`, but for `Host`.
    source: TokenStream,
}

/// Lowers `function`, or a stub that returns `output` if anything is wrong.
fn lower(
    rt: &Path,
    function: Option<Function>,
    output: &Type,
    attributes: &[Attribute],
    report: &mut Report,
) -> Lowered {
    let wraps = !has_spare_value(output);
    let flattened = function.map(|function| {
        let mut body = function.body.clone();
        jumps::label_jumps(&mut body, wraps);
        flatten::flatten(&mut body, &function.context.pat, report);
        (function, body)
    });
    let (function, mut body) = flattened.filter(|_| report.is_clean()).unwrap_or_else(|| {
        let stub = Function::stub(rt, output.clone());
        let body = stub.body.clone();
        (stub, body)
    });
    let Function { host, context, arguments, items, hash, .. } = &function;

    // Each argument goes by the span of its pattern, where an error about it belongs.
    let slot = |(place, it): (usize, &syn::PatType)| {
        format_ident!("__argument{place}", span = it.pat.span())
    };
    let slots: Vec<_> = arguments.iter().enumerate().map(slot).collect();
    let bindings = arguments.iter().zip(&slots).map(|(syn::PatType { pat, ty, .. }, slot)| {
        parse_quote!(let #pat: #ty = __lowered::Kept::restore(#slot);)
    });
    body.stmts.splice(..0, bindings);

    let locals = locals::analyse(&mut body);
    let (tree, spans) = tree::build(&body);
    let machine = Machine::new(&locals, &spans);
    let kept = slots.iter().map(|slot| quote_spanned!(slot.span()=> __lowered::keep(#slot)));
    let start = machine.state(0, &kept.collect::<Vec<_>>());
    let (state, own_context, context_name) = (private("state"), private("context"), &context.pat);
    let patterns: Vec<_> = slots.iter().map(ToTokens::to_token_stream).collect();
    let step = machine.step(&tree, &patterns, |code| {
        let result = if wraps { quote!(__lowered::Ready(#code)) } else { code };
        quote! {
            let #context_name = &mut *#own_context;
            return #result;
        }
    });

    let exit = if wraps { quote!(#rt::__private::lowered::Poll<#output>) } else { quote!(#output) };
    let types = arguments.iter().map(|argument| &argument.ty);
    let (written_output, blocking) = (&function.output, function.blocking_body());
    let host_name = host.clone().unwrap_or_else(|| syn::Ident::new("_", Span::call_site()));
    let host = host.iter();
    let source = quote! {
        type Arguments = (#(#types,)*);
        type Exit = #exit;

        #(#attributes)*
        fn lower() -> impl #rt::__private::lowered::Steps<Self> {
            use #rt::__private::lowered as __lowered;
            #(#items)*

            let _ = |#(#[allow(unused_variables)] #host: &mut Self,)* #context, #(#arguments),*|
                -> #written_output #blocking;

            #[allow(
                warnings, unused, nonstandard_style, unfulfilled_lint_expectations,
                irrefutable_let_patterns, unused_qualifications, unused_results, let_underscore,
                clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction,
            )]
            return __lowered::steps::<Self, _>(
                |(#(#slots,)*)| #start,
                |#state, #host_name, #own_context| { #step },
            );
        }
    };
    Lowered { hash: *hash, arguments: arguments.len(), source }
}

/// Whether the type is plainly `()`, `Outcome` or an `Option`, which a pause can return as well.
fn has_spare_value(output: &Type) -> bool {
    match output {
        Type::Group(group) => has_spare_value(&group.elem),
        Type::Tuple(tuple) => tuple.elems.is_empty(),
        Type::Path(path) => path.path.segments.last().is_some_and(|last| {
            last.ident == "Option" || last.ident == "Outcome" && last.arguments.is_none()
        }),
        _ => false,
    }
}
