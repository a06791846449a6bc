//! `#[effect]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Path};

use super::builder::{self, Form, Grammar, Header, Kind, LIST, MAGNITUDE, TIMING, VALUE};
use super::field::FieldOptions;
use super::item;
use super::rule::{Rule, When};
use super::slot::Slot;
use crate::report::Report;
use crate::tokens::resolve_self;
use crate::{derives, editor};

const FOLLOW_UPS: Form = Form::List(Kind::FollowUp);

pub(super) const GRAMMAR: Grammar = Grammar {
    others: &["name", "renamed_from"],
    methods: &[
        ("duration", TIMING),
        ("infinite", Form::Flag),
        ("duration_scale", MAGNITUDE),
        ("period", TIMING),
        ("hit_on_apply", Form::Flag),
        ("resume", VALUE),
        ("modifiers", Form::List(Kind::Converted("modifier"))),
        ("execution", Form::TypeFlag),
        ("intercepts", Form::List(Kind::Hook)),
        ("stacking", VALUE),
        ("strength", MAGNITUDE),
        ("only_strongest", Form::Flag),
        ("only_strongest_of", VALUE),
        ("tags", LIST),
        ("grants", LIST),
        ("blocks", LIST),
        ("abilities", Form::List(Kind::Grant)),
        ("revoke", VALUE),
        ("cues", LIST),
        ("requires", LIST),
        ("blocked_by", LIST),
        ("requires_query", VALUE),
        ("source_requires", LIST),
        ("source_blocked_by", LIST),
        ("chance", MAGNITUDE),
        ("condition", VALUE),
        ("active_while", LIST),
        ("inhibited_by", LIST),
        ("active_query", VALUE),
        ("removed_by", LIST),
        ("removal_query", VALUE),
        ("immune_to", LIST),
        ("removes", LIST),
        ("on_apply", FOLLOW_UPS),
        ("on_overflow", FOLLOW_UPS),
        ("on_expire", FOLLOW_UPS),
        ("on_early_removal", FOLLOW_UPS),
        ("replication", VALUE),
    ],
    rules: &[
        Rule {
            refuses: &["infinite"],
            when: When::With(&["duration"]),
            because: "contradicts `duration`; remove one of the two",
        },
        Rule {
            refuses: &["duration_scale", "on_expire"],
            when: When::Without(&["duration"]),
            because: "needs an effect that runs out; give it a `duration`",
        },
        Rule {
            refuses: &[
                "period",
                "intercepts",
                "stacking",
                "only_strongest",
                "only_strongest_of",
                "grants",
                "blocks",
                "abilities",
                "immune_to",
                "active_while",
                "inhibited_by",
                "active_query",
                "removed_by",
                "removal_query",
                "on_early_removal",
            ],
            when: When::Without(&["duration", "infinite"]),
            because: "needs an effect that lasts, and this one is instant; add `duration = …` or `infinite`",
        },
        Rule {
            refuses: &["hit_on_apply", "resume"],
            when: When::Without(&["period"]),
            because: "needs a periodic effect; add `period = …`",
        },
        Rule {
            refuses: &["resume"],
            when: When::Without(&[
                "active_while",
                "inhibited_by",
                "active_query",
                "only_strongest",
                "only_strongest_of",
            ]),
            because: "needs an effect that can be inhibited; add `inhibited_by = […]`, or remove it",
        },
        Rule {
            refuses: &["execution"],
            when: When::WithOnly("duration", "period"),
            because: NEVER_HITS,
        },
        Rule {
            refuses: &["execution"],
            when: When::WithOnly("infinite", "period"),
            because: NEVER_HITS,
        },
        Rule {
            refuses: &["on_overflow"],
            when: When::Without(&["stacking"]),
            because: "needs a stack to overflow; add `stacking = Stacking::by_target(…)`",
        },
        Rule {
            refuses: &["only_strongest"],
            when: When::With(&["only_strongest_of"]),
            because: "adds nothing to `only_strongest_of`, which covers its own kind too; remove it",
        },
        Rule {
            refuses: &["strength"],
            when: When::Without(&["only_strongest", "only_strongest_of"]),
            because: "needs rivals to be compared with; add `only_strongest`, or remove it",
        },
        Rule {
            refuses: &["revoke"],
            when: When::Without(&["abilities"]),
            because: "needs abilities to take back; add `abilities = […]`",
        },
    ],
};

const NEVER_HITS: &str = "runs on each hit, and an effect that only lasts never hits; add `period = …`, or make it instant";

pub(crate) fn effect_hints(args: &TokenStream, item: &TokenStream) -> TokenStream {
    editor::hints(args, &GRAMMAR.vocabulary("EffectDef"), item, Some(FieldOptions::helper()))
}

