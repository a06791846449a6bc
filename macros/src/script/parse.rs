//! Reads a script's signature, and checks what can be checked before lowering.

use proc_macro2::{Span, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{
    Block, Expr, FnArg, Generics, Ident, Item, LitStr, Macro, PatType, ReceiverKind, ReturnType,
    Signature, Stmt, Type, parse_quote,
};

use super::macro_input::{as_string, visit_words};
use super::syntax::{HOST, as_name, block_of, checked, is_async};
use super::version::Version;
use crate::report::Report;
use crate::tokens::{edit_tokens, is_punct, is_word};

/// An `async fn` to lower.
pub(super) struct Function {
    /// The name that stands for `self`, in an ability.
    pub(super) host: Option<Ident>,
    pub(super) context: PatType,
    pub(super) arguments: Vec<PatType>,
    pub(super) output: Type,
    /// The items declared at the top level of the body, which all copies of the body share.
    pub(super) items: Vec<Stmt>,
    pub(super) body: Block,
    pub(super) version: Version,
}

impl Function {
    pub(super) fn activate(
        signature: &Signature,
        body: Block,
        report: &mut Report,
    ) -> Option<Self> {
        let host = signature
            .receiver()
            .filter(|receiver| matches!(receiver.kind, ReceiverKind::Reference(_, _, Some(_))));
        let host = host.map(|receiver| Ident::new(HOST, receiver.self_token.span));
        let is_right = signature.asyncness.is_some()
            && host.is_some()
            && signature.inputs.len() == 2
            && signature.generics.params.is_empty()
            && matches!(signature.output, ReturnType::Type(..));
        let function = Self::new(host, signature, body, report).filter(|_| is_right);
        if function.is_none() {
            let form = "async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome";
            report.error(signature, format!("write this as `{form}`"));
        }
        function
    }

    pub(super) fn helper(signature: &Signature, body: Block, report: &mut Report) -> Option<Self> {
        let function = Self::new(None, signature, body, report);
        let Some(function) = function else {
            let message = "a helper takes the context first: `cx: &mut AbilityContext<'_>`";
            report.error(&signature.ident, message);
            return None;
        };
        if signature.asyncness.is_none() {
            report.error(signature.fn_token, "a helper is an `async fn`; add `async`");
        }
        for argument in function.arguments.iter().filter(|it| is_reference(&it.ty)) {
            let message = "a helper's arguments are saved with it, so they cannot be references; \
                           pass this by value";
            report.error(&argument.ty, message);
        }
        Some(function)
    }

    fn new(
        host: Option<Ident>,
        signature: &Signature,
        mut body: Block,
        report: &mut Report,
    ) -> Option<Self> {
        let mut typed = signature.inputs.iter().filter_map(|input| match input {
            FnArg::Typed(typed) => Some(typed.clone()),
            FnArg::Receiver(_) => None,
        });
        let context = typed.next().filter(|context| is_reference(&context.ty))?;
        let arguments: Vec<_> = typed.collect();
        let patterns: Vec<_> = arguments.iter().map(|argument| &*argument.pat).collect();
        let version = Version::of(&patterns, &body);
        let helper = host.is_none().then_some(&signature.ident);
        Prepare { helper, report }.visit_block_mut(&mut body);
        let is_shared = |statement: &Stmt| matches!(statement, Stmt::Item(item) if !matches!(item, Item::Macro(_)));
        let items = body.stmts.extract_if(.., |statement| is_shared(statement)).collect();
        Some(Self { host, context, arguments, output: output(signature), items, body, version })
    }

    /// Stands in for a function with errors, so that its uses cause no more.
    pub(super) fn stub(rt: &syn::Path, output: Type) -> Self {
        Self {
            host: None,
            context: parse_quote!(_: &mut #rt::AbilityContext<'_>),
            arguments: Vec::new(),
            output,
            items: Vec::new(),
            body: block_of(vec![Stmt::Expr(parse_quote!(__lowered::lost()), None)]),
            version: Version::default(),
        }
    }

    /// The function as written, with a plain call for each `.await`. It is never run: rustc checks
    /// and lints it, and editors complete in it.
    pub(super) fn as_written(&self) -> proc_macro2::TokenStream {
        let Self { host, context, arguments, output, items, body, .. } = self;
        let (host, mut body) = (host.iter(), body.clone());
        Blocking.visit_block_mut(&mut body);
        quote! {
            #(#items)*
            let _ = |#(#[allow(unused_variables)] #host: &mut Self,)* #context, #(#arguments),*|
                -> #output #body;
        }
    }
}

pub(super) fn output(signature: &Signature) -> Type {
    match &signature.output {
        ReturnType::Type(_, output) => (**output).clone(),
        ReturnType::Default => parse_quote!(()),
    }
}

fn is_reference(ty: &Type) -> bool {
    match ty {
        Type::Group(group) => is_reference(&group.elem),
        other => matches!(other, Type::Reference(_)),
    }
}

/// Turns each `impl Trait` among the arguments into a type parameter, which can be named.
pub(super) fn name_impl_traits(signature: &mut Signature) {
    struct Namer<'a>(&'a mut Generics);

    impl VisitMut for Namer<'_> {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            visit_mut::visit_type_mut(self, ty);
            if let Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) = ty {
                let name = format_ident!("Impl{}", self.0.params.len(), span = Span::mixed_site());
                self.0.params.push(parse_quote!(#name: #bounds));
                *ty = parse_quote!(#name);
            }
        }
    }

    for input in &mut signature.inputs {
        Namer(&mut signature.generics).visit_fn_arg_mut(input);
    }
}

/// Renames `self`, and rejects recursion and awaits in macro calls.
struct Prepare<'a> {
    helper: Option<&'a Ident>,
    report: &'a mut Report,
}

