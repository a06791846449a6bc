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
    /// The name of the next value's type. It alone tells apart the variants of an untagged enum.
    Type(&'static str),
    /// The next value is inside an `Option`.
    Some,
    /// An enum's variant that has no data.
    Variant(&'static str),
    /// An enum's variant. Its one value follows, then `End`.
    BeginVariant(&'static str),
    BeginList,
    BeginStruct,
    /// Its entries follow in an order that means nothing, then `EndMap`.
    BeginMap,
    /// The next value is an item of a list.
    Item,
    /// The next value is this field of a struct.
    Field(&'static str),
    /// The next value is a key of a map.
    Key,
    /// The next value belongs to the key before it. `EndEntry` follows that.
    Value,
    EndEntry,
    EndMap,
    End,
    /// A value refused to be serialized. Whatever it had begun has been ended.
    Failed(&'a str),
}

pub(crate) trait Sink: Sized {
    /// What a type that has a compact form and a readable one is told.
    const IS_HUMAN_READABLE: bool = false;

    fn take(&mut self, step: Step<'_>);

    /// Whether it has no use for further values.
    fn is_done(&self) -> bool {
        false
    }

    /// Takes the steps of `value`. A part that fails does not hide those after it.
    #[inline]
    fn walk<T: Serialize + ?Sized>(&mut self, value: &T) {
        if !self.is_done()
            && let Err(Refusal(why)) = value.serialize(Walker(self))
        {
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

struct Walker<'a, S>(&'a mut S);

/// An open list, struct or map. Dropping it ends it, even if its value fails half way.
struct Parts<'a, S: Sink> {
    sink: &'a mut S,
    is_map: bool,
    in_variant: bool,
}

impl<S: Sink> Drop for Parts<'_, S> {
    #[inline]
    fn drop(&mut self) {
        self.sink.take(if self.is_map { Step::EndMap } else { Step::End });
        if self.in_variant {
            self.sink.take(Step::End);
        }
    }
}

type Done = Result<(), Refusal>;
type Opened<'a, S> = Result<Parts<'a, S>, Refusal>;
type Name = &'static str;

impl<'a, S: Sink> Walker<'a, S> {
    fn of_type(self, name: Name) -> Self {
        self.0.take(Step::Type(name));
        self
    }

    #[inline]
    fn only(self, step: Step<'_>) -> Done {
        self.0.take(step);
        Ok(())
    }

    #[inline]
    fn leaf(self, name: Name, leaf: Leaf<'_>) -> Done {
        self.of_type(name).only(Step::Leaf(leaf))
    }

    #[inline]
    fn begin(self, variant: Option<Name>, step: Step<'_>) -> Opened<'a, S> {
        if let Some(name) = variant {
            self.0.take(Step::BeginVariant(name));
        }
        self.0.take(step);
        let is_map = matches!(step, Step::BeginMap);
        Ok(Parts { sink: self.0, is_map, in_variant: variant.is_some() })
    }
}

/// Writes a serializer's methods, each as `name(arguments) -> Result = body`.
macro_rules! methods {
    ($this:ident: $(
        $name:ident $(<$T:ident: $bound:ident>)? ($($argument:tt: $kind:ty),*) -> $result:ty = $body:expr;
    )*) => {$(
        #[inline]
        fn $name $(<$T: $bound + ?Sized>)? ($this, $($argument: $kind),*) -> $result {
            $body
        }
    )*};
}

macro_rules! leaves {
    ($($method:ident($kind:ty) => $name:literal $leaf:ident;)*) => {
        methods!(self: $($method(value: $kind) -> Done = self.leaf($name, Leaf::$leaf(value.into()));)*);
    };
}

impl<'a, S: Sink> ser::Serializer for Walker<'a, S> {
    type Ok = ();
    type Error = Refusal;
    type SerializeSeq = Parts<'a, S>;
    type SerializeTuple = Parts<'a, S>;
    type SerializeTupleStruct = Parts<'a, S>;
    type SerializeTupleVariant = Parts<'a, S>;
    type SerializeMap = Parts<'a, S>;
    type SerializeStruct = Parts<'a, S>;
    type SerializeStructVariant = Parts<'a, S>;

    leaves! {
        serialize_bool(bool) => "bool" Bool;
        serialize_u8(u8) => "u8" Unsigned;
        serialize_u16(u16) => "u16" Unsigned;
        serialize_u32(u32) => "u32" Unsigned;
        serialize_u64(u64) => "u64" Unsigned;
        serialize_u128(u128) => "u128" Unsigned;
        serialize_i8(i8) => "i8" Signed;
        serialize_i16(i16) => "i16" Signed;
        serialize_i32(i32) => "i32" Signed;
        serialize_i64(i64) => "i64" Signed;
        serialize_i128(i128) => "i128" Signed;
        serialize_f32(f32) => "f32" F32;
        serialize_f64(f64) => "f64" F64;
        serialize_str(&str) => "str" Text;
        serialize_bytes(&[u8]) => "bytes" Bytes;
    }

    methods! { self:
        serialize_char(value: char) -> Done = self.leaf("char", Leaf::Shown(&value));
        collect_str<T: Display>(value: &T) -> Done = self.leaf("str", Leaf::Shown(&value));
        serialize_none() -> Done = self.only(Step::Leaf(Leaf::Null));
        serialize_some<T: Serialize>(value: &T) -> Done = {
            self.0.take(Step::Some);
            self.0.walk(value);
            Ok(())
        };
        serialize_unit() -> Done = self.leaf("unit", Leaf::Null);
        serialize_unit_struct(name: Name) -> Done = self.leaf(name, Leaf::Null);
        serialize_unit_variant(name: Name, _: u32, variant: Name) -> Done =
            self.of_type(name).only(Step::Variant(variant));
        serialize_newtype_struct<T: Serialize>(name: Name, value: &T) -> Done =
            value.serialize(self.of_type(name));
        serialize_newtype_variant<T: Serialize>(name: Name, _: u32, variant: Name, value: &T) -> Done = {
            self.of_type(name).begin(None, Step::BeginVariant(variant))?.sink.walk(value);
            Ok(())
        };
        serialize_seq(_: Option<usize>) -> Opened<'a, S> = self.begin(None, Step::BeginList);
        serialize_tuple(length: usize) -> Opened<'a, S> = self.serialize_tuple_struct("tuple", length);
        serialize_tuple_struct(name: Name, _: usize) -> Opened<'a, S> =
            self.of_type(name).begin(None, Step::BeginList);
        serialize_tuple_variant(name: Name, _: u32, variant: Name, _: usize) -> Opened<'a, S> =
            self.of_type(name).begin(Some(variant), Step::BeginList);
        serialize_map(_: Option<usize>) -> Opened<'a, S> = self.begin(None, Step::BeginMap);
        serialize_struct(name: Name, _: usize) -> Opened<'a, S> =
            self.of_type(name).begin(None, Step::BeginStruct);
        serialize_struct_variant(name: Name, _: u32, variant: Name, _: usize) -> Opened<'a, S> =
            self.of_type(name).begin(Some(variant), Step::BeginStruct);
    }

    fn is_human_readable(&self) -> bool {
        S::IS_HUMAN_READABLE
    }
}

macro_rules! compounds {
    ($($kind:ident { $($method:ident($($name:ident)?) => $step:expr $(=> $after:expr)?),* })*) => {$(
        impl<S: Sink> ser::$kind for Parts<'_, S> {
            type Ok = ();
            type Error = Refusal;

            $(
                #[inline]
                fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Done {
                    self.sink.take($step);
                    self.sink.walk(value);
                    $(self.sink.take($after);)?
                    Ok(())
                }
            )*

            fn end(self) -> Done {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() => Step::Item }
    SerializeTuple { serialize_element() => Step::Item }
    SerializeTupleStruct { serialize_field() => Step::Item }
    SerializeTupleVariant { serialize_field() => Step::Item }
    SerializeMap { serialize_key() => Step::Key, serialize_value() => Step::Value => Step::EndEntry }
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
