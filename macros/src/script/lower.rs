//! Runs the stages on one function, and writes the `Source` items that hold the result.

use std::collections::BTreeMap;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::spanned::Spanned;
use syn::{Attribute, Block, Ident, Path, Type, parse_quote};

use super::cfg::Cfg;
use super::locals::{self, Local};
use super::parse::Function;
use super::resume::Machine;
use super::syntax::{checked, private};
use super::{flatten, jumps, recover, tree};
use crate::report::Report;

pub(super) struct Lowered {
    /// Declares the type `__Body`.
    pub(super) version: TokenStream,
    /// How many arguments the script takes, besides the context.
    pub(super) arguments: usize,
    /// The items of an `impl Source`, but for `Host`.
    pub(super) source: TokenStream,
}

/// A function whose body is ready to be lowered.
struct Prepared {
    body: Block,
    locals: Vec<Vec<Local>>,
    /// The names that the arguments have in the starting state.
    slots: Vec<Ident>,
}

fn prepare(function: &Function, wraps: bool, cfg: &Cfg, report: &mut Report) -> Option<Prepared> {
    let mut body = function.body.clone();
    jumps::label_jumps(&mut body, wraps);
    flatten::flatten(&mut body, &function.context.pat, cfg, report);
    if !report.is_clean() {
        return None;
    }
    // Each argument goes by the span of its pattern, where an error about it belongs.
    let patterns = function.arguments.iter().map(|argument| &argument.pat);
    let slots = patterns.clone().enumerate();
    let slots: Vec<_> =
        slots.map(|(place, it)| format_ident!("__argument{place}", span = it.span())).collect();
    body.stmts.splice(..0, patterns.zip(&slots).map(|(it, slot)| parse_quote!(let #it = #slot;)));

    // rustc would refuse a `&str` too, but in terms of serde's lifetimes.
    let locals = locals::analyse(&mut body, cfg);
    let texts = locals.iter().flatten().filter(|local| local.saved && local.is_text);
    for local in texts.map(|local| (local.id, local)).collect::<BTreeMap<_, _>>().values() {
        let message = "`&str` cannot be saved, so a script cannot keep it across an `.await`; \
                       make it after the `.await`, or keep a `String` or an enum";
        report.error(&local.name, message);
    }
    report.is_clean().then_some(Prepared { body, locals, slots })
}

/// Lowers `function`, or a stub that returns `output` if anything is wrong.
pub(super) fn lower(
    rt: &Path,
    function: Option<Function>,
    output: &Type,
    attributes: &[Attribute],
    cfg: &Cfg,
    report: &mut Report,
) -> Lowered {
    let wraps = !has_spare_value(output);
    let written = function.as_ref().map(Function::as_written);
    let is_unread = function.as_ref().is_some_and(|it| recover::is_unread(&it.body));
    let prepared = function
        .filter(|_| !is_unread)
        .and_then(|it| Some((prepare(&it, wraps, cfg, report)?, it)));
    // rustc would only find the same errors again in other words, but an editor needs the code.
    let unread = is_unread.then(|| quote!(__lowered::unread::<Self>();));
    let written = match prepared {
        Some(_) => quote!(#written),
        None => quote!(#[allow(unexpected_cfgs)] { #[cfg(rust_analyzer)] { #written } #unread }),
    };
    let (Prepared { body, locals, slots }, function) = prepared.unwrap_or_else(|| {
        let stub = Function::stub(rt, output.clone());
        (Prepared { body: stub.body.clone(), locals: Vec::new(), slots: Vec::new() }, stub)
    });
    let Function { host, context, arguments, version, .. } = &function;
    let (tree, spans) = tree::build(&body);
    let machine = Machine::new(&locals, &spans);
    let kept = slots.iter().map(|slot| checked("kept", slot, slot.span()));
    let start = machine.state(0, &kept.collect::<Vec<_>>());
    let (state, own_context, context_name) = (private("state"), private("context"), &context.pat);
    let patterns: Vec<_> = slots.iter().map(ToTokens::to_token_stream).collect();
    let step = machine.step(&tree, &patterns, |code| {
        // With the user's braces, an error about the result is the same in every copy.
        let code = code.into_iter().map(|mut block| {
            block.set_span(body.brace_token.span.join());
            block
        });
        let code = code.collect();
        let result = if wraps { quote!(__lowered::Ready(#code)) } else { code };
        quote! {
            let #context_name = &mut *#own_context;
            return #result;
        }
    });

    let exit = if wraps { quote!(#rt::__private::lowered::Poll<#output>) } else { quote!(#output) };
    let types = arguments.iter().map(|argument| &argument.ty);
    let host_name = host.clone().unwrap_or_else(|| Ident::new("_", Span::call_site()));
    let must_wait = private("must_wait");
    let source = quote! {
        type Arguments = (#(#types,)*);
        type Exit = #exit;

        #(#attributes)*
        fn lower() -> impl #rt::__private::lowered::Steps<Self> {
            use #rt::__private::lowered as __lowered;
            #written

            #[allow(
                warnings, unused, nonstandard_style, unfulfilled_lint_expectations,
                irrefutable_let_patterns, unused_qualifications, unused_results, let_underscore,
                clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction,
            )]
            return __lowered::steps::<Self, _>(
                |(#(#slots,)*)| #start,
                |#state, #host_name, #own_context, #must_wait| -> #exit { #step },
            );
        }
    };
    Lowered { version: version.declare(rt), arguments: arguments.len(), source }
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
