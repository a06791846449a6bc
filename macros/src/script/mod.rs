//! `#[script]`: lowers an `async fn` to a state that is plain data, and a function that steps it.
//!
//! Once `cfg` knows which code is switched on, `expand` handles the annotated item and `parse` its
//! function. `lower` then runs `jumps`, `flatten`, `locals`, `tree` and `resume`, in that order.

mod cfg;
mod commits;
mod expand;
mod flatten;
mod jumps;
mod locals;
mod lower;
mod macro_input;
mod operands;
mod parse;
mod recover;
mod resume;
mod spawns;
mod syntax;
#[cfg(test)]
mod testing;
mod tree;
mod version;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Item;

use crate::args::Args;
use crate::report::Report;

pub(crate) fn expand(args: TokenStream, tokens: TokenStream) -> TokenStream {
    let mut report = Report::default();
    let (answers, args) = cfg::Answers::take(args);
    let rt = Args::parse(args, &[], &mut report).runtime(&mut report);
    // rustc reports a syntax error better.
    let Some(item) = recover::parse(&tokens) else { return report.beside(tokens) };
    let output = match (answers.settle(&item, &tokens, &rt), item) {
        (Err(question), _) => question,
        (Ok(cfg), Item::Impl(block)) => expand::ability(&rt, block, &cfg, &mut report),
        (Ok(cfg), Item::Fn(function)) => expand::helper(&rt, function, &cfg, &mut report),
        (Ok(_), other) => {
            let message = "`#[script]` goes on `impl Ability for …` or on a helper `async fn`";
            report.push(syn::Error::new(proc_macro2::Span::call_site(), message));
            other.into_token_stream()
        }
    };
    report.beside(output)
}

#[cfg(test)]
mod tests {
    /// The expansion of a script that ends in `code`, without spaces.
    fn expansion(code: &str) -> String {
        let item = format!(
            "impl Ability for Zap {{
                async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {{
                    let found = cx.wait_confirm().await;
                    {code}
                }}
            }}"
        );
        super::expand(Default::default(), item.parse().unwrap()).to_string().replace(' ', "")
    }

    /// An editor expands the code with and without a trial word at the cursor, and looks at the
    /// same offset in both.
    #[test]
    fn half_typed_code_is_kept_and_nothing_before_it_depends_on_it() {
        for (code, typed) in [
            ("cx.app|;", "cx.app"),
            ("self.po|;", "self_.po"),
            ("found.is|;", "found.is"),
            ("cx.hold(Bur|);", "cx.hold(Bur"),
            ("assert!(cx.wait_confirm().await.is_ok()); cx.app|;", "cx.app"),
            ("cx.app|; let = ;", "cx.app"),
        ] {
            let [plain, tried] = ["", "Trial"].map(|word| expansion(&code.replace('|', word)));
            let cursor = tried.find("Trial").unwrap_or_else(|| panic!("`{code}` is dropped"));
            assert!(tried[..cursor].ends_with(typed), "{code}");
            assert_eq!(plain[..cursor], tried[..cursor], "{code}");
        }
    }
}