impl VisitMut for Prepare<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Path(path) if path.path.is_ident("self") => {
                rename(&mut path.path.segments[0].ident)
            }
            Expr::Await(wait) => self.reject_recursion(&wait.base),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Item(Item::Macro(definition)) => self.visit_macro_mut(&mut definition.mac),
            Stmt::Item(_) => {}
            _ => visit_mut::visit_stmt_mut(self, statement),
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        visit_words(call, rename);
        let name = call.path.to_token_stream().to_string().replace(' ', "");
        call.tokens = edit_tokens(call.tokens.clone(), &mut |tokens| {
            for pair in tokens.windows(2) {
                if is_punct(pair.first(), '.') && is_word(pair.last(), "await") {
                    let message = format!(
                        "a script cannot await inside a macro call; await first: \
                         `let value = ….await;`, then `{name}!(… value …)`"
                    );
                    self.report.error(&pair[1], message);
                }
            }
            for token in tokens {
                if let Some(text) = as_string(token).filter(|text| text.value().contains("{self")) {
                    let renamed = (text.value().replace("{self:", &format!("{{{HOST}:")))
                        .replace("{self}", &format!("{{{HOST}}}"));
                    *token = TokenTree::Literal(LitStr::new(&renamed, text.span()).token());
                }
            }
        });
    }
}

impl Prepare<'_> {
    fn reject_recursion(&mut self, wait: &Expr) {
        match wait {
            Expr::Call(call) if self.helper.is_some() && as_name(&call.func) == self.helper => {
                let message = "a helper cannot await itself, since its state would have no fixed \
                               size; use a loop";
                self.report.error(&call.func, message);
            }
            Expr::MethodCall(race) if race.method == "or" => {
                self.reject_recursion(&race.receiver);
                race.args.iter().for_each(|rival| self.reject_recursion(rival));
            }
            _ => {}
        }
    }
}

fn rename(word: &mut Ident) {
    if word == "self" {
        *word = Ident::new(HOST, word.span());
    }
}

struct Blocking;

impl VisitMut for Blocking {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if is_async(expr) {
            return;
        }
        visit_mut::visit_expr_mut(self, expr);
        if let Expr::Await(syn::ExprAwait { attrs, base, await_token, .. }) = expr {
            let wait = checked_wait(base, await_token.span);
            *expr = Expr::Verbatim(
                quote_spanned!(await_token.span=> #(#attrs)* __lowered::awaited(#wait)),
            );
        }
    }

    /// A dropped result is underlined from the start of the wait, as rustc would.
    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        let Stmt::Expr(expr @ Expr::Await(_), Some(_)) = statement else {
            return visit_mut::visit_stmt_mut(self, statement);
        };
        let start = expr.to_token_stream().into_iter().next();
        self.visit_expr_mut(expr);
        let mut tokens: Vec<_> = expr.to_token_stream().into_iter().collect();
        start.into_iter().for_each(|start| tokens[0].set_span(start.span()));
        *expr = Expr::Verbatim(tokens.into_iter().collect());
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}

/// Leaves out parentheses, which rustc would call needless around an argument.
pub(super) fn checked_wait(wait: &Expr, span: Span) -> proc_macro2::TokenStream {
    match wait {
        Expr::Paren(inner) => checked_wait(&inner.expr, span),
        _ => checked("wait", wait, span),
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{block, text};
    use super::*;

    const ACTIVATE: &str = "async fn activate(&mut self, cx: &mut C) -> Outcome";

    type Reader = fn(&Signature, Block, &mut Report) -> Option<Function>;

    fn read(reader: Reader, signature: &str, body: &str) -> (Option<Function>, Vec<String>) {
        let mut report = Report::default();
        (reader(&syn::parse_str(signature).unwrap(), block(body), &mut report), report.messages())
    }

    #[test]
    fn activate_has_one_form() {
        assert_eq!(read(Function::activate, ACTIVATE, "").1, [""; 0]);
        for (right, wrong) in [
            ("async ", ""),
            ("&mut self", "&self"),
            ("&mut C", "C"),
            ("&mut C", "&mut C, more: u8"),
            ("activate", "activate<T>"),
            ("-> Outcome", ""),
        ] {
            let (function, errors) = read(Function::activate, &ACTIVATE.replace(right, wrong), "");
            assert!(function.is_none() && errors.len() == 1, "{right} as {wrong}");
        }
    }

    #[test]
    fn self_is_renamed_even_in_macros_and_items_are_set_apart_with_theirs() {
        let body = "self.a; impl B { fn f(self) { self } } m!(\"{self:?}\", self.c);";
        let function = read(Function::activate, ACTIVATE, body).0.unwrap();
        assert_eq!(text(function.body), "{self_.a;m!(\"{self_:?}\",self_.c);}");
        assert_eq!(text(&function.items[0]), "implB{fnf(self){self}}");
    }

    #[test]
    fn a_helper_that_could_not_be_saved_gets_one_error() {
        for (signature, body, error) in [
            ("async fn f(a: u8)", "", "takes the context first"),
            ("fn f(cx: &mut C)", "", "add `async`"),
            ("async fn f(cx: &mut C, a: &u8)", "", "cannot be references"),
            ("async fn f(cx: &mut C)", "w.or(f(cx)).await;", "cannot await itself"),
            ("async fn f(cx: &mut C)", "m!(g(w.await));", "inside a macro call"),
        ] {
            let errors = read(Function::helper, signature, body).1;
            assert!(matches!(&errors[..], [only] if only.contains(error)), "{error}: {errors:?}");
        }
    }
}
