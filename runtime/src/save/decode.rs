//! Reads typed values from the tree, and tells the triage what each failure passes through.

use std::fmt::{self, Display};

use serde::de::{self, DeserializeSeed, Deserializer, Expected, Unexpected, Visitor};

use super::losses::Triage;
use super::tree::{Fate, Node, SOME, Value};
use crate::id::{DeclarationKind, registry};

/// Fields that would mean something else if they were emptied, so they go with what holds them.
const ESSENTIAL: [(&str, &str); 5] = [
    ("Granted", "instance"),
    ("Run", "instance"),
    ("Start", "event"),
    ("Hold", "action"),
    ("Named", "fields"),
];

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    /// The value has another form than its type.
    #[error("{0}")]
    Misfit(String),
    #[error("{0}")]
    Custom(String),
}

impl de::Error for Problem {
    fn custom<T: Display>(message: T) -> Self {
        Self::Custom(message.to_string())
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::Misfit(format!("expected {expected}, found {found}"))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::Misfit(format!("expected {expected}, found {length} values"))
    }

    fn unknown_variant(variant: &str, _: &'static [&'static str]) -> Self {
        Self::Misfit(format!("there is no variant `{variant}`"))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::Misfit(format!("`{field}` is missing; give a new field `#[field(default)]`"))
    }
}

/// The keys that lead to a value.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    parent: Option<&'a Place<'a>>,
    key: &'a str,
}

impl Place<'_> {
    pub(super) const ROOT: Self = Self { parent: None, key: "" };
    /// Only the end of a longer path is shown, so that a report stays in proportion to its save.
    const MOST_SHOWN: usize = 160;

    fn show(&self, room: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = &self.key[..self.key.floor_char_boundary(room)];
        match self.parent.filter(|parent| parent.parent.is_some()) {
            Some(_) if key.len() == room => f.write_str("…")?,
            Some(parent) => parent.show(room - key.len() - 1, f).and(f.write_str("."))?,
            None => {}
        }
        f.write_str(key)
    }
}

impl Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.show(Self::MOST_SHOWN, f)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a, 't> {
    node: &'t Node<'t>,
    triage: &'a Triage<'t>,
    place: Place<'a>,
    /// Whether nothing within it may be dropped.
    is_rigid: bool,
    /// Whether it may not be emptied itself.
    is_essential: bool,
}

impl<'a, 't> Reader<'a, 't> {
    pub(super) fn root(node: &'t Node<'t>, triage: &'a Triage<'t>) -> Self {
        Self { node, triage, place: Place::ROOT, is_rigid: false, is_essential: false }
    }

    fn item(&self, node: &'t Node<'t>) -> Self {
        Self { node, is_essential: false, ..*self }
    }

    fn field(&self, key: &'t Node<'t>, node: &'t Node<'t>) -> Reader<'_, 't> {
        let place = Place { parent: Some(&self.place), key: key.text().unwrap_or("*") };
        Reader { place, ..self.item(node) }
    }

    fn read<S: DeserializeSeed<'t>>(self, seed: S) -> Result<S::Value, Problem> {
        self.triage.watch(seed.deserialize(self), &self.place)
    }

    /// Offers a part of this value, or the value itself, to pay for a failure.
    fn offer(&self, node: &'t Node<'t>, fate: Fate) {
        if !self.is_rigid && !self.is_essential {
            self.triage.offer(node, fate, &self.place);
        }
    }

    fn visit<V: Visitor<'t>>(self, form: Form, visitor: V) -> Result<V::Value, Problem> {
        let mut parts = Parts { whole: self, form, rest: self.node.parts(), entry: None };
        let value = match self.node.value {
            // It was a unit struct, which a patch has given fields.
            Value::Null if matches!(form, Form::Struct(_)) => visitor.visit_map(&mut parts)?,
            Value::Null => return visitor.visit_unit(),
            Value::Bool(value) => return visitor.visit_bool(value),
            Value::Unsigned(value) => return visitor.visit_u64(value),
            Value::Negative(value) => return visitor.visit_i64(value),
            Value::Float(value) => return visitor.visit_f64(value),
            Value::Bytes(bytes) => return visitor.visit_borrowed_bytes(bytes),
            Value::Text(text) | Value::Escaped(text) => {
                self.triage.saw_text(text);
                return visitor.visit_borrowed_str(text);
            }
            // Serde would take the items for the fields, in whatever order those now have.
            Value::List(_) if matches!(form, Form::Struct(_)) => {
                return Err(de::Error::invalid_type(Unexpected::Seq, &visitor));
            }
            Value::List(_) => visitor.visit_seq(&mut parts)?,
            Value::Map(_) => visitor.visit_map(&mut parts)?,
        };
        if parts.rest.is_empty() {
            Ok(value)
        } else {
            Err(Problem::Misfit("there are more values than the type holds".into()))
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// A list or a map, which can do without a part.
    Collection,
    Tuple,
    Struct(&'static str),
}

macro_rules! forms {
    ($($method:ident($($argument:tt: $kind:ty),*) => $form:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(
            self,
            $($argument: $kind,)*
            visitor: V,
        ) -> Result<V::Value, Problem> {
            self.visit($form, visitor)
        }
    )*};
}

macro_rules! wide_numbers {
    ($($method:ident => $visit:ident;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
            match self.node.text().map(str::parse) {
                Some(Ok(number)) => visitor.$visit(number),
                _ => self.deserialize_any(visitor),
            }
        }
    )*};
}

