//! Reads the keys that are a macro's arguments, and holds them to that macro's checks.

use prowess_files::pack::{Key, Node, Quoted, Value};
use serde_json::{Value as Json, json};

use super::draft::{COMMON, get};
use super::form::Form;
use super::formula::Scope;
use super::reader::Reader;
use crate::id::message::Flaw;

type Names = &'static [&'static str];

/// A macro's arguments, and its rules as `(refuses, with, without, because)`.
pub(super) type Grammar = (Names, &'static [(Names, Names, Names, &'static str)]);

/// One key of a definition `D`.
pub(super) struct Argument<D> {
    pub(super) key: &'static str,
    pub(super) read: fn(&mut D, &mut Reader<'_>, &Node) -> Option<()>,
    /// Gives the first definition the second's value.
    pub(super) copy: fn(&mut D, &D),
    pub(super) is_given: fn(&D) -> bool,
    pub(super) schema: fn() -> Json,
}

pub(super) fn schema_of<D, T: Form>(_: fn(&D) -> &T) -> Json {
    T::schema()
}

/// Lists arguments, each with the field that it sets if that has another name. The field's type
/// gives its form.
macro_rules! arguments {
    ($def:ty: $($key:ident $(=> $($field:ident).+)?),* $(,)?) => {
        &[$(arguments!(@one $def, $key, $($($field).+)?)),*]
    };
    (@one $def:ty, $key:ident,) => { arguments!(@one $def, $key, $key) };
    (@one $def:ty, $key:ident, $($field:ident).+) => {
        $crate::content::arguments::Argument::<$def> {
            key: stringify!($key),
            read: |def, reader, node| Form::read(reader, node).map(|value| def.$($field).+ = value),
            copy: |def, other| def.$($field).+ = other.$($field).+,
            is_given: |def| def.$($field).+.is_given(),
            schema: || $crate::content::arguments::schema_of(|def: &$def| &def.$($field).+),
        }
    };
}

/// All that reading one kind of definition needs.
pub(super) struct Vocabulary<D: 'static> {
    pub(super) grammar: Grammar,
    pub(super) arguments: &'static [&'static [Argument<D>]],
    /// The keys that the caller reads.
    pub(super) others: Names,
    /// Says what to do without each of the macro's other arguments.
    pub(super) excuse: fn(&str) -> &'static str,
}

fn is_off(node: &Node) -> bool {
    matches!(node.value, Value::Bool(false))
}

fn is_field(reader: &Reader<'_>, key: &Key) -> bool {
    matches!(&reader.scope, Scope::Fields(fields) if fields.iter().any(|it| *it.0 == *key.text))
}

