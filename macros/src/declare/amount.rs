//! Explains amounts that rustc would refuse only in terms of the macros' own types.

use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, ExprCall, Ident, Lit, UnOp};

use crate::args::ungroup;
use crate::report::Report;

const MODIFIERS: &[&str] = &["add", "add_percent", "add_final", "multiply", "divide", "set_to"];
const COSTS: &[&str] = &["spend", "spend_item", "number"];
const MAGNITUDES: &[&str] = &["of_source", "of_target", "of_item", "by_level"];

/// The declared type, and those of its fields that stand for magnitudes.
#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    pub(super) name: &'a Ident,
    pub(super) amounts: &'a [Ident],
}

impl Owner<'_> {
    fn has_amount(self, constant: &Ident) -> bool {
        self.amounts.iter().any(|field| *constant == field.unraw().to_string().to_uppercase())
    }
}

/// Refuses a bare number of the wrong sort, of which rustc could only say that `Convert` lacks a method.
pub(super) fn check_literal(value: &Expr, needs_unit: bool, report: &mut Report) -> Option<()> {
    let (sign, unsigned) = match ungroup(value.clone()) {
        Expr::Unary(negated) if matches!(negated.op, UnOp::Neg(_)) => ("-", ungroup(*negated.expr)),
        other => ("", other),
    };
    let Expr::Lit(literal) = unsigned else { return Some(()) };
    let float = match &literal.lit {
        Lit::Int(int) if needs_unit || int.suffix() != "f32" => {
            format!("{sign}{}.0", int.base10_digits())
        }
        Lit::Float(float) if needs_unit => format!("{sign}{}", float.base10_digits()),
        _ => return Some(()),
    };
    if needs_unit {
        report.error(value, format!("a span of time needs a unit; write `secs({float})`"));
    } else {
        report.error(value, format!("expected a float; write `{float}`"));
    }
    None
}

/// Reports the first mistake in `value`, which is bound for the method `conversion` of `Convert`.
pub(super) fn check(
    value: &Expr,
    conversion: &str,
    owner: Owner<'_>,
    report: &mut Report,
) -> Option<()> {
    check_literal(value, conversion == "timing", report)?;
    let mut search = Search { owner, mistake: None };
    match ungroup(value.clone()) {
        Expr::Call(call) if conversion == "cost" && calls(&call, MODIFIERS) => {
            search.note(value, "a cost is not a modifier; write `spend(attribute, amount)`");
        }
        Expr::Call(call) if calls(&call, MODIFIERS) || calls(&call, COSTS) => {
            call.args.last().map_or(Some(()), |amount| check_literal(amount, false, report))?;
        }
        text if is_text(&text) => search.note(value, "to name a row of tuning, write `row(\"…\")`"),
        _ => {}
    }
    search.visit_expr(value);
    let Some((place, cure)) = search.mistake else { return Some(()) };
    report.error(place, cure);
    None
}

fn calls(call: &ExprCall, names: &[&str]) -> bool {
    let Expr::Path(function) = &*call.func else { return false };
    names.iter().any(|name| function.path.is_ident(name))
}

fn is_text(value: &Expr) -> bool {
    matches!(value, Expr::Lit(literal) if matches!(literal.lit, Lit::Str(_)))
}

struct Search<'a> {
    owner: Owner<'a>,
    mistake: Option<(Expr, &'static str)>,
}

impl Search<'_> {
    fn note(&mut self, place: &Expr, cure: &'static str) {
        self.mistake.get_or_insert_with(|| (place.clone(), cure));
    }

    fn is_magnitude(&self, value: &Expr) -> bool {
        match value {
            Expr::Call(call) if calls(call, &["row"]) => call.args.first().is_some_and(is_text),
            Expr::Call(call) => calls(call, MAGNITUDES),
            Expr::MethodCall(call) if call.method == "times" || call.method == "plus" => {
                self.is_magnitude(&call.receiver)
            }
            Expr::Paren(inner) => self.is_magnitude(&inner.expr),
            Expr::Group(inner) => self.is_magnitude(&inner.expr),
            Expr::Path(constant) => {
                let names: Vec<_> = constant.path.segments.iter().map(|part| &part.ident).collect();
                matches!(names[..], [owner, name] if owner == self.owner.name && self.owner.has_amount(name))
            }
            _ => false,
        }
    }
}

impl Visit<'_> for Search<'_> {
    fn visit_expr(&mut self, value: &Expr) {
        match value {
            Expr::Unary(sign)
                if matches!(sign.op, UnOp::Neg(_)) && self.is_magnitude(&sign.expr) =>
            {
                self.note(value, "a magnitude has no `-`; put `.times(-1.0)` after it");
            }
            Expr::Binary(sum)
                if matches!(
                    sum.op,
                    BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_)
                ) && (self.is_magnitude(&sum.left) || self.is_magnitude(&sum.right)) =>
            {
                let cure = "a magnitude has no operators; use `.times(n)`, `.plus(n)` or `computed(function)`";
                self.note(value, cure);
            }
            Expr::Call(call)
                if calls(call, &["secs"]) && call.args.iter().any(|arg| self.is_magnitude(arg)) =>
            {
                self.note(value, "a magnitude counts seconds by itself; remove `secs`");
            }
            // These hold ordinary code, where rustc's own words are right.
            Expr::Closure(_) | Expr::Block(_) => {}
            _ => visit::visit_expr(self, value),
        }
    }
}