type Name = &'static str;

impl<'de> Deserializer<'de> for Reader<'_, 'de> {
    type Error = Problem;

    serde::forward_to_deserialize_any! {
        bool u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 char str string bytes byte_buf unit identifier
    }

    forms! {
        deserialize_seq() => Form::Collection;
        deserialize_map() => Form::Collection;
        deserialize_tuple(_: usize) => Form::Tuple;
        deserialize_tuple_struct(_: Name, _: usize) => Form::Tuple;
        deserialize_struct(name: Name, _: &'static [Name]) => Form::Struct(name);
    }

    wide_numbers! {
        deserialize_u128 => visit_u128;
        deserialize_i128 => visit_i128;
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self.node.only_entry() {
            Some((SOME, _)) => self.deserialize_option(visitor),
            _ => self.visit(Form::Tuple, visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        if self.node.is_null() || self.node.is_lost() {
            return visitor.visit_none();
        }
        let marked = self.node.only_entry().filter(|&(key, _)| key == SOME);
        let node = marked.map_or(self.node, |(_, inner)| inner);
        let is_rigid = self.is_rigid || self.node.fate.get() == Fate::Script;
        let result = visitor.visit_some(Reader { node, is_rigid, ..self });
        self.triage.watch(result, &self.place).inspect_err(|_| self.offer(self.node, Fate::Cleared))
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: Name,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        if !matches!(self.node.value, Value::Map(_)) {
            return self.deserialize_any(visitor);
        }
        for [key, value] in self.node.entries() {
            self.triage.ignore(&self.field(key, value).place);
        }
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: Name,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: Name,
        _: &'static [Name],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        match (self.node.unescaped(), self.node.entries()) {
            (Some(name), _) => visitor.visit_enum(de::value::StrDeserializer::new(name)),
            (_, [[key, value]]) if key.unescaped().is_some() => {
                visitor.visit_enum(Variant { key, value: self.field(key, value) })
            }
            _ => Err(de::Error::invalid_type(Unexpected::Other("no variant"), &visitor)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.triage.ignore(&self.place);
        visitor.visit_unit()
    }

    fn is_human_readable(&self) -> bool {
        self.triage.is_human_readable
    }
}

struct Parts<'a, 't> {
    whole: Reader<'a, 't>,
    form: Form,
    rest: &'t [Node<'t>],
    entry: Option<&'t [Node<'t>; 2]>,
}

impl<'t> Parts<'_, 't> {
    fn offer(&self, part: &'t Node<'t>) {
        if self.form == Form::Collection {
            self.whole.offer(part, Fate::Removed);
        }
    }

    /// Whether this is no collection, but the name of a type around one value of that type.
    fn is_named_value(&self) -> bool {
        self.whole.node.only_entry().is_some_and(|(name, _)| {
            let kinds = [DeclarationKind::Data, DeclarationKind::Ability];
            kinds.into_iter().any(|kind| registry::find(kind, name).is_ok())
        })
    }
}

impl<'de> de::SeqAccess<'de> for Parts<'_, 'de> {
    type Error = Problem;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Problem> {
        while let Some(item) = self.rest.split_off_first() {
            if self.whole.triage.keeps(item) {
                return self
                    .whole
                    .item(item)
                    .read(seed)
                    .map(Some)
                    .inspect_err(|_| self.offer(item));
            }
        }
        Ok(None)
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_, 'de> {
    type Error = Problem;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Problem> {
        while let Some((entry @ [key, value], rest)) = self.rest.split_first_chunk() {
            (self.rest, self.entry) = (rest, Some(entry));
            if self.whole.triage.keeps(value) {
                let key = Reader { is_rigid: true, ..self.whole.item(key) };
                return key.read(seed).map(Some).inspect_err(|_| self.offer(value));
            }
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Problem> {
        let [key, value] = self.entry.take().ok_or(Problem::Custom(String::new()))?;
        let mut field = self.whole.field(key, value);
        if let Form::Struct(name) = self.form {
            // An emptied part of a query would match everything.
            field.is_essential =
                name == "EffectQuery" || ESSENTIAL.contains(&(name, field.place.key));
        }
        field.read(seed).inspect_err(|_| {
            if self.form == Form::Collection && !self.is_named_value() {
                self.offer(value);
            }
        })
    }
}

struct Variant<'a, 't> {
    key: &'t Node<'t>,
    value: Reader<'a, 't>,
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Problem;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Problem> {
        Ok((self.value.item(self.key).read(seed)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Problem;

    fn unit_variant(self) -> Result<(), Problem> {
        Err(Problem::Misfit("the variant no longer has data".into()))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Problem> {
        self.value.read(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Problem> {
        self.value.visit(Form::Tuple, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &'static [Name],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let name =
            ESSENTIAL.iter().map(|&(name, _)| name).find(|&name| name == self.value.place.key);
        self.value.visit(Form::Struct(name.unwrap_or_default()), visitor)
    }
}
