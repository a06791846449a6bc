//! `#[attributes]`.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Field, Ident, Path, parse_quote};

use super::amount::{self, Owner};
use super::builder::{Form, Grammar, Header, Kind, VALUE};
use super::rule::{Rule, When};
use super::slot::Slot;
use super::{conditional, item};
use crate::args::{Args, ungroup};
use crate::report::Report;
use crate::{derives, editor, naming};

const BOUND: Form = Form::One(Kind::Converted("bound"));

const SET_GRAMMAR: Grammar =
    Grammar { others: &["name", "renamed_from"], methods: &[], rules: &[] };

/// The arguments of `#[attribute]`, on a field.
pub(super) const GRAMMAR: Grammar = Grammar {
    others: &["default", "from", "derive", "renamed_from"],
    methods: &[
        ("row", VALUE),
        ("min", BOUND),
        ("max", BOUND),
        ("before", VALUE),
        ("after", VALUE),
        ("worst_penalty_only", Form::Flag),
        ("replication", VALUE),
    ],
    rules: &[
        Rule {
            refuses: &["derive"],
            when: When::Without(&["from"]),
            because: "needs its inputs; add `from = […]`",
        },
        Rule {
            refuses: &["from"],
            when: When::Without(&["derive"]),
            because: "needs a formula; add `derive = |…| …`",
        },
        Rule {
            refuses: &["default", "row"],
            when: When::With(&["derive"]),
            because: "is never used, since `derive` works out the value; remove it",
        },
        Rule {
            refuses: &["before", "after"],
            when: When::With(&["derive"]),
            because: "runs on a write, and a derived attribute is never written; move it to an input",
        },
    ],
};

const DERIVES: &[(&str, &str)] =
    &[("clone", "Clone"), ("marker", "Copy"), ("fmt", "Debug"), ("cmp", "PartialEq")];

pub(crate) fn attributes_hints(args: &TokenStream, item: &TokenStream) -> TokenStream {
    editor::hints(
        args,
        &SET_GRAMMAR.vocabulary("AttributeSetDef"),
        item,
        Some(("attribute", GRAMMAR.vocabulary("AttributeDef"))),
    )
}

