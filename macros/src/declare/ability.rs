//! `#[ability]`.

use proc_macro2::TokenStream;
use quote::quote;

use super::builder::{self, Form, Grammar, Header, Kind, LIST, MAGNITUDE, TIMING, VALUE};
use super::field::FieldOptions;
use super::named_fields::NamedFields;
use super::rule::{Rule, When};
use super::{item, saveable};
use crate::editor;
use crate::report::Report;

pub(super) const GRAMMAR: Grammar = Grammar {
    others: &["name", "renamed_from"],
    methods: &[
        ("tags", LIST),
        ("grants", LIST),
        ("blocks", LIST),
        ("cancels", LIST),
        ("cancelled_by", LIST),
        ("requires", LIST),
        ("blocked_by", LIST),
        ("requires_query", VALUE),
        ("source_requires", LIST),
        ("source_blocked_by", LIST),
        ("target_requires", LIST),
        ("target_blocked_by", LIST),
        ("input", VALUE),
        ("activation", VALUE),
        ("input_buffer", VALUE),
        ("triggers", LIST),
        ("group", VALUE),
        ("cost", Form::List(Kind::Converted("cost"))),
        ("cooldown", TIMING),
        ("charges", VALUE),
        ("recharge_rate", VALUE),
        ("shared_cooldowns", Form::List(Kind::Converted("shared_cooldown"))),
        ("range", MAGNITUDE),
        ("numbers", Form::List(Kind::Converted("number"))),
        ("manual_commit", Form::Flag),
        ("cooldown_at_end", Form::Flag),
        ("concurrent", Form::Flag),
        ("retrigger", Form::Flag),
        ("uncancellable", Form::Flag),
        ("survives_death", Form::Flag),
        ("net", VALUE),
        ("client_starts", Form::Flag),
        ("only_server_starts", Form::Flag),
        ("only_server_cancels", Form::Flag),
    ],
    rules: &[
        Rule {
            refuses: &["charges", "recharge_rate"],
            when: When::Without(&["cooldown"]),
            because: "needs a cooldown; add `cooldown = …`, the time that one charge takes to return",
        },
        Rule {
            refuses: &["cooldown_at_end"],
            when: When::Without(&["cooldown"]),
            because: "needs a cooldown to put off; add `cooldown = …`",
        },
        Rule {
            refuses: &["cooldown_at_end"],
            when: When::With(&["concurrent"]),
            because: "would let `concurrent` runs start without limit; remove one of the two",
        },
        Rule {
            refuses: &["cooldown_at_end"],
            when: When::With(&["retrigger"]),
            because: "would keep `retrigger` from starting the next run; remove one of the two",
        },
        Rule {
            refuses: &["retrigger"],
            when: When::With(&["concurrent"]),
            because: "ends the earlier run, but `concurrent` keeps it; remove one of the two",
        },
        Rule {
            refuses: &["client_starts"],
            when: When::With(&["only_server_starts"]),
            because: "lets a client start it, but `only_server_starts` forbids that; remove one of the two",
        },
    ],
};

pub(crate) fn ability_hints(args: &TokenStream, item: &TokenStream) -> TokenStream {
    editor::hints(args, &GRAMMAR.vocabulary("AbilityDef"), item, Some(FieldOptions::helper()))
}

pub(crate) fn ability(args: TokenStream, tokens: TokenStream) -> TokenStream {
    let item = match item::parse_struct(tokens, "ability", "field") {
        Ok(item) => item,
        Err(refusal) => return refusal,
    };
    let (ident, mut report) = (item.ident.clone(), Report::default());
    let named = NamedFields::find(&item, &args);
    let Header { rt, naming, mut calls } =
        GRAMMAR.header(args, &item, &named.idents(), &mut report);
    calls.extend(named.reader(&ident, &rt));
    let constants = named.constants(&ident, &rt);

    let definition = builder::definition(
        quote!(#rt::__private::AbilityDef),
        quote!(#rt::AbilityRef::__declared::<#ident>(), &__CODE),
        &calls,
        &report,
    );
    let declared =
        naming.with_layout().declare(&rt, &ident, quote!(Ability), quote!(&__DEFINITION));
    let names = item::names(&item, &rt, quote!(AbilityRef));
    let saveable = saveable::derive(item, true, &rt, &mut report);
    report.beside(quote! {
        #saveable
        #names
        const _: () = {
            static __CODE: #rt::__private::AbilityCode = #rt::__private::AbilityCode::of::<#ident>();
            #constants
            #definition
            #declared
            #[automatically_derived]
            impl #rt::__private::DeclaredAbility for #ident {}
        };
    })
}