impl<D: Copy> Vocabulary<D> {
    fn all(&self) -> impl Iterator<Item = &'static Argument<D>> + use<D> {
        self.arguments.iter().copied().flatten()
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &'static str> + use<D> {
        self.all().map(|argument| argument.key).chain(self.others.iter().copied())
    }

    pub(super) fn knows(&self, key: &str) -> bool {
        self.others.contains(&key) || self.grammar.0.contains(&key)
    }

    pub(super) fn properties(&self) -> impl Iterator<Item = (&'static str, Json)> + use<D> {
        self.all().map(|it| (it.key, json!({ "anyOf": [(it.schema)(), { "const": false }] })))
    }

    /// Lays `keys` over `base`. A key that is `false` takes its value from `blank`.
    pub(super) fn read(
        &self,
        reader: &mut Reader<'_>,
        (name, keys): (&Key, &[(Key, Node)]),
        [blank, base]: [&D; 2],
        flaw: impl Fn(&D) -> Option<Flaw>,
    ) -> Option<D> {
        let (mut def, mut given, mut is_sound) = (*base, Vec::new(), true);
        let mut is_spelt = true;
        let (off, on) = keys.iter().partition::<Vec<_>, _>(|(_, node)| is_off(node));
        for (key, node) in off.into_iter().chain(on) {
            match self.all().find(|argument| *argument.key == *key.text) {
                Some(argument) if is_off(node) => (argument.copy)(&mut def, blank),
                Some(argument) => match (argument.read)(&mut def, reader, node) {
                    Some(()) => given.push((argument, node)),
                    None => is_sound = false,
                },
                None if self.others.contains(&&*key.text) => {}
                // An opposite that was laid in, and that this kind lacks.
                None if is_off(node) && key.span == node.span => {}
                None if self.knows(&key.text) => {
                    is_spelt = false;
                    reader.refuse(key.span, format!("`{}` {}", key.text, (self.excuse)(&key.text)));
                }
                None if is_field(reader, key) => {
                    is_spelt = false;
                    let cure = format!("write `fields = {{ {} = … }}`", key.text);
                    reader.refuse(key.span, format!("`{}` is a field; {cure}", key.text));
                }
                None => {
                    is_spelt = false;
                    reader.unknown_key(key, self.keys().chain(COMMON).collect());
                }
            }
        }
        // A key that is misspelt looks absent, and with one left out the rest prove nothing.
        let is_sound = is_spelt && self.follows_rules(reader, (name, keys), base) && is_sound;
        let (mark, mut left) = (reader.mark(), is_sound.then_some(def)?);
        given.sort_by_key(|(argument, _)| self.all().position(|it| it.key == argument.key));
        // The macros blame the argument that makes a definition unsound, which is the last to.
        while let Some(found) = flaw(&left) {
            let without = |argument: &Argument<D>| {
                let mut rest = left;
                (argument.copy)(&mut rest, blank);
                rest
            };
            let culprit = given.iter().rposition(|it| flaw(&without(it.0)) != Some(found));
            let span = culprit.map_or(name.span, |at| given[at].1.span);
            reader.refuse(
                span,
                format!("{} {}", Quoted(&name.text), in_pack_terms(&found.0.concat())),
            );
            let Some((argument, _)) = culprit.map(|at| given.remove(at)) else { break };
            // Others depend on these, and would be blamed next.
            if ["duration", "period", "infinite", "modifiers"].contains(&argument.key) {
                break;
            }
            left = without(argument);
        }
        reader.is_clean_since(mark).then_some(def)
    }

    fn follows_rules(
        &self,
        reader: &mut Reader<'_>,
        (name, keys): (&Key, &[(Key, Node)]),
        base: &D,
    ) -> bool {
        let is_given = |key: &&str| match get(keys, if *key == "from" { "derive" } else { key }) {
            Some(Node { value: Value::List(items), .. }) => !items.is_empty(),
            Some(node) => !is_off(node),
            None => self.all().any(|argument| argument.key == *key && (argument.is_given)(base)),
        };
        let (mark, mut refused) = (reader.mark(), Vec::<&str>::new());
        for &(refuses, with, without, because) in self.grammar.1 {
            if without.iter().any(is_given) || !with.is_empty() && !with.iter().any(is_given) {
                continue;
            }
            if let Some(key) = refuses.iter().find(|key| !refused.contains(key) && is_given(key)) {
                let because = in_pack_terms(because);
                match keys.iter().find(|(known, _)| *known.text == **key) {
                    Some((known, _)) => reader.refuse(known.span, format!("`{key}` {because}")),
                    None => reader.refuse(name.span, format!("the inherited `{key}` {because}")),
                }
            }
            refused.extend(refuses);
        }
        reader.is_clean_since(mark)
    }
}

/// A macro's message, with what it says to write put as a pack has it.
fn in_pack_terms(message: &str) -> String {
    const TERMS: &[(&str, &str)] = &[
        ("`stacking = Stacking::by_target(…)`", "`stacking = { by = \"target\", limit = … }`"),
        ("`Stacking::by_source`", "`by = \"source\"`"),
        ("`StackExpiry`", "`expiry`"),
        ("`millis(150)`", "`\"150ms\"`"),
        ("call `cx.commit()?` where it should pay, or ", ""),
        ("`.keep_…()` call", "`keep_…` key"),
        ("`.for_…()` call", "`for_…` key"),
        ("a `Stat`", "a stat"),
        ("the call", "that key"),
        ("(…)`", "`"),
        ("()`", "`"),
        (" `.", " `"),
    ];
    TERMS.iter().fold(message.into(), |text: String, (rust, pack)| text.replace(rust, pack))
}

#[cfg(test)]
impl<D: Copy> Vocabulary<D> {
    /// The macro's arguments that a pack cannot give.
    pub(super) fn lacking(&self) -> Vec<&'static str> {
        self.grammar.0.iter().copied().filter(|key| self.keys().all(|it| it != *key)).collect()
    }
}