pub(crate) fn effect(args: TokenStream, tokens: TokenStream) -> TokenStream {
    let mut item = match item::parse_struct(tokens, "effect", "field") {
        Ok(item) => item,
        Err(refusal) => return refusal,
    };
    let (ident, mut report) = (item.ident.clone(), Report::default());
    let numbers = item::fields_mut(&mut item).into_iter().filter(|field| item::is_number(field));
    let amounts: Vec<_> = numbers.filter_map(|field| field.ident.clone()).collect();
    let Header { rt, naming, calls } = GRAMMAR.header(args, &item, &amounts, &mut report);
    let fields = fields(&mut item, &rt, &mut report);

    let definition = builder::definition(
        quote!(#rt::__private::EffectDef),
        quote!(#rt::EffectRef::__declared::<#ident>(), __FIELDS),
        &calls,
        &report,
    );
    let declared = naming.declare(&rt, &ident, quote!(Effect), quote!(&__DEFINITION));
    let names = item::names(&item, &rt, quote!(EffectRef));
    let copy = copy(&mut item);
    report.beside(quote! {
        #item
        #names
        const _: () = {
            #fields
            #copy
            #definition
            #declared
        };
    })
}

/// `__FIELDS`, a magnitude for each number, and the `Effect` that packs and unpacks them all.
fn fields(item: &mut DeriveInput, rt: &Path, report: &mut Report) -> TokenStream {
    let ident = item.ident.clone();
    let (slots, _) = Slot::all(item, "effect", report);
    let (mut magnitudes, mut definitions) = (Vec::new(), Vec::new());
    let (mut packed, mut unpacked) = (Vec::new(), Vec::new());
    let names = item::sibling_names(item);
    for ((slot, field), names) in slots.iter().zip(item::fields_mut(item)).zip(&names) {
        let FieldOptions { default, renamed_from } = FieldOptions::take(field, names, report);
        let (Slot { member, name, cfgs, index }, ty) = (slot, &field.ty);
        if item::is_number(field) {
            let magnitude = quote!(#rt::effect::Magnitude);
            magnitudes.push(slot.constant(
                field,
                magnitude.clone(),
                quote!(#magnitude::__field(#index)),
            ));
        }
        let as_field = quote!(<#ty as #rt::effect::Field>);
        let default = match default.map(|value| resolve_self(value, &ident)) {
            Some(value) => quote!(::core::option::Option::Some(&|| #as_field::into_value(#value))),
            None => quote!(::core::option::Option::None),
        };
        definitions.push(quote! {
            #(#cfgs)* {
                // A wrong type fails here as it does below, and rustc merges errors that are alike.
                let _ = #as_field::into_value;
                #rt::__private::FieldDef::new::<#ty>(#name, &[#(#renamed_from),*], #default)
            }
        });
        packed.push(quote!(#(#cfgs)* #as_field::into_value(self.#member)));
        unpacked.push(quote!(#(#cfgs)* #member: #as_field::from_value(*__values.get(#index)?)?));
    }
    quote! {
        const __FIELDS: &[#rt::__private::FieldDef] = &[#(#definitions),*];

        impl #ident {
            #(#magnitudes)*
        }

        #[automatically_derived]
        impl #rt::effect::Effect for #ident {
            #[inline]
            fn __values(self) -> impl ::core::iter::IntoIterator<Item = #rt::__private::Value> {
                [#(#packed),*]
            }

            #[inline]
            fn __from_values(__values: &[#rt::__private::Value]) -> ::core::option::Option<Self> {
                ::core::option::Option::Some(Self { #(#unpacked),* })
            }
        }
    }
}

/// `Clone` and `Copy`, unless the user derives them.
fn copy(item: &mut DeriveInput) -> Option<TokenStream> {
    let fields = item::fields_mut(item).into_iter();
    let doubtful = fields.filter(|field| !item::is_plain(&field.ty, &[]));
    let (cfgs, types): (Vec<_>, Vec<_>) =
        doubtful.map(|field| (item::called(&field.attrs, "cfg"), field.ty.clone())).unzip();
    let derives_one =
        ["Clone", "Copy"].iter().any(|name| derives::find(&item.attrs, name).is_some());
    if types.is_empty() || derives_one || cfgs.iter().any(|cfgs| !cfgs.is_empty()) {
        item.attrs.push(derives::missing(&item.attrs, &[("clone", "Clone"), ("marker", "Copy")]));
        return None;
    }
    // A bound under `for` may be false, so a wrong type is reported only as not being a `Field`.
    let (ident, bounds) = (&item.ident, quote!(where #(for<'any> #types: ::core::marker::Copy),*));
    Some(quote! {
        #[automatically_derived]
        impl ::core::marker::Copy for #ident #bounds {}

        #[automatically_derived]
        impl ::core::clone::Clone for #ident #bounds {
            fn clone(&self) -> Self {
                *self
            }
        }
    })
}
