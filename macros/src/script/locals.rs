//! Finds the locals that each await must save: those that some path reads before it writes them.

use std::collections::BTreeSet;

use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, Ident, Item, Label, Lifetime, Macro, Pat, Stmt, parse_quote};

use super::cfg::Cfg;
use super::macro_input::{
    captures, visit_arguments, visit_rules, visit_statements, visit_words, words,
};
use super::syntax::{as_name, is_panic, is_text, is_variable};

/// A local that the code after an await names.
pub(super) struct Local {
    pub(super) id: usize,
    pub(super) name: Ident,
    /// How many blocks, `if` branches and match arms lie around it.
    pub(super) depth: usize,
    /// Whether its value is needed. If not, it only has to be declared again.
    pub(super) saved: bool,
    /// It is plainly a `&str`.
    pub(super) is_text: bool,
}

/// The locals of each await, in source order. Renames those that could not all be declared again
/// at once: one that an await finds shadowed, and one that an earlier macro would then see.
pub(super) fn analyse(body: &mut Block, cfg: &Cfg) -> Vec<Vec<Local>> {
    let flow = Flow::of(body, cfg, BTreeSet::new());
    let locals = flow.locals();
    let is_shadowed = |pause: &Pause, local: &Local| {
        let inner = pause.scopes.iter().flatten().filter(|&&other| other > local.id);
        let mut inner = inner.map(|&other| &flow.variables[other]);
        flow.variables[local.id].follows_namesake
            || inner.any(|it| it.written == local.name.unraw())
    };
    let shadowed: BTreeSet<_> = (flow.pauses.iter().zip(&locals))
        .flat_map(|(pause, locals)| locals.iter().filter(move |local| is_shadowed(pause, local)))
        .map(|local| local.id)
        .collect();
    if shadowed.is_empty() { locals } else { Flow::of(body, cfg, shadowed).locals() }
}

/// A point in the control-flow graph. Points are numbered in source order.
type Point = usize;

struct Variable {
    written: Ident,
    name: Ident,
    declared: Point,
    reads: Vec<Point>,
    writes: Vec<Point>,
    is_text: bool,
    /// An earlier `macro_rules!` means something else by its name.
    follows_namesake: bool,
}

/// A `macro_rules!` in the body. Its names mean what they do where it is defined.
struct LocalMacro {
    name: Ident,
    words: Vec<Ident>,
    /// The variables that a call reads.
    variables: Vec<usize>,
    /// The names in it that are not variables, such as those of functions.
    others: Vec<Ident>,
}

struct Pause {
    point: Point,
    scopes: Vec<Vec<usize>>,
    loops: Vec<Point>,
}

struct Target {
    label: Option<Lifetime>,
    /// Where `continue` goes, if it is a loop.
    start: Option<Point>,
    exits: Vec<Point>,
}

#[derive(Default)]
struct Flow<'a> {
    /// `None` within code that is switched off.
    cfg: Option<&'a Cfg>,
    macros: Vec<LocalMacro>,
    /// The names that were read, but are not variables.
    others: Vec<Ident>,
    predecessors: Vec<Vec<Point>>,
    here: Point,
    variables: Vec<Variable>,
    scopes: Vec<Vec<usize>>,
    targets: Vec<Target>,
    pauses: Vec<Pause>,
    to_rename: BTreeSet<usize>,
    /// Inside a closure or a macro call, which may not run its code.
    uncertain: bool,
    /// In a later alternative of an or-pattern, whose names the first one declared.
    repeating: bool,
}

impl<'a> Flow<'a> {
    fn of(body: &mut Block, cfg: &'a Cfg, to_rename: BTreeSet<usize>) -> Self {
        let mut flow = Self { cfg: Some(cfg), to_rename, ..Self::default() };
        flow.join(Vec::new());
        flow.visit_block_mut(body);
        flow
    }

