//! Turns any value into a flat series of steps, for checksums, diffs and saves to read.

use std::fmt::{self, Display};

use serde::ser::{self, Serialize};

/// A value with no parts.
#[derive(Clone, Copy)]
pub(crate) enum Leaf<'a> {
    /// `None`, or a unit.
    Null,
    Bool(bool),
    Unsigned(u128),
    Signed(i128),
    F32(f32),
    F64(f64),
    Text(&'a str),
    Shown(&'a dyn Display),
    Bytes(&'a [u8]),
}

#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    Leaf(Leaf<'a>),
    /// The next value is inside an `Option`.
    Some,
    /// An enum's variant that has no data.
    Variant(&'static str),
    /// An enum's variant. Its one value follows, then `End`.
    BeginVariant(&'static str),
    BeginList,
    /// A struct or a map.
    BeginMap,
    /// The next value is an item of a list.
    Item,
    /// The next value is this field of a struct.
    Field(&'static str),
    /// The next value is a key of a map.
    Key,
    /// The next value belongs to the key before it.
    Value,
    End,
    /// A value refused to be serialized. Whatever it had begun is left open.
    Failed(&'a str),
}

pub(crate) trait Sink: Sized {
    fn take(&mut self, step: Step<'_>);

    /// Takes the steps of `value`. A part that fails does not hide those after it.
    #[inline]
    fn walk<T: Serialize + ?Sized>(&mut self, value: &T) {
        if let Err(Refusal(why)) = value.serialize(Walker { sink: self, in_variant: false }) {
            self.take(Step::Failed(&why));
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Refusal(Box<str>);

impl ser::Error for Refusal {
    fn custom<T: Display>(why: T) -> Self {
        Self(why.to_string().into())
    }
}

struct Walker<'a, S> {
    sink: &'a mut S,
    in_variant: bool,
}

type Done = Result<(), Refusal>;

impl<S: Sink> Walker<'_, S> {
    #[inline]
    fn only(self, step: Step<'_>) -> Done {
        self.sink.take(step);
        Ok(())
    }

    #[inline]
    fn begin(self, variant: Option<&'static str>, step: Step<'_>) -> Result<Self, Refusal> {
        if let Some(name) = variant {
            self.sink.take(Step::BeginVariant(name));
        }
        self.sink.take(step);
        Ok(Self { in_variant: variant.is_some(), ..self })
    }

    #[inline]
    fn part<T: Serialize + ?Sized>(&mut self, step: Step<'_>, value: &T) -> Done {
        self.sink.take(step);
        self.sink.walk(value);
        Ok(())
    }

    #[inline]
    fn finish(self) -> Done {
        if self.in_variant {
            self.sink.take(Step::End);
        }
        self.only(Step::End)
    }
}

macro_rules! leaves {
    ($($method:ident($kind:ty) => $leaf:ident;)*) => {$(
        #[inline]
        fn $method(self, value: $kind) -> Done {
            self.only(Step::Leaf(Leaf::$leaf(value.into())))
        }
    )*};
}

type Name = &'static str;

impl<S: Sink> ser::Serializer for Walker<'_, S> {
    type Ok = ();
    type Error = Refusal;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    leaves! {
        serialize_bool(bool) => Bool;
        serialize_u8(u8) => Unsigned;
        serialize_u16(u16) => Unsigned;
        serialize_u32(u32) => Unsigned;
        serialize_u64(u64) => Unsigned;
        serialize_u128(u128) => Unsigned;
        serialize_i8(i8) => Signed;
        serialize_i16(i16) => Signed;
        serialize_i32(i32) => Signed;
        serialize_i64(i64) => Signed;
        serialize_i128(i128) => Signed;
        serialize_f32(f32) => F32;
        serialize_f64(f64) => F64;
        serialize_str(&str) => Text;
        serialize_bytes(&[u8]) => Bytes;
    }

    fn serialize_char(self, value: char) -> Done {
        self.collect_str(&value)
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Done {
        self.only(Step::Leaf(Leaf::Shown(&value)))
    }

    fn serialize_none(self) -> Done {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> Done {
        self.part(Step::Some, value)
    }

    fn serialize_unit(self) -> Done {
        self.only(Step::Leaf(Leaf::Null))
    }

    fn serialize_unit_struct(self, _: Name) -> Done {
        // As a struct with no fields, so that a patch can give it some.
        self.begin(None, Step::BeginMap)?.finish()
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Done {
        self.only(Step::Variant(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        mut self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Done {
        self.part(Step::BeginVariant(variant), value)?;
        self.finish()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Refusal> {
        self.begin(None, Step::BeginList)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Refusal> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Self, Refusal> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Self, Refusal> {
        self.begin(Some(variant), Step::BeginList)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, Refusal> {
        self.begin(None, Step::BeginMap)
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Self, Refusal> {
        self.serialize_map(None)
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Self, Refusal> {
        self.begin(Some(variant), Step::BeginMap)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! compounds {
    ($($kind:ident { $($method:ident($($name:ident)?) => $step:expr),* })*) => {$(
        impl<S: Sink> ser::$kind for Walker<'_, S> {
            type Ok = ();
            type Error = Refusal;

            $(
                #[inline]
                fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Done {
                    self.part($step, value)
                }
            )*

            #[inline]
            fn end(self) -> Done {
                self.finish()
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() => Step::Item }
    SerializeTuple { serialize_element() => Step::Item }
    SerializeTupleStruct { serialize_field() => Step::Item }
    SerializeTupleVariant { serialize_field() => Step::Item }
    SerializeMap { serialize_key() => Step::Key, serialize_value() => Step::Value }
    SerializeStruct { serialize_field(name) => Step::Field(name) }
    SerializeStructVariant { serialize_field(name) => Step::Field(name) }
}

impl Leaf<'_> {
    /// With one zero and one NaN, whose signs and payloads differ between platforms.
    #[inline]
    pub(crate) fn normalised(self) -> Self {
        match self {
            Self::F32(number) if number.is_nan() => Self::F32(f32::from_bits(0x7fc0_0000)),
            Self::F64(number) if number.is_nan() => Self::F64(f64::from_bits(0x7ff8 << 48)),
            Self::F32(number) => Self::F32(number + 0.0),
            Self::F64(number) => Self::F64(number + 0.0),
            other => other,
        }
    }
}

impl Display for Leaf<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("None"),
            Self::Bool(value) => value.fmt(f),
            Self::Unsigned(value) => value.fmt(f),
            Self::Signed(value) => value.fmt(f),
            Self::F32(value) => value.fmt(f),
            Self::F64(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
            Self::Shown(value) => value.fmt(f),
            Self::Bytes(value) => write!(f, "{value:?}"),
        }
    }
}
