//! Writes the step function: a `match` with an arm for the start and one for each await.
//!
//! An arm is a copy of the code from its await up to the next ones, so `?`, `return`, labels and
//! borrow checking stay rustc's own. Code that an arm cannot reach is left out of it.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::{Expr, Lifetime};

use super::locals::Local;
use super::parse::checked_wait;
use super::syntax::{checked, label, private};
use super::tree::{Kind, Node};
use crate::tokens::{edit_tokens, is_word};

/// A copy of some code.
struct Code {
    tokens: TokenStream,
    /// It never falls through, so what follows it can be left out.
    diverges: bool,
}

impl Code {
    fn new(tokens: TokenStream, diverges: bool) -> Self {
        Self { tokens, diverges }
    }
}

pub(super) struct Machine<'a> {
    locals: &'a [Vec<Local>],
    spans: &'a [Span],
    /// The awaits that some arm so far pauses at.
    reached: BTreeSet<usize>,
    /// Variables that carry a type from one copy of the code to another.
    witnesses: BTreeSet<Ident>,
    /// In the first copy of an initialiser, where even dead code may decide the value's type.
    keep_dead_code: bool,
}

impl<'a> Machine<'a> {
    pub(super) fn new(locals: &'a [Vec<Local>], spans: &'a [Span]) -> Self {
        let (reached, witnesses, keep_dead_code) = Default::default();
        Self { locals, spans, reached, witnesses, keep_dead_code }
    }

    /// The pattern or expression for a state: position 0 is the start, and the awaits follow.
    pub(super) fn state(&self, position: usize, values: &[TokenStream]) -> TokenStream {
        leaf(position, self.spans.len() + 1, list(values))
    }

