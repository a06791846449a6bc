//! Reads typed values from the tree, and tells the [`Recovery`] which parts could be dropped.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::de::{
    self, DeserializeSeed, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor,
};

use super::recovery::Recovery;
use super::tree::{EFFECT, Node, SOME, Status, Value};
use crate::id::{DeclarationKind, registry};

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    /// The value has another form than its type.
    #[error("{0}")]
    Misfit(String),
    #[error("{0}")]
    Custom(String),
}

pub(super) type Decoded<T> = Result<T, Problem>;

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
    pub(super) const ACTORS: Self = Self { parent: Some(&Place::ROOT), key: "actors" };
    /// Only the end of a longer path is shown, so that a report stays in proportion to its save.
    const MAX_SHOWN: usize = 160;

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
        self.show(Self::MAX_SHOWN, f)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a, 't> {
    node: &'t Node<'t>,
    recovery: &'a Recovery<'t>,
    place: Place<'a>,
    /// Whether nothing within it may be dropped.
    is_atomic: bool,
    /// Whether it may be neither set to `None` nor lose an item.
    is_required: bool,
    /// Whether only some of its fields are wanted, so that the others are not reported as dropped.
    is_partial: bool,
}

impl<'a, 't> Reader<'a, 't> {
    pub(super) fn root(node: &'t Node<'t>, recovery: &'a Recovery<'t>) -> Self {
        let (is_atomic, is_required, is_partial) = Default::default();
        Self { node, recovery, place: recovery.root, is_atomic, is_required, is_partial }
    }

    /// Reads only the fields that the type has, and drops nothing.
    pub(super) fn partial(self) -> Self {
        Self { is_atomic: true, is_partial: true, ..self }
    }

    /// Reads a `Salvaged` item, as the variant that its status calls for.
    fn salvage<V: Visitor<'t>>(self, visitor: V) -> Decoded<V::Value> {
        let name = match self.node.status.get() {
            Status::Stub => {
                return visitor.visit_enum(Variant { name: "Lost", value: self.partial() });
            }
            Status::Damaged => "Damaged",
            _ => "Whole",
        };
        let result = visitor.visit_enum(Variant { name, value: self });
        result.inspect_err(|_| self.node.status.set(Status::Damaged))
    }

    fn item(&self, node: &'t Node<'t>) -> Self {
        Self { node, is_required: false, ..*self }
    }

    fn field(&self, key: &'t Node<'t>, node: &'t Node<'t>) -> Reader<'_, 't> {
        let place = Place { parent: Some(&self.place), key: key.text().unwrap_or("*") };
        Reader { place, ..self.item(node) }
    }

    fn read<S: DeserializeSeed<'t>>(self, seed: S) -> Decoded<S::Value> {
        self.recovery.watch(seed.deserialize(self), &self.place)
    }

    /// Proposes to drop `node`, which is this value or a part of it, and to decode again.
    fn propose_drop(&self, node: &'t Node<'t>, status: Status) {
        if !self.is_atomic && !self.is_required {
            self.recovery.propose_drop(node, status, &self.place);
        }
    }

    /// A number that 64 bits do not hold is written as text.
    fn wide_number<N: FromStr, V: Visitor<'t>>(
        self,
        visitor: V,
        visit: fn(V, N) -> Decoded<V::Value>,
    ) -> Decoded<V::Value> {
        match self.node.text().map(str::parse) {
            Some(Ok(number)) => visit(visitor, number),
            _ => self.deserialize_any(visitor),
        }
    }

    fn visit<V: Visitor<'t>>(self, form: Form, visitor: V) -> Decoded<V::Value> {
        let mut parts = Parts { whole: self, form, rest: self.node.parts(), entry: None };
        let value = match self.node.value {
            // It was a unit struct, which a patch has given fields.
            Value::Null if matches!(form, Form::Struct { .. }) => visitor.visit_map(&mut parts)?,
            Value::Null => return visitor.visit_unit(),
            Value::Bool(value) => return visitor.visit_bool(value),
            Value::Unsigned(ref value) => return visitor.visit_u64(value.get()),
            Value::Negative(value) => return visitor.visit_i64(value),
            Value::Float(value) => return visitor.visit_f64(value),
            Value::Bytes(bytes) => return visitor.visit_borrowed_bytes(bytes),
            Value::Text(text) | Value::Escaped(text) => return visitor.visit_borrowed_str(text),
            // Serde would take the items for the fields, in whatever order those now have.
            Value::List(_) if matches!(form, Form::Struct { .. }) => {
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
    Struct {
        requires_all: bool,
    },
}

/// Writes a deserializer's methods, each as `name(arguments) => body`.
macro_rules! methods {
    (|$this:ident, $visitor:ident| $($name:ident($($argument:tt: $kind:ty),*) => $body:expr;)*) => {$(
        fn $name<V: Visitor<'de>>($this, $($argument: $kind,)* $visitor: V) -> Decoded<V::Value> {
            $body
        }
    )*};
}

type Name = &'static str;

impl<'de> Deserializer<'de> for Reader<'_, 'de> {
    type Error = Problem;

    serde::forward_to_deserialize_any! {
        bool u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 char str string bytes byte_buf unit identifier
    }

