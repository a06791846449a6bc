//! Compares values that promise only to be serializable, and finds where they differ.

use serde::Serialize;

use super::walk::{Sink, Step};

/// All that a value serializes, with the entries of each map sorted. It tells apart the same values
/// as a checksum does, but exactly.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Outline {
    /// Its field, variant or key in what holds it. An item of a list has none.
    key: Option<Box<Outline>>,
    /// The names of the types around it, outermost first.
    types: Vec<&'static str>,
    form: Form,
    parts: Vec<Outline>,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// A leaf, or the name of a variant.
    Text(String),
    #[default]
    List,
    Struct,
    Map,
}

/// Where two outlines first differ, and what each has there.
pub(crate) struct Mismatch {
    pub(crate) path: String,
    pub(crate) values: [Option<String>; 2],
}

impl Outline {
    pub(crate) fn of(value: &impl Serialize) -> Self {
        let mut builder = Builder::default();
        builder.walk(value);
        builder.current.parts.pop().unwrap_or_default()
    }

    /// The same with its lists sorted too, since a set is serialized as a list.
    #[cfg(feature = "save")]
    pub(crate) fn unordered(&self) -> Self {
        let mut parts: Vec<_> = self.parts.iter().map(Self::unordered).collect();
        if matches!(self.form, Form::List | Form::Map) {
            parts.sort_unstable();
        }
        Self { key: self.key.clone(), types: self.types.clone(), form: self.form.clone(), parts }
    }

    /// Whether `name` is in it as a key, or as the name of a tag or a declaration.
    #[cfg(feature = "save")]
    pub(crate) fn has_name(&self, name: &str) -> bool {
        let kinds = ["Tag", "Attribute", "AbilityRef", "EffectRef", "FeatureRef"];
        let is_it = |it: &Self| matches!(&it.form, Form::Text(text) if text == name);
        is_it(self) && kinds.iter().any(|kind| self.types.contains(kind))
            || self.key.as_deref().is_some_and(|key| is_it(key) || key.has_name(name))
            || self.parts.iter().any(|part| part.has_name(name))
    }

    /// Follows the first parts that are not `alike` down to a leaf.
    pub(crate) fn mismatch(
        &self,
        other: &Self,
        alike: fn(&Self, &Self) -> bool,
    ) -> Option<Mismatch> {
        if alike(self, other) {
            return None;
        }
        let (mut path, mut pair) = (String::new(), [Some(self), Some(other)]);
        while let Some((index, parts)) = Self::unlike_parts(pair, alike) {
            pair = parts;
            path += &match pair[0].or(pair[1]).and_then(|part| part.key.as_ref()) {
                Some(key) if path.is_empty() => key.text(),
                Some(key) => format!(".{}", key.text()),
                None => format!("[{index}]"),
            };
        }
        let mut values = pair.map(|side| side.map(Self::summary));
        if values[0] == values[1] {
            values = pair.map(|side| side.map(Self::summary_with_types));
        }
        Some(Mismatch { path, values })
    }

    /// `None` if the difference is in the two themselves. A side that lacks the part has `None`.
    fn unlike_parts(
        pair: [Option<&Self>; 2],
        alike: fn(&Self, &Self) -> bool,
    ) -> Option<(usize, [Option<&Self>; 2])> {
        if let [Some(ours), Some(theirs)] = pair
            && (&ours.types, &ours.form) != (&theirs.types, &theirs.form)
        {
            return None;
        }
        let [ours, theirs] = pair.map(|side| side.map_or(&[][..], |side| &side.parts));
        let index = ours.iter().zip(theirs).take_while(|(a, b)| alike(a, b)).count();
        let parts = match [ours.get(index), theirs.get(index)] {
            [None, None] => return None,
            [Some(a), Some(b)] if a.key != b.key => {
                let is_shared = theirs[index..].iter().any(|part| part.key == a.key);
                if is_shared { [None, Some(b)] } else { [Some(a), None] }
            }
            parts => parts,
        };
        Some((index, parts))
    }

    /// Every leaf, to show a key.
    fn text(&self) -> String {
        let parts = self.parts.iter().map(Self::text).collect::<Vec<_>>().join(", ");
        match (&self.form, self.parts.len()) {
            (Form::Text(text), 0) => text.clone(),
            (Form::Text(variant), _) => format!("{variant}({parts})"),
            (_, 1) => parts,
            _ => format!("({parts})"),
        }
    }

    fn summary(&self) -> String {
        match (&self.form, self.types.first()) {
            (Form::Text(text), _) => text,
            (_, Some(name)) => *name,
            (Form::List, None) => "a list",
            (_, None) => "a map",
        }
        .into()
    }

    fn summary_with_types(&self) -> String {
        self.types.iter().rfold(self.summary(), |inner, name| format!("{name}({inner})"))
    }
}

#[derive(Default)]
struct Builder {
    /// The innermost open value, and those around it.
    current: Outline,
    around: Vec<Outline>,
    /// The key and the types of the value that comes next.
    next: Outline,
}

impl Builder {
    fn begin(&mut self, form: Form) {
        let opened = Outline { form, ..std::mem::take(&mut self.next) };
        self.around.push(std::mem::replace(&mut self.current, opened));
    }

    fn leaf(&mut self, text: String) {
        let leaf = Outline { form: Form::Text(text), ..std::mem::take(&mut self.next) };
        self.current.parts.push(leaf);
    }

    fn name_next(&mut self, name: &str) {
        self.next.key =
            Some(Outline { form: Form::Text(name.into()), ..Outline::default() }.into());
    }

    fn end(&mut self) {
        let ended = std::mem::replace(&mut self.current, self.around.pop().unwrap_or_default());
        self.current.parts.push(ended);
    }
}

impl Sink for Builder {
    fn take(&mut self, step: Step<'_>) {
        match step {
            Step::Leaf(leaf) => self.leaf(leaf.normalised().to_string()),
            Step::Variant(text) | Step::Failed(text) => self.leaf(text.into()),
            Step::Type(name) => self.next.types.push(name),
            Step::Some => self.next.types.push("Some"),
            Step::BeginVariant(name) => {
                self.begin(Form::Text(name.into()));
                self.name_next(name);
            }
            Step::BeginList => self.begin(Form::List),
            Step::BeginStruct => self.begin(Form::Struct),
            Step::BeginMap => self.begin(Form::Map),
            Step::Field(name) => self.name_next(name),
            Step::Value => self.next.key = self.current.parts.pop().map(Box::new),
            Step::EndMap => {
                self.current.parts.sort_unstable();
                self.end();
            }
            Step::End => self.end(),
            Step::Item | Step::Key | Step::EndEntry => {}
        }
    }
}
