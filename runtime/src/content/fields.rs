//! Makes an ability's fields from a pack's table, through the type's own `Deserialize`.

use std::cell::RefCell;
use std::fmt::Display;

use prowess_files::pack::{Key, Node, Span, Value};
use serde::Serialize;
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserializer, IntoDeserializer, Visitor};

use super::draft::Draft;
use super::effect::Listed;
use super::form::{Form, whole_number};
use super::reader::Reader;
use crate::ability::{AbilityDef, Prototype};
use crate::effect::Magnitude;
use crate::id::{DeclarationKind, NameError, lookup};
use crate::script::code::AbilityCode;
use crate::store::guard;
use crate::tag::Tag;
use crate::time;

pub(super) fn read(reader: &mut Reader<'_>, draft: &Draft, base: &AbilityDef) -> Option<Prototype> {
    let span = draft.get("fields").map_or(draft.name.span, |node| node.span);
    let node = |value| Node { value, span };
    // An instance is its fields and its script, which has not started.
    let parts = vec![node(Value::Table(draft.fields().to_vec())), node(Value::Text("none".into()))];
    let (mark, whole) = (reader.mark(), node(Value::List(parts)));
    let state = RefCell::new(State { reader, is_blamed: false });
    let input = &mut <dyn erased_serde::Deserializer>::erase(Input { node: &whole, state: &state });
    let instance = guard(|| (AbilityCode::find(base).decode)(input));
    let reader = state.into_inner().reader;
    let instance = match instance {
        Ok(instance) => instance.ok().filter(|_| reader.is_clean_since(mark))?,
        Err(message) => {
            return reader.fail(span, format!("reading these fields panicked: {message}"));
        }
    };
    match crate::save::encode(&instance) {
        Ok(saved) => Some(Prototype { instance, saved }),
        Err(error) => reader.fail(span, error.to_string()),
    }
}

/// Each field by its name, with its value if it is a number.
pub(super) fn numbers(prototype: &Prototype) -> Vec<(String, Option<Magnitude>)> {
    let instance = serde_json::to_value(prototype.instance.0.saved()).unwrap_or_default();
    let fields = instance["fields"].as_object().into_iter().flatten();
    fields
        .map(|(name, it)| (name.clone(), it.as_f64().map(|it| Magnitude::constant(it as f32))))
        .collect()
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Problem(String);

impl de::Error for Problem {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string())
    }

    fn invalid_type(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Self(format!("expected {expected}, but this is {found}"))
    }

    fn missing_field(field: &'static str) -> Self {
        Self(format!("the field `{field}` needs a value; write `fields = {{ {field} = … }}`"))
    }
}

struct State<'a, 'r> {
    reader: &'a mut Reader<'r>,
    /// Whether the error that is on its way out has been reported, at the innermost value.
    is_blamed: bool,
}

#[derive(Clone, Copy)]
struct Input<'n, 'a, 'r> {
    node: &'n Node,
    state: &'n RefCell<State<'a, 'r>>,
}

impl<'n> Input<'n, '_, '_> {
    fn at(self, node: &'n Node) -> Self {
        Self { node, ..self }
    }

    fn blame<T>(self, result: Result<T, Problem>) -> Result<T, Problem> {
        let mut state = self.state.borrow_mut();
        if let Err(problem) = &result
            && !std::mem::replace(&mut state.is_blamed, true)
        {
            refuse(state.reader, self.node, problem);
        }
        result
    }

    /// Reads a `T` in the form that packs have for it, and hands it on in the form that serde has.
    fn through<T: Form, S: Serialize>(
        self,
        make: impl FnOnce(&Reader<'_>, T) -> Option<S>,
    ) -> Result<serde_json::Value, Problem> {
        let mut state = self.state.borrow_mut();
        let value = T::read(state.reader, self.node).and_then(|it| make(state.reader, it));
        state.is_blamed |= value.is_none();
        value.and_then(|it| serde_json::to_value(it).ok()).ok_or(Problem(String::new()))
    }

    fn map(
        self,
        entries: impl Iterator<Item = &'n (Key, Node)>,
    ) -> MapDeserializer<'n, impl Iterator<Item = (&'n str, Self)>, Problem> {
        MapDeserializer::new(entries.map(move |(key, node)| (&*key.text, self.at(node))))
    }

    /// Reports the keys that are none of `fields`, and says whether there were any.
    fn has_unknown(self, fields: &[&str]) -> bool {
        let mut state = self.state.borrow_mut();
        let unknown =
            self.node.entries().into_iter().flatten().filter(|it| !fields.contains(&&*it.0.text));
        let report =
            |(key, _): &(Key, _)| state.reader.unknown_word("field", &key.text, key.span, fields);
        unknown.map(report).count() > 0
    }
}

