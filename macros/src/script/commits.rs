//! Tells whether an ability's code might call `commit`. Whatever it cannot see into might.

use std::collections::BTreeMap;

use syn::visit::{self, Visit};
use syn::{Expr, FnArg, Ident, ImplItem, Item, Macro, Pat};

use super::macro_input::{visit_arguments, visit_statements};
use super::syntax::as_name;

/// The context's methods that give a stock wait. One that these lists lack only might commit.
const WAITS: &str = "every next_tick play play_at_rate wait wait_ability_commit wait_ability_start \
    wait_change wait_confirm wait_effect_blocked wait_effect_dealt wait_effect_received \
    wait_effect_removed wait_ended wait_event wait_press wait_ratio wait_release wait_stacks \
    wait_tag wait_tag_count wait_tag_query wait_tag_query_unmet wait_tag_removed wait_target \
    wait_value";

/// The context's other methods, but for those that commit.
const CALLS: &str = "activate actor after apply apply_to apply_to_self cancel cancel_tagged chance \
    confirm_targeting cue cue_at elapsed emit end_targeting event game grant has_reached has_tag \
    hold hold_cue hold_on hold_tag is_held item item_value level now random random_in range \
    reduce_cooldown release_cue release_tag remove_effect remove_effects remove_stacks_of \
    reset_cooldown run secret_random send_event set_cancellable set_group since spec state \
    state_mut system tuned value emit_to extend_effect freeze_effect grant_ability hold_ability \
    number position_of revoke set_timeline_rate shorten_effect thaw_effect try_apply_to hold_spawn \
    instigator recall release_on spawn spawns";

/// The methods that make one stock wait of another.
const REFINEMENTS: &str = "finished involving labelled matching next_marker of on or_children \
    or_held or_periodic source_tagged tagged timeout to until";

/// The macros that run no code but their arguments.
const MACROS: &str = "assert assert_eq assert_ne cfg dbg debug_assert debug_assert_eq \
    debug_assert_ne eprint eprintln format matches panic print println tag todo unimplemented \
    unreachable vec write writeln";

fn lists(list: &str, name: &Ident) -> bool {
    let name = name.to_string();
    list.split(' ').any(|listed| listed == name)
}

/// Whether the name is surely that of one of the context's own methods.
pub(super) fn is_stock_method(name: &Ident) -> bool {
    lists(WAITS, name) || lists(CALLS, name) || name.to_string().starts_with("commit")
}

/// `items` are those of an `impl Ability`.
pub(super) fn may_commit(items: &[ImplItem]) -> bool {
    items.iter().any(|item| {
        let ImplItem::Fn(method) = item else { return true };
        let context = match method.sig.inputs.iter().nth(1) {
            // Its context can only read.
            _ if method.sig.ident == "can_activate" => return false,
            Some(FnArg::Typed(context)) => match &*context.pat {
                Pat::Ident(binding) => Some(&binding.ident),
                Pat::Wild(_) => None,
                _ => return true,
            },
            _ => return true,
        };
        let mut search = Search { context, variables: BTreeMap::new(), found: false };
        search.visit_block(&method.block);
        search.found
    })
}

struct Search<'a> {
    context: Option<&'a Ident>,
    /// Whether every variable of the name so far holds a stock wait.
    variables: BTreeMap<Ident, bool>,
    found: bool,
}

impl Search<'_> {
    fn is_context(&self, expr: &Expr) -> bool {
        self.context.is_some() && as_name(expr) == self.context
    }

    /// Any other wait is handed the context when it is polled.
    fn is_stock_wait(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Paren(it) => self.is_stock_wait(&it.expr),
            Expr::Group(it) => self.is_stock_wait(&it.expr),
            Expr::MethodCall(call) if self.is_context(&call.receiver) => lists(WAITS, &call.method),
            Expr::MethodCall(call) => {
                let joins = lists("or confirm_when", &call.method)
                    && call.args.iter().all(|other| self.is_stock_wait(other));
                (joins || lists(REFINEMENTS, &call.method)) && self.is_stock_wait(&call.receiver)
            }
            _ => as_name(expr).is_some_and(|name| self.variables.get(name) == Some(&true)),
        }
    }
}

impl Visit<'_> for Search<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::MethodCall(call) if self.is_context(&call.receiver) => {
                self.found |= !lists(WAITS, &call.method) && !lists(CALLS, &call.method);
                return call.args.iter().for_each(|argument| self.visit_expr(argument));
            }
            Expr::Await(it) => self.found |= !self.is_stock_wait(&it.base),
            Expr::Verbatim(tokens) => self.found |= !tokens.is_empty(),
            _ => self.found |= self.is_context(expr),
        }
        visit::visit_expr(self, expr);
    }

    fn visit_local(&mut self, local: &syn::Local) {
        match (&local.pat, &local.init) {
            (Pat::Ident(binding), Some(init)) if self.is_stock_wait(&init.expr) => {
                self.visit_local_init(init);
                self.variables.entry(binding.ident.clone()).or_insert(true);
            }
            _ => visit::visit_local(self, local),
        }
    }

    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.variables.insert(binding.ident.clone(), false);
        visit::visit_pat_ident(self, binding);
    }

    fn visit_macro(&mut self, call: &Macro) {
        let is_known = call.path.segments.last().is_some_and(|last| lists(MACROS, &last.ident));
        let call = &mut call.clone();
        let is_seen = is_known
            && (visit_arguments(call, |argument| self.visit_expr(argument))
                || visit_statements(call, |block| self.visit_block(block)));
        self.found |= !is_seen;
    }

    fn visit_item(&mut self, item: &Item) {
        self.found |= matches!(item, Item::Macro(_));
    }
}

#[cfg(test)]
mod tests {
    fn may_commit(body: &str, end: &str) -> bool {
        let code = format!(
            "impl Ability for A {{
                async fn activate(&mut self, cx: &mut C) -> Outcome {{ {body} }}
                fn can_activate(&self, cx: &C) -> R {{ check(cx) }}
                fn end(&mut self, run: &mut C, _: EndReason) {{ {end} }}
            }}"
        );
        super::may_commit(&syn::parse_str::<syn::ItemImpl>(&code).unwrap().items)
    }

    #[test]
    fn stock_calls_and_waits_never_commit() {
        for body in [
            "Ok(())",
            "cx.apply(cx.item(), Burn { heat: heat(cx.level()) });",
            "cx.wait(secs(1.0)).labelled(A).or(cx.wait_release()).await;",
            "let mut swing = cx.play(SWING); swing.until(HIT).await?;",
            "println!(\"{}\", cx.level()); vec![cx.actor(); 2];",
        ] {
            assert!(!may_commit(body, "run.cue(A);"), "{body}");
        }
    }

    #[test]
    fn whatever_gets_the_context_might_commit() {
        for body in [
            "cx.commit()?;",
            "#[cfg(any())] cx.commit()?;",
            "assert!(cx.commit().is_ok());",
            "cx.emit(cx.commit());",
            "pay(cx);",
            "self.pay(&mut *cx);",
            "Payer { cx }.pay();",
            "cx.pay();",
            "pay!();",
            "wind_up(cx).await;",
            "Pay.await;",
            "cx.wait(secs(1.0)).or(Pay).await;",
            "cx.wait(secs(1.0)).then_pay().await;",
            "let w = Pay; { let w = cx.next_tick(); } w.await;",
            "let w = cx.next_tick(); let w = Pay(w); w.await;",
        ] {
            assert!(may_commit(body, ""), "{body}");
        }
        assert!(may_commit("", "run.commit().ok();"));
        assert!(may_commit("", "pay(run);"));
    }
}