    /// The body of the step closure. `finish` wraps the code of an arm.
    pub(super) fn step(
        mut self,
        body: &Node,
        arguments: &[TokenStream],
        finish: impl Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (state, context, step) = (private("state"), private("context"), label("step"));
        let (must_wait, count) = (private("must_wait"), self.spans.len() + 1);
        // Moves the values out of the state, and drops the wait.
        let unpack = |position, wait: Option<TokenStream>, values: &[TokenStream]| {
            if values.is_empty() {
                return quote!(*#state = __lowered::None;);
            }
            let slots: Vec<_> = wait.into_iter().chain(values.iter().cloned()).collect();
            let pattern = leaf(position, count, list(&slots));
            quote!(let __lowered::Some(#pattern) = #state.take() else { __lowered::lost() };)
        };
        let take_arguments = unpack(0, None, arguments);
        let start = finish(self.enter(body).tokens);
        let at_start = leaf(0, count, quote!(_));
        let mut arms = quote!(__lowered::Some(#at_start) => { #take_arguments #start });
        for (index, &span) in self.spans.iter().enumerate() {
            let at = |pattern| leaf(index + 1, count, pattern);
            if !self.reached.contains(&index) {
                let unused = at(quote!(__never));
                arms.extend(quote!(__lowered::Some(#unused) => __lowered::never(__never),));
                continue;
            }
            let (wait, output) = (private("wait"), output_name(span));
            let waiting = at(quote!(__lowered::Slot(ref mut #wait, _)));
            let source = quote_spanned!(span=> ::core::file!(), ::core::line!());
            let slots = self.saved(index).map(slot_name).map(|slot| quote!(#slot));
            let take_locals = unpack(index + 1, Some(quote!(_)), &slots.collect::<Vec<_>>());
            let rest = finish(self.resume(body, index, 0).tokens);
            arms.extend(quote! {
                __lowered::Some(#waiting) => {
                    let __lowered::Ready(#output) = #context.__poll(#wait, #source) else {
                        *#must_wait = true;
                        break #step;
                    };
                    #take_locals
                    #rest
                }
            });
        }
        let witnesses = self.witnesses.iter();
        quote! {
            #(let #witnesses = __lowered::Witness;)*
            #step: {
                match *#state {
                    #arms
                    __lowered::None => __lowered::lost(),
                }
            }
            __lowered::Exit::paused()
        }
    }

    fn saved(&self, index: usize) -> impl Iterator<Item = &'a Local> + use<'a> {
        self.locals[index].iter().filter(|local| local.saved)
    }

    /// Copies `node` from its beginning.
    fn enter(&mut self, node: &Node) -> Code {
        match &node.kind {
            Kind::Plain { tokens, diverges } => Code::new(tokens.clone(), *diverges),
            Kind::Item { tokens, .. } => Code::new(tokens.clone(), false),
            Kind::Await { wait } => self.pause(node.awaits.start, wait),
            Kind::Block { label, statements } => {
                self.finish_block(label.as_ref(), Code::new(TokenStream::new(), false), statements)
            }
            Kind::Let { value, .. } if is_await(value) && !self.keep_dead_code => {
                let pause = self.enter(value).tokens;
                Code::new(quote!(#pause;), true)
            }
            Kind::Let { binding, value, id } => {
                let is_first = !self.witnesses.contains(&value_witness(*id));
                let keep = self.keep_dead_code || is_first;
                let outer = std::mem::replace(&mut self.keep_dead_code, keep);
                let code = self.enter(value);
                self.keep_dead_code = outer;
                self.bind(binding, value, *id, code)
            }
            Kind::LetElse { binding, otherwise } => {
                let otherwise = self.enter(otherwise).tokens;
                Code::new(quote!(#binding else #otherwise;), false)
            }
            Kind::If { condition, then, otherwise } => {
                let Code { tokens: then, diverges } = self.enter(then);
                let otherwise = otherwise.as_ref().map(|otherwise| self.enter(otherwise));
                let diverges = diverges && otherwise.as_ref().is_some_and(|it| it.diverges);
                let otherwise = otherwise.into_iter().map(|it| it.tokens);
                Code::new(quote!(if #condition #then #(else #otherwise)*), diverges)
            }
            Kind::Match { value, arms } => {
                let bodies: Vec<_> = arms.iter().map(|(_, body)| self.enter(body)).collect();
                let diverges = bodies.iter().all(|body| body.diverges);
                let heads = arms.iter().map(|(head, _)| head);
                let bodies = bodies.into_iter().map(|body| body.tokens);
                Code::new(quote!(match #value { #(#heads => #bodies,)* }), diverges)
            }
            Kind::Loop { label, body } => {
                let body = self.enter(body).tokens;
                if jumps_to(&body, "break", label) {
                    return Code::new(quote!(#label: loop #body), false);
                }
                // A macro could hide a `break`, so have rustc confirm that there is none.
                Code::new(quote!({ __lowered::never(#label: loop #body) }), true)
            }
        }
    }

    /// Copies `node` from just after the await `index`. `depth` counts the scopes around it.
    fn resume(&mut self, node: &Node, index: usize, depth: usize) -> Code {
        let holds = |node: &Node| node.awaits.contains(&index);
        match &node.kind {
            Kind::Await { .. } => {
                let output = output_name(self.spans[index]);
                Code::new(quote!(#output), false)
            }
            Kind::Block { label, statements } => {
                let (before, rest) =
                    statements.split_at(statements.iter().take_while(|it| !holds(it)).count());
                let (locals, items) = (self.restore(index, depth), items(before));
                let Code { tokens, diverges } = self.resume(&rest[0], index, depth + 1);
                let so_far = Code::new(quote!(#locals #items #tokens), diverges);
                self.finish_block(label.as_ref(), so_far, &rest[1..])
            }
            Kind::Let { binding, value, id } => {
                let code = self.resume(value, index, depth);
                self.bind(binding, value, *id, code)
            }
            Kind::LetElse { otherwise, .. } => {
                let otherwise = self.resume(otherwise, index, depth).tokens;
                Code::new(quote!(__lowered::never(#otherwise);), true)
            }
            Kind::If { otherwise: Some(otherwise), .. } if holds(otherwise) => {
                self.resume(otherwise, index, depth)
            }
            Kind::If { then, .. } => self.resume_branch(then, index, depth),
            Kind::Match { arms, .. } => {
                let arm = arms.iter().take_while(|(_, body)| !holds(body)).count();
                self.resume_branch(&arms[arm].1, index, depth)
            }
            Kind::Loop { label: own, body } => {
                // The rest of this round comes first, in two blocks that stand in for the loop.
                let round = self.resume(body, index, depth);
                let [done, next] = ["done", "next"].map(|it| label(&format!("{it}{}", own.ident)));
                let goes_on = !round.diverges || jumps_to(&round.tokens, "continue", own);
                let round = edit_tokens(round.tokens, &mut |tokens| {
                    for (keyword, target) in [("break", &done), ("continue", &next)] {
                        for at in jumps(tokens, keyword, own) {
                            tokens[at] = Ident::new("break", tokens[at].span()).into();
                            tokens[at + 2] = target.ident.clone().into();
                        }
                    }
                });
                let later = if goes_on { self.enter(node) } else { Code::new(quote!(), true) };
                let diverges = later.diverges && !jumps_to(&round, "break", &done);
                let later = later.tokens;
                Code::new(quote!(#done: { #next: #round; #later }), diverges)
            }
            Kind::Plain { .. } | Kind::Item { .. } => unreachable!("it holds no await"),
        }
    }

    /// Resumes code that has the bindings of a condition or a pattern in scope.
    fn resume_branch(&mut self, branch: &Node, index: usize, depth: usize) -> Code {
        let locals = self.restore(index, depth);
        let Code { tokens, diverges } = self.resume(branch, index, depth + 1);
        Code::new(quote!({ #locals #tokens }), diverges)
    }

    fn finish_block(&mut self, label: Option<&Lifetime>, so_far: Code, rest: &[Node]) -> Code {
        let Code { mut tokens, mut diverges } = so_far;
        let mut left_out = TokenStream::new();
        for statement in rest {
            if diverges && !self.keep_dead_code {
                // A macro is not in scope before its definition, where it would hide another.
                if let Kind::Item { tokens, is_macro: false } = &statement.kind {
                    left_out.extend(tokens.clone());
                }
            } else {
                let code = self.enter(statement);
                tokens.extend(code.tokens);
                diverges |= code.diverges;
            }
        }
        let diverges = diverges && !label.is_some_and(|label| jumps_to(&tokens, "break", label));
        let label = label.into_iter();
        Code::new(quote!(#(#label:)* { #left_out #tokens }), diverges)
    }

    /// Most copies hold only some branches of an initialiser, so a witness supplies its type.
    fn bind(&mut self, binding: &TokenStream, value: &Node, id: usize, code: Code) -> Code {
        let Code { mut tokens, diverges } = code;
        if !is_await(value) {
            let witness = value_witness(id);
            tokens = quote!(__lowered::same_type(#witness, #tokens));
            self.witnesses.insert(witness);
        }
        Code::new(quote!(#binding = #tokens;), diverges)
    }

    /// Saves the wait and the locals, and leaves. The runtime then calls again, to poll the wait.
    fn pause(&mut self, index: usize, wait: &Expr) -> Code {
        // The first copy checks the types and fixes them. The others are kept cheap to compile.
        let (is_first, span) = (self.reached.insert(index), self.spans[index]);
        let (state, made, step) = (private("state"), private("wait"), label("step"));
        let wait = if is_first { checked_wait(wait, span) } else { quote!(#wait) };
        let kept = self.saved(index).map(|Local { name, .. }| {
            if is_first { checked("kept", name, name.span()) } else { quote!(#name) }
        });
        let values: Vec<_> = [quote!(#made)].into_iter().chain(kept).collect();
        let paused = self.state(index + 1, &values);
        // What follows `break` is not borrow-checked, but it does decide types.
        let unsaved = self.locals[index].iter().filter(|local| !local.saved);
        let types = unsaved.filter(|it| self.witnesses.insert(local_witness(it))).map(tie_type);
        let output = self.keep_dead_code.then(|| quote_spanned!(span=> __lowered::awaited(#made)));
        let tokens = quote!({
            let #made = #wait;
            *#state = __lowered::Some(#paused);
            break #step;
            #(#types)*
            #output
        });
        Code::new(tokens, true)
    }

    /// Declares again the locals of the scope at `depth`.
    fn restore(&self, index: usize, depth: usize) -> TokenStream {
        let locals = self.locals[index].iter().filter(|local| local.depth == depth);
        let declarations = locals.map(|local @ Local { name, .. }| {
            if local.saved {
                let slot = slot_name(local);
                quote!(let mut #name = #slot;)
            } else {
                let tie = tie_type(local);
                quote!(let mut #name; if false { __lowered::lost(); #tie })
            }
        });
        declarations.collect()
    }
}

fn list(values: &[TokenStream]) -> TokenStream {
    values.iter().rfold(quote!(()), |rest, value| quote!(__lowered::Slot(#value, #rest)))
}

/// Wraps `inner` in the path to one of `count` leaves of a balanced tree.
fn leaf(position: usize, count: usize, inner: TokenStream) -> TokenStream {
    let half = count / 2;
    if half == 0 {
        inner
    } else if position < half {
        let inner = leaf(position, half, inner);
        quote!(__lowered::First(#inner))
    } else {
        let inner = leaf(position - half, count - half, inner);
        quote!(__lowered::Second(#inner))
    }
}

fn is_await(node: &Node) -> bool {
    matches!(node.kind, Kind::Await { .. })
}

fn items(statements: &[Node]) -> TokenStream {
    let item = |node: &Node| {
        if let Kind::Item { tokens, .. } = &node.kind { Some(tokens.clone()) } else { None }
    };
    statements.iter().filter_map(item).collect()
}

fn output_name(span: Span) -> Ident {
    format_ident!("__output", span = span)
}

fn slot_name(local: &Local) -> Ident {
    private(&format!("slot{}", local.id))
}

fn value_witness(id: usize) -> Ident {
    private(&format!("value_type{id}"))
}

fn local_witness(local: &Local) -> Ident {
    private(&format!("local_type{}", local.id))
}

fn tie_type(local: &Local) -> TokenStream {
    let (witness, name) = (local_witness(local), &local.name);
    quote!(__lowered::same_type(#witness, #name);)
}

/// Where `keyword 'label` starts among `tokens`.
fn jumps(tokens: &[TokenTree], keyword: &str, label: &Lifetime) -> Vec<usize> {
    let name = label.ident.to_string();
    let is_jump =
        |&at: &usize| is_word(tokens.get(at), keyword) && is_word(tokens.get(at + 2), &name);
    (0..tokens.len()).filter(is_jump).collect()
}

fn jumps_to(code: &TokenStream, keyword: &str, label: &Lifetime) -> bool {
    let tokens: Vec<_> = code.clone().into_iter().collect();
    let within = |token: &TokenTree| matches!(token, TokenTree::Group(group) if jumps_to(&group.stream(), keyword, label));
    !jumps(&tokens, keyword, label).is_empty() || tokens.iter().any(within)
}

#[cfg(test)]
mod tests {
    use super::super::cfg::Cfg;
    use super::super::testing::{flattened, text};
    use super::super::{locals, tree};
    use super::*;

    fn step(code: &str) -> String {
        let mut body = flattened(code);
        let locals = locals::analyse(&mut body, &Cfg::default());
        let (tree, spans) = tree::build(&body);
        text(Machine::new(&locals, &spans).step(&tree, &[], |code| code))
    }

    #[test]
    fn positions_are_the_leaves_of_a_balanced_tree_from_left_to_right() {
        let leaves = [0, 1, 2, 3].map(|at| text(leaf(at, 4, quote!(x))).replace("__lowered::", ""));
        assert_eq!(
            leaves,
            ["First(First(x))", "First(Second(x))", "Second(First(x))", "Second(Second(x))"]
        );
        assert_eq!(text(leaf(0, 1, quote!(x))), "x");
    }

    #[test]
    fn code_between_awaits_in_a_row_is_copied_once() {
        let step = step("one(); a.await; two(); b.await; three();");
        assert_eq!(["one()", "two()", "three()"].map(|call| step.matches(call).count()), [1; 3]);
    }

    #[test]
    fn code_after_an_await_that_may_be_skipped_is_in_both_arms() {
        let step = step("if c { a.await; inside(); } after();");
        assert_eq!(["inside()", "after()"].map(|call| step.matches(call).count()), [1, 2]);
    }

    #[test]
    fn an_await_that_nothing_reaches_is_never_polled() {
        let step = step("a.await; return; b.await; dead();");
        assert_eq!(["__poll(", "dead()"].map(|call| step.matches(call).count()), [1, 0]);
    }

    #[test]
    fn the_expansion_grows_about_linearly_with_awaits_in_a_row() {
        let [few, many] = [16, 64].map(|count| step(&"f(); w.await;".repeat(count)).len());
        assert!(many < 6 * few, "{few} and {many}");
    }
}