    fn locals(&self) -> Vec<Vec<Local>> {
        let live: Vec<_> = self.variables.iter().map(|it| self.live_points(it)).collect();
        let locals_at = |pause: &Pause| {
            let scopes = pause.scopes.iter().enumerate();
            let in_scope = scopes.flat_map(|(depth, ids)| ids.iter().map(move |&id| (depth, id)));
            let named = in_scope.filter_map(|(depth, id)| {
                let Variable { name, declared, reads, writes, is_text, .. } = &self.variables[id];
                let from = pause.loops.iter().find(|&start| start > declared);
                let is_named =
                    reads.iter().chain(writes).any(|at| at > from.unwrap_or(&pause.point));
                let saved = live[id].contains(&pause.point);
                is_named.then(|| Local { id, name: name.clone(), depth, saved, is_text: *is_text })
            });
            named.collect()
        };
        self.pauses.iter().map(locals_at).collect()
    }

    fn live_points(&self, variable: &Variable) -> BTreeSet<Point> {
        let (mut live, mut open) = (BTreeSet::new(), variable.reads.clone());
        while let Some(point) = open.pop() {
            if point > variable.declared && !variable.writes.contains(&point) && live.insert(point)
            {
                open.extend(&self.predecessors[point]);
            }
        }
        live
    }

    /// Moves on to a new point, which is reached from `sources`.
    fn join(&mut self, sources: Vec<Point>) -> Point {
        self.here = self.predecessors.len();
        self.predecessors.push(sources);
        self.here
    }

    fn advance(&mut self) -> Point {
        self.join(vec![self.here])
    }

    fn dead_end(&mut self) {
        self.join(Vec::new());
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let macros = self.macros.len();
        self.scopes.push(Vec::new());
        visit(self);
        self.scopes.pop();
        self.macros.truncate(macros);
    }

    /// Visits `code` if a `#[cfg]` removes it, and says whether one does.
    ///
    /// It is a branch that leads nowhere. So it declares, assigns and skips nothing, but what it
    /// reads is saved, and builds that differ only in such code agree on the state.
    fn switched_off<T: ToTokens>(&mut self, code: &mut T, visit: fn(&mut Self, &mut T)) -> bool {
        let Some(cfg) = self.cfg.take_if(|cfg| cfg.removes(code)) else { return false };
        let before = self.here;
        self.scoped(|flow| visit(flow, code));
        self.join(vec![before]);
        self.cfg = Some(cfg);
        true
    }

    fn optional(&mut self, visit: impl FnOnce(&mut Self)) {
        let before = self.here;
        visit(self);
        self.join(vec![before, self.here]);
    }