fn find_text(node: &Node, text: &str) -> Option<Span> {
    match &node.value {
        Value::List(items) => items.iter().find_map(|item| find_text(item, text)),
        Value::Table(entries) => entries.iter().find_map(|(_, item)| find_text(item, text)),
        _ => (node.text() == Some(text)).then_some(node.span),
    }
}

/// A name that a type has looked up is refused as any other in a pack is.
fn refuse(reader: &mut Reader<'_>, node: &Node, problem: &Problem) {
    let failure = lookup::take_failure().filter(|(_, error)| error.to_string() == problem.0);
    // The type looks a name up after it has read it, so the error comes from the value around it.
    let span = failure.as_ref().and_then(|(name, _)| find_text(node, name)).unwrap_or(node.span);
    match failure.as_ref().map(|(name, error)| (name, error.downcast_ref())) {
        Some((name, Some(NameError::Unknown { kind: DeclarationKind::Attributes, .. }))) => {
            reader.attribute(name, span);
        }
        Some((name, Some(&NameError::Unknown { kind, .. }))) => {
            _ = reader.declaration(kind, name, span)
        }
        _ => reader.refuse(span, problem.0.chars().take(400).collect::<String>()),
    }
}

impl<'n> IntoDeserializer<'n, Problem> for Input<'n, '_, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

type Name = &'static str;
type Read<'n, V> = Result<<V as Visitor<'n>>::Value, Problem>;

macro_rules! whole_numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'n>>(self, visitor: V) -> Read<'n, V> {
            match whole_number(self.node) {
                Some(number) => self.blame(visitor.visit_i64(number)),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'n> Deserializer<'n> for Input<'n, '_, '_> {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'n>>(self, visitor: V) -> Read<'n, V> {
        self.blame(match &self.node.value {
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Integer(value) => visitor.visit_i64(*value),
            Value::Float(value) => visitor.visit_f64(*value),
            Value::Text(text) | Value::Cell(text) => visitor.visit_str(text),
            Value::List(items) => {
                SeqDeserializer::new(items.iter().map(|it| self.at(it))).deserialize_any(visitor)
            }
            Value::Table(entries) => visitor.visit_map(self.map(entries.iter())),
        })
    }

    whole_numbers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
    }

    fn deserialize_f32<V: Visitor<'n>>(self, visitor: V) -> Read<'n, V> {
        let number = self.through(|_, number: f32| Some(number))?;
        self.blame(number.deserialize_f32(visitor).map_err(de::Error::custom))
    }

    fn deserialize_option<V: Visitor<'n>>(self, visitor: V) -> Read<'n, V> {
        self.blame(if self.node.text() == Some("none") {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        })
    }

    fn deserialize_unit_struct<V: Visitor<'n>>(self, _: Name, visitor: V) -> Read<'n, V> {
        self.has_unknown(&[]);
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'n>>(self, name: Name, visitor: V) -> Read<'n, V> {
        if name == "Tag" {
            self.through(|_, tag: Tag| Some(tag))?;
        }
        self.blame(visitor.visit_newtype_struct(self))
    }

    fn deserialize_tuple_struct<V: Visitor<'n>>(
        self,
        _: Name,
        _: usize,
        visitor: V,
    ) -> Read<'n, V> {
        match self.node.entries() {
            Some([]) => {
                self.blame(visitor.visit_seq(SeqDeserializer::new(std::iter::empty::<Self>())))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'n>>(
        self,
        name: Name,
        fields: &'static [Name],
        visitor: V,
    ) -> Read<'n, V> {
        if name == "EffectSpec" {
            let spec =
                self.through(|reader, it: Listed| it.is_defined(reader).then(|| it.make()))?;
            return self
                .blame(spec.deserialize_struct(name, fields, visitor).map_err(de::Error::custom));
        }
        if self.has_unknown(fields) {
            // The field that was meant would be reported as missing too.
            self.state.borrow_mut().is_blamed = true;
            return Err(Problem(String::new()));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'n>>(
        self,
        name: Name,
        variants: &'static [Name],
        visitor: V,
    ) -> Read<'n, V> {
        self.blame(match &self.node.value {
            _ if name == "Unit" && variants.contains(&"Micros") => {
                let span = self.through(|_, span: time::Span| Some(span))?;
                span.deserialize_enum(name, variants, visitor).map_err(de::Error::custom)
            }
            Value::Table(entries) => {
                visitor.visit_enum(MapAccessDeserializer::new(self.map(entries.iter())))
            }
            _ => {
                let mut state = self.state.borrow_mut();
                let chosen = state.reader.choice(self.node, variants);
                state.is_blamed |= chosen.is_none();
                drop(state);
                visitor
                    .visit_enum(variants[chosen.ok_or(Problem(String::new()))?].into_deserializer())
            }
        })
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'n>>
        bool f64 char str string bytes byte_buf unit seq tuple map identifier ignored_any
    }
}