    methods! { |self, visitor|
        deserialize_u128() => self.wide_number(visitor, V::visit_u128);
        deserialize_i128() => self.wide_number(visitor, V::visit_i128);
        deserialize_seq() => self.visit(Form::Collection, visitor);
        deserialize_map() => self.visit(Form::Collection, visitor);
        deserialize_tuple(_: usize) => self.visit(Form::Tuple, visitor);
        deserialize_tuple_struct(_: Name, _: usize) => self.visit(Form::Tuple, visitor);
        deserialize_struct(name: Name, fields: &[Name]) => {
            // A query that lost a condition would match more, and an effect needs each of its fields.
            let requires_all = name == "EffectQuery" || fields.contains(&EFFECT);
            self.visit(Form::Struct { requires_all }, visitor)
        };
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        match self.node.only_entry() {
            Some((SOME, _)) => self.deserialize_option(visitor),
            _ => self.visit(Form::Tuple, visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        if self.node.is_null() || self.node.is_lost() {
            return visitor.visit_none();
        }
        let marked = self.node.only_entry().filter(|&(key, _)| key == SOME);
        let node = marked.map_or(self.node, |(_, inner)| inner);
        let is_atomic = self.is_atomic || self.node.status.get() == Status::Script;
        let result = visitor.visit_some(Reader { node, is_atomic, ..self });
        let result = self.recovery.watch(result, &self.place);
        result.inspect_err(|_| self.propose_drop(self.node, Status::Cleared))
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: Name, visitor: V) -> Decoded<V::Value> {
        if !matches!(self.node.value, Value::Map(_)) {
            return self.deserialize_any(visitor);
        }
        for [key, value] in self.node.entries() {
            self.recovery.ignore(&self.field(key, value).place);
        }
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        mut self,
        name: Name,
        visitor: V,
    ) -> Decoded<V::Value> {
        match (name, self.place.parent) {
            ("$deferred", _) => {
                return visitor
                    .visit_newtype_struct(self.recovery.defer(self.node).into_deserializer());
            }
            ("$required", _) => self.is_required = true,
            // An instance is written under its ability's name.
            ("$script", Some(instance)) => self.recovery.mark_script(self.node, instance.key),
            _ => {}
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: Name,
        _: &[Name],
        visitor: V,
    ) -> Decoded<V::Value> {
        match (self.node.unescaped(), self.node.entries()) {
            _ if name == "$salvaged" => self.salvage(visitor),
            (Some(name), _) => visitor.visit_enum(name.into_deserializer()),
            (_, [[key, value]]) if let Some(name) = key.unescaped() => {
                visitor.visit_enum(Variant { name, value: self.field(key, value) })
            }
            _ => Err(de::Error::invalid_type(Unexpected::Other("no variant"), &visitor)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        if !self.is_partial {
            self.recovery.ignore(&self.place);
        }
        visitor.visit_unit()
    }

    fn is_human_readable(&self) -> bool {
        self.recovery.human_readable
    }
}

struct Parts<'a, 't> {
    whole: Reader<'a, 't>,
    form: Form,
    rest: &'t [Node<'t>],
    entry: Option<&'t [Node<'t>; 2]>,
}

impl<'t> Parts<'_, 't> {
    fn propose_drop(&self, part: &'t Node<'t>) {
        if self.form == Form::Collection {
            self.whole.propose_drop(part, Status::Removed);
        }
    }

    /// Whether this map is `{type name: value}`, whose one entry cannot be dropped.
    fn is_named_value(&self) -> bool {
        self.whole.node.only_entry().is_some_and(|(name, _)| {
            let kinds = [DeclarationKind::Data, DeclarationKind::Ability];
            kinds.into_iter().any(|kind| registry::find(kind, name).is_ok())
        })
    }
}

impl<'de> de::SeqAccess<'de> for Parts<'_, 'de> {
    type Error = Problem;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Decoded<Option<S::Value>> {
        while let Some(item) = self.rest.split_off_first() {
            if self.whole.recovery.keeps(item) {
                let result = self.whole.item(item).read(seed);
                return result.map(Some).inspect_err(|_| self.propose_drop(item));
            }
        }
        Ok(None)
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_, 'de> {
    type Error = Problem;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Decoded<Option<S::Value>> {
        while let Some((entry @ [key, value], rest)) = self.rest.split_first_chunk() {
            (self.rest, self.entry) = (rest, Some(entry));
            if self.whole.recovery.keeps(value) {
                let key = Reader { is_atomic: true, ..self.whole.item(key) };
                return key.read(seed).map(Some).inspect_err(|_| self.propose_drop(value));
            }
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Decoded<S::Value> {
        let [key, value] = self.entry.take().ok_or(Problem::Custom(String::new()))?;
        let mut field = self.whole.field(key, value);
        field.is_required = self.form == Form::Struct { requires_all: true };
        field.read(seed).inspect_err(|_| {
            if self.form == Form::Collection && !self.is_named_value() {
                self.propose_drop(value);
            }
        })
    }
}

struct Variant<'a, 't> {
    name: &'t str,
    value: Reader<'a, 't>,
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Problem;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Decoded<(S::Value, Self)> {
        let variant = seed.deserialize(self.name.into_deserializer());
        Ok((self.value.recovery.watch(variant, &self.value.place)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Problem;

    fn unit_variant(self) -> Decoded<()> {
        Err(Problem::Misfit("the variant no longer has data".into()))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Decoded<S::Value> {
        self.value.read(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Decoded<V::Value> {
        self.value.visit(Form::Tuple, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[Name], visitor: V) -> Decoded<V::Value> {
        self.value.visit(Form::Struct { requires_all: false }, visitor)
    }
}