pub(crate) fn attributes(args: TokenStream, tokens: TokenStream) -> TokenStream {
    let mut item = match item::parse_struct(tokens, "attributes", "attribute") {
        Ok(item) => item,
        Err(refusal) => return refusal,
    };
    let (ident, mut report) = (item.ident.clone(), Report::default());
    let Header { rt, naming, .. } = SET_GRAMMAR.header(args, &item, &[], &mut report);
    let (slots, count) = Slot::all(&item, "attributes", &mut report);
    let mut set = Set::default();
    let names = item::sibling_names(&item);
    for ((slot, field), names) in slots.iter().zip(item::fields_mut(&mut item)).zip(&names) {
        set.add(slot, field, names, &ident, &rt, &mut report);
    }
    let Set { handles, defaults, definitions, places, checks, only_tuned } = set;
    // A bound under `for` may be false, and then fails only where `Default` is used.
    let bound = (!only_tuned.is_empty()).then(|| {
        let each = quote!({ ::core::cfg!(not(any(#(#only_tuned),*))) });
        let bound = quote!(#rt::__private::HasDefault<#ident, #each>);
        // rustc shows the trait's message for `Default::default()` only through the first, and for
        // `Set::default()` only through the second.
        quote!(where for<'any> (): #bound, for<'any> #ident: #bound)
    });
    let default = match derives::find(&item.attrs, "Default") {
        Some(derive) => {
            report.error(
                derive,
                "`#[attributes]` implements `Default` from each `default`; remove this",
            );
            None
        }
        None => Some(quote! {
            #[automatically_derived]
            impl ::core::default::Default for #ident #bound {
                /// Each attribute's `default`, or 0. It reads no `row`, as `AttributeSet::tuned` does.
                fn default() -> Self {
                    __DEFAULTS
                }
            }
        }),
    };
    item.attrs.push(derives::missing(&item.attrs, DERIVES));

    // With an argument left out, the rest prove nothing.
    let checks = if report.is_clean() { checks } else { Vec::new() };
    let declared = naming.declare(&rt, &ident, quote!(Attributes), quote!(&__DEFINITION));
    report.beside(quote! {
        #item
        const _: () = {
            impl #ident {
                #(#handles)*
            }

            type __Set = #rt::__private::AttributeSetDef;
            const __COUNT: ::core::primitive::usize = #count;
            const __DEFAULTS: #ident = #ident { #(#defaults),* };
            static __DEFINITION: __Set = __Set::new(&[#(#definitions),*]);
            // One constant for all, so that a cycle is reported once rather than at each member.
            const _: () = { #(#checks)* };

            #default
            #declared

            #[automatically_derived]
            impl #rt::attribute::AttributeSet for #ident {
                const __DEFAULTS: Self = __DEFAULTS;

                fn __field(&mut self, __index: ::core::primitive::usize) -> &mut ::core::primitive::f32 {
                    #(#places)*
                    ::core::panic!("the set has no such field")
                }
            }
        };
    })
}

/// What each field adds to the expansion.
#[derive(Default)]
struct Set {
    handles: Vec<TokenStream>,
    defaults: Vec<TokenStream>,
    definitions: Vec<TokenStream>,
    places: Vec<TokenStream>,
    checks: Vec<TokenStream>,
    /// The `cfg` predicate of each attribute that has a `row` and no `default`.
    only_tuned: Vec<TokenStream>,
}

impl Set {
    fn add(
        &mut self,
        slot: &Slot,
        field: &mut Field,
        names: &[String],
        owner: &Ident,
        rt: &Path,
        report: &mut Report,
    ) {
        let Slot { member, name, cfgs, index } = slot;
        let tokens = item::take_arguments(&mut field.attrs, "attribute", report);
        let mut args = GRAMMAR.parse(tokens, owner, report);
        args.refuse_runtime(report);
        if args.key("row").is_some() && args.key("default").is_none() && report.is_clean() {
            self.only_tuned.push(conditional::presence(&field.attrs));
        }
        let renamed_from = naming::former_names(&mut args, names, report);
        let mut default = args.value("default", report);
        if !item::is_spelt(&field.ty, &["f32"]) {
            report.error(
                &field.ty,
                "an attribute is an `f32`; keep other state in a `#[game_data]` type",
            );
            (field.ty, default) = (parse_quote!(::core::primitive::f32), None);
        }
        let default = default.filter(|value| amount::check_literal(value, false, report).is_some());
        let default = default.unwrap_or_else(|| parse_quote!(0.0));
        self.defaults.push(quote!(#(#cfgs)* #member: #default));
        self.places.push(quote!(#(#cfgs)* if __index == #index { return &mut self.#member; }));

        let Some(handle) = slot.constant_name() else { return };
        let key = quote!(#rt::__private::AttributeKey::new::<Self>(#index, #name));
        self.handles.extend(slot.constant(
            field,
            quote!(#rt::attribute::Attribute),
            quote!(#key.attribute()),
        ));

        let formula = formula(&mut args, report);
        let calls = GRAMMAR.calls(&mut args, Owner { name: owner, amounts: &[] }, rt, report);
        self.definitions.push(quote! {
            #(#cfgs)*
            #rt::__private::AttributeDef::new(#owner::#handle, __DEFAULTS.#member)
                .renamed_from(&[#(#renamed_from),*]) #formula #(#calls)*
        });
        self.checks.push(quote_spanned! {member.span()=>
            #(#cfgs)* __Set::check::<__COUNT>(&__DEFINITION, #index);
        });
    }
}

/// The calls for `from` and `derive`, which takes one `f32` for each input.
fn formula(args: &mut Args, report: &mut Report) -> Option<TokenStream> {
    let listed = args.key("from").is_some();
    let inputs = args.list("from", report);
    let formula = args.value("derive", report).filter(|_| listed && report.is_clean())?;
    if let Expr::Closure(closure) = ungroup(formula.clone())
        && closure.inputs.len() != inputs.len()
    {
        let (takes, given) = (closure.inputs.len(), inputs.len());
        report.error(formula, format!("`derive` takes {takes} and `from` lists {given}; give it one parameter for each input"));
        return None;
    }
    let floats = inputs.iter().map(|_| quote!(::core::primitive::f32));
    let positions = 0..inputs.len();
    Some(quote_spanned! {Span::mixed_site()=>
        .from(&[#(#inputs),*])
        .derive(&|__inputs: &[::core::primitive::f32]| {
            let __formula: fn(#(#floats),*) -> ::core::primitive::f32 = #formula;
            __formula(#(__inputs[#positions]),*)
        })
    })
}
