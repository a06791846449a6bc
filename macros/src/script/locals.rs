//! Finds the locals that each await must save: those that some path reads before it writes them.

use std::collections::BTreeSet;

use quote::format_ident;
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, Ident, Item, Label, Lifetime, Macro, Pat, Stmt, parse_quote};

use super::macro_input::{captures, visit_arguments, visit_words};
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

/// The locals of each await, in source order. Renames those that an await finds shadowed.
pub(super) fn analyse(body: &mut Block) -> Vec<Vec<Local>> {
    let flow = Flow::of(body, BTreeSet::new());
    let locals = flow.locals();
    let is_shadowed = |pause: &Pause, local: &Local| {
        let inner = pause.scopes.iter().flatten().filter(|&&other| other > local.id);
        inner.map(|&other| &flow.variables[other]).any(|other| other.written == local.name.unraw())
    };
    let shadowed: BTreeSet<_> = (flow.pauses.iter().zip(&locals))
        .flat_map(|(pause, locals)| locals.iter().filter(move |local| is_shadowed(pause, local)))
        .map(|local| local.id)
        .collect();
    if shadowed.is_empty() { locals } else { Flow::of(body, shadowed).locals() }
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
struct Flow {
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

impl Flow {
    fn of(body: &mut Block, to_rename: BTreeSet<usize>) -> Self {
        let mut flow = Self { to_rename, ..Self::default() };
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
        self.scopes.push(Vec::new());
        visit(self);
        self.scopes.pop();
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
        if let Some(variable) = self.resolve(name) {
            variable.reads.push(point);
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

    /// Returns `let` statements that lend renamed variables to format strings under their old names.
    fn macro_call(&mut self, call: &mut Macro) -> Vec<Stmt> {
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

impl VisitMut for Flow {
    fn visit_block_mut(&mut self, block: &mut Block) {
        self.scoped(|flow| visit_mut::visit_block_mut(flow, block));
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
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
            Stmt::Item(_) => {}
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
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
                let ends = it.arms.iter_mut().map(|arm| {
                    self.here = tested;
                    self.scoped(|flow| visit_mut::visit_arm_mut(flow, arm));
                    self.here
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
                    self.variables.push(Variable {
                        written,
                        name,
                        declared,
                        reads,
                        writes,
                        is_text,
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
        let before = as_name(&field.expr).cloned();
        self.visit_expr_mut(&mut field.expr);
        if as_name(&field.expr) != before.as_ref() {
            field.colon_token.get_or_insert_default();
        }
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        self.visit_pat_mut(&mut field.pat);
        if !self.to_rename.is_empty() {
            field.colon_token.get_or_insert_default();
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}