    fn uncertain(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.uncertain, true);
        self.optional(|flow| flow.scoped(visit));
        self.uncertain = outer;
    }

    /// Finds the variable that `name` means here, and gives `name` that variable's new spelling.
    fn resolve(&mut self, name: &mut Ident) -> Option<&mut Variable> {
        let written = name.unraw();
        let in_scope = self.scopes.iter().flatten();
        let id = in_scope.copied().rfind(|&id| self.variables[id].written == written)?;
        if self.to_rename.contains(&id) {
            *name = format_ident!("{written}__{id}", span = name.span());
        }
        Some(&mut self.variables[id])
    }

    fn read(&mut self, name: &mut Ident) {
        let point = self.advance();
        match self.resolve(name) {
            Some(variable) => variable.reads.push(point),
            None => self.others.push(name.unraw()),
        }
    }

    fn assign(&mut self, place: &mut Expr) {
        let is_whole = as_name(place).is_some() && !self.uncertain;
        match place {
            Expr::Path(path) if is_whole => {
                let point = self.advance();
                if let Some(variable) = self.resolve(&mut path.path.segments[0].ident) {
                    variable.writes.push(point);
                }
            }
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. }) => {
                elems.iter_mut().for_each(|part| self.assign(part));
            }
            _ => self.visit_expr_mut(place),
        }
    }

    fn breakable(&mut self, label: &Option<Label>, is_loop: bool, visit: impl FnOnce(&mut Self)) {
        let start = self.advance();
        let label = label.as_ref().map(|label| label.name.clone());
        self.targets.push(Target { label, start: is_loop.then_some(start), exits: Vec::new() });
        visit(self);
        let mut exits = self.targets.pop().map(|target| target.exits).unwrap_or_default();
        if is_loop { &mut self.predecessors[start] } else { &mut exits }.push(self.here);
        self.join(exits);
    }

    fn jump(&mut self, label: &Option<Lifetime>, continues: bool) {
        let is_meant = |it: &&mut Target| {
            if label.is_some() { it.label == *label } else { it.start.is_some() }
        };
        match self.targets.iter_mut().rfind(is_meant) {
            Some(Target { start: Some(start), .. }) if continues => {
                self.predecessors[*start].push(self.here);
            }
            Some(target) => target.exits.push(self.here),
            None => {}
        }
    }

    /// A `while` or `for` loop, which may end once `head` has run. It holds no await.
    fn conditional_loop(
        &mut self,
        label: &Option<Label>,
        body: &mut Block,
        head: impl FnOnce(&mut Self),
    ) {
        self.breakable(label, true, |flow| {
            flow.scoped(|flow| {
                head(flow);
                flow.jump(&None, false);
                flow.visit_block_mut(body);
            });
        });
    }

    fn define_macro(&mut self, name: Ident, definition: &mut Macro) {
        let (before, start) = (self.here, self.advance());
        let words = words(definition.tokens.clone());
        let known = self.others.len();
        // Its jumps happen where it is called.
        let targets = std::mem::take(&mut self.targets);
        visit_rules(definition, |rule| {
            self.uncertain(|flow| {
                if !visit_statements(rule, |block| flow.visit_block_mut(block)) {
                    let aliases = flow.macro_call(rule);
                    if !aliases.is_empty() {
                        let tokens = &rule.tokens;
                        rule.tokens = quote!({ #(#aliases)* #tokens });
                    }
                }
            });
        });
        self.targets = targets;
        let mut variables: Vec<_> = self.scopes.concat();
        variables
            .retain(|&id| self.variables[id].reads.extract_if(.., |at| *at > start).count() > 0);
        let others = self.others.split_off(known);
        self.macros.push(LocalMacro { name, words, variables, others });
        self.join(vec![before]);
    }

    /// Reads the variables of each local macro that `call` names, and of those that they name.
    fn call_local_macros(&mut self, call: &Macro) {
        let (mut open, mut called) = (words(call.to_token_stream()), BTreeSet::new());
        let point = self.advance();
        while let Some(word) = open.pop() {
            let found = self.macros.iter().rposition(|it| it.name == word);
            let Some(index) = found.filter(|&index| called.insert(index)) else { continue };
            let LocalMacro { words, variables, .. } = &self.macros[index];
            variables.iter().for_each(|&id| self.variables[id].reads.push(point));
            open.extend_from_slice(words);
        }
    }

    /// Returns `let` statements that lend renamed variables to format strings under their old names.
    fn macro_call(&mut self, call: &mut Macro) -> Vec<Stmt> {
        if !self.macros.is_empty() {
            self.call_local_macros(call);
        }
        let mut aliases = Vec::new();
        for captured in captures(call.tokens.clone()) {
            let mut name = captured.clone();
            self.read(&mut name);
            if name != captured {
                aliases.push(parse_quote!(let #captured = &#name;));
            }
        }
        if !visit_arguments(call, |argument| self.uncertain(|flow| flow.visit_expr_mut(argument))) {
            visit_words(call, |word| self.read(word));
        }
        if is_panic(call) {
            self.dead_end();
        }
        aliases
    }
}

impl VisitMut for Flow<'_> {
    fn visit_block_mut(&mut self, block: &mut Block) {
        self.scoped(|flow| visit_mut::visit_block_mut(flow, block));
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        if self.switched_off(statement, Self::visit_stmt_mut) {
            return;
        }
        match statement {
            Stmt::Local(local) => {
                if let Some(init) = &mut local.init {
                    self.visit_expr_mut(&mut init.expr);
                    if let Some((_, otherwise)) = &mut init.diverge {
                        let matched = self.here;
                        self.visit_expr_mut(otherwise);
                        self.join(vec![matched]);
                    }
                }
                let first = self.variables.len();
                self.visit_pat_mut(&mut local.pat);
                if let [variable] = &mut self.variables[first..] {
                    variable.is_text = local.init.as_ref().is_some_and(|it| is_text(&it.expr));
                }
            }
            Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token }) => {
                let aliases = self.macro_call(mac);
                if !aliases.is_empty() {
                    *statement = parse_quote!(#(#attrs)* { #(#aliases)* #mac #semi_token });
                }
            }
            Stmt::Expr(expr, _) => self.visit_expr_mut(expr),
            Stmt::Item(Item::Macro(syn::ItemMacro { ident: Some(name), mac, .. })) => {
                self.define_macro(name.clone(), mac);
            }
            Stmt::Item(_) => {}
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if self.switched_off(expr, Self::visit_expr_mut) {
            return;
        }
        let is_name = as_name(expr).is_some();
        match expr {
            Expr::Path(it) if is_name => self.read(&mut it.path.segments[0].ident),
            Expr::Await(it) if !self.uncertain => {
                self.visit_expr_mut(&mut it.base);
                let loops = self.targets.iter().filter_map(|target| target.start).collect();
                let point = self.advance();
                self.pauses.push(Pause { point, scopes: self.scopes.clone(), loops });
            }
            Expr::Assign(it) => {
                self.visit_expr_mut(&mut it.right);
                self.assign(&mut it.left);
            }
            Expr::Binary(it) if matches!(it.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.visit_expr_mut(&mut it.left);
                self.optional(|flow| flow.visit_expr_mut(&mut it.right));
            }
            Expr::Let(it) => {
                self.visit_expr_mut(&mut it.expr);
                self.visit_pat_mut(&mut it.pat);
            }
            Expr::If(it) => {
                let mut tested = self.here;
                self.scoped(|flow| {
                    flow.visit_expr_mut(&mut it.cond);
                    tested = flow.here;
                    flow.visit_block_mut(&mut it.then_branch);
                });
                let then_end = std::mem::replace(&mut self.here, tested);
                it.else_branch.iter_mut().for_each(|(_, otherwise)| self.visit_expr_mut(otherwise));
                self.join(vec![then_end, self.here]);
            }
            Expr::Match(it) => {
                self.visit_expr_mut(&mut it.expr);
                let tested = self.here;
                let ends = it.arms.iter_mut().filter_map(|arm| {
                    self.here = tested;
                    (!self.switched_off(arm, Self::visit_arm_mut)).then(|| {
                        self.scoped(|flow| flow.visit_arm_mut(arm));
                        self.here
                    })
                });
                let ends = ends.collect();
                self.join(ends);
            }
            Expr::Block(it) if it.label.is_some() => {
                self.breakable(&it.label, false, |flow| flow.visit_block_mut(&mut it.block));
            }
            Expr::Loop(it) => {
                self.breakable(&it.label, true, |flow| flow.visit_block_mut(&mut it.body));
            }
            Expr::While(it) => {
                self.conditional_loop(&it.label, &mut it.body, |flow| {
                    flow.visit_expr_mut(&mut it.cond)
                });
            }
            Expr::ForLoop(it) => {
                self.visit_expr_mut(&mut it.expr);
                self.conditional_loop(&it.label, &mut it.body, |flow| {
                    flow.visit_pat_mut(&mut it.pat)
                });
            }
            Expr::Break(it) => {
                it.expr.iter_mut().for_each(|value| self.visit_expr_mut(value));
                self.jump(&it.label, false);
                self.dead_end();
            }
            Expr::Continue(it) => {
                self.jump(&it.label, true);
                self.dead_end();
            }
            Expr::Return(it) => {
                visit_mut::visit_expr_return_mut(self, it);
                self.dead_end();
            }
            Expr::Closure(_) | Expr::Async(_) => {
                self.uncertain(|flow| visit_mut::visit_expr_mut(flow, expr));
            }
            Expr::Macro(it) => {
                let aliases = self.macro_call(&mut it.mac);
                if !aliases.is_empty() {
                    *expr = parse_quote!({ #(#aliases)* #it });
                }
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        match pattern {
            Pat::Ident(binding) if is_variable(&binding.ident) => {
                if !self.repeating {
                    let (declared, id) = (self.advance(), self.variables.len());
                    let (written, name) = (binding.ident.unraw(), binding.ident.clone());
                    let (reads, writes, is_text) = Default::default();
                    let follows_namesake =
                        self.macros.iter().any(|it| it.others.contains(&written));
                    self.variables.push(Variable {
                        written,
                        name,
                        declared,
                        reads,
                        writes,
                        is_text,
                        follows_namesake,
                    });
                    self.scopes.last_mut().into_iter().for_each(|scope| scope.push(id));
                }
                let repeating = self.repeating;
                if let Some(variable) = self.resolve(&mut binding.ident).filter(|_| !repeating) {
                    variable.name = binding.ident.clone();
                }
                binding.subpat.iter_mut().for_each(|(_, inner)| self.visit_pat_mut(inner));
            }
            Pat::Or(alternatives) => {
                let outer = self.repeating;
                for case in &mut alternatives.cases {
                    self.visit_pat_mut(case);
                    self.repeating = true;
                }
                self.repeating = outer;
            }
            _ => visit_mut::visit_pat_mut(self, pattern),
        }
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        if self.switched_off(field, Self::visit_field_value_mut) {
            return;
        }
        let before = as_name(&field.expr).cloned();
        self.visit_expr_mut(&mut field.expr);
        if as_name(&field.expr) != before.as_ref() {
            field.colon_token.get_or_insert_default();
        }
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        if self.switched_off(field, Self::visit_field_pat_mut) {
            return;
        }
        self.visit_pat_mut(&mut field.pat);
        if !self.to_rename.is_empty() {
            field.colon_token.get_or_insert_default();
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}

#[cfg(test)]
mod tests {
    use super::super::testing::{flattened, text};
    use super::*;

    /// The names that each await saves.
    fn saved(code: &str) -> Vec<String> {
        let names = |locals: Vec<Local>| {
            let saved = locals.into_iter().filter(|local| local.saved);
            saved.map(|local| local.name.to_string()).collect::<Vec<_>>().join(" ")
        };
        analyse(&mut flattened(code), &Cfg::default()).into_iter().map(names).collect()
    }

    #[test]
    fn an_await_saves_the_locals_that_are_read_after_it_in_order_of_declaration() {
        assert_eq!(saved("let (a, b, c) = f(); g(c); w.await; g(b); w.await; g(a);"), ["a b", "a"]);
    }

    #[test]
    fn a_local_that_every_path_assigns_first_is_declared_again_but_not_saved() {
        let mut body = flattened("let mut a = 1; w.await; a = 2; f(a);");
        assert!(matches!(&analyse(&mut body, &Cfg::default())[0][..], [a] if !a.saved));
        assert_eq!(saved("let mut a = 1; w.await; if c { a = 2 } else { a = 3 } f(a);"), [""]);
        assert_eq!(saved("let mut a = 1; w.await; if c { a = 2 } f(a);"), ["a"]);
        assert_eq!(saved("let mut a = 1; w.await; g(|| a = 2); f(a);"), ["a"]);
        assert_eq!(saved("let mut a = 1; w.await; a += 2;"), ["a"]);
    }

    #[test]
    fn a_loop_saves_what_its_next_round_reads() {
        assert_eq!(saved("let a = 1; loop { let b = a; f(b); w.await; }"), ["a"]);
        assert_eq!(saved("for a in b { f(a); w.await; }"), ["__cursor1"]);
    }

    #[test]
    fn a_read_that_the_await_cannot_reach_saves_nothing() {
        assert_eq!(saved("let a = 1; if c { w.await; } else { f(a); }"), [""]);
        assert_eq!(saved("let a = 1; if c { w.await; return; } f(a);"), [""]);
        assert_eq!(saved("let a = 1; w.await; let a = 2; f(a);"), [""]);
    }

    #[test]
    fn reads_in_macros_and_format_strings_count() {
        assert_eq!(saved("let (a, b, c) = f(); w.await; println!(\"{a} c {}\", b);"), ["a b"]);
        assert_eq!(saved("let a = 1; macro_rules! m { () => { a } } w.await; m!();"), ["a"]);
    }

    #[test]
    fn a_capitalised_name_in_a_pattern_is_no_local() {
        assert_eq!(saved("if let (None, a) = f() { w.await; g(None, a); }"), ["a"]);
    }

    #[test]
    fn a_local_that_an_await_finds_shadowed_is_saved_under_another_name() {
        let mut body = flattened("let a = 1; { let a = 2; w.await; f(a); } g(a);");
        let locals = analyse(&mut body, &Cfg::default());
        let [outer, inner] = &locals[0][..] else { panic!("both are needed") };
        assert!(outer.saved && inner.saved && outer.name != inner.name);
        assert!(text(body).ends_with(&format!("f({});}}g({});}}", inner.name, outer.name)));
    }
}
