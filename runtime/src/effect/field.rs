//! An effect's typed parameters. They are kept inline, so that applying one allocates nothing.

use serde::{Deserialize, Serialize};

use crate::attribute::Attribute;
use crate::id::{AbilityRef, ActorId, Declared, EffectRef, Names};
use crate::tag::Tag;

/// A declared effect. `#[effect]` implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an effect",
    note = "put `#[effect]` on it, and give its fields if it has any"
)]
pub trait Effect: Declared + Names<EffectRef> + Sized {
    #[doc(hidden)]
    fn __values(self) -> impl IntoIterator<Item = Value>;

    #[doc(hidden)]
    fn __from_values(values: &[Value]) -> Option<Self>;
}

/// A type that an effect's field may have: `f32`, `i32`, `u32`, `bool`, `[f32; 3]`, [`Tag`],
/// [`Attribute`], [`ActorId`], [`EffectRef`], [`AbilityRef`], or an `Option` of one of those.
#[diagnostic::on_unimplemented(
    message = "an effect's field cannot be a `{Self}`",
    note = "use `f32`, `i32`, `u32`, `bool`, `[f32; 3]`, `Tag`, `Attribute`, `ActorId`, `EffectRef`, `AbilityRef`, or an `Option` of one"
)]
pub trait Field: Copy {
    /// The name of its variant of [`Value`].
    #[doc(hidden)]
    const __KIND: &'static str;
    #[doc(hidden)]
    fn into_value(self) -> Value;

    #[doc(hidden)]
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! values {
    ($($variant:ident($kind:ty),)*) => {
        /// The value of any [`Field`], each of which converts into one.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[allow(missing_docs)]
        #[non_exhaustive]
        pub enum Value {
            Nothing,
            $($variant($kind),)*
        }

        impl std::fmt::Display for Value {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    Self::Nothing => f.write_str("none"),
                    $(Self::$variant(value) => write!(f, "{value:?}"),)*
                }
            }
        }

        impl<T: Field> From<T> for Value {
            fn from(field: T) -> Self {
                field.into_value()
            }
        }

        $(
            #[diagnostic::do_not_recommend]
            impl Field for $kind {
                const __KIND: &'static str = stringify!($variant);

                #[inline]
                fn into_value(self) -> Value {
                    Value::$variant(self)
                }

                #[inline]
                fn from_value(value: Value) -> Option<Self> {
                    if let Value::$variant(inner) = value { Some(inner) } else { None }
                }
            }

            #[diagnostic::do_not_recommend]
            impl Field for Option<$kind> {
                const __KIND: &'static str = stringify!($variant);

                fn into_value(self) -> Value {
                    self.map_or(Value::Nothing, Value::$variant)
                }

                fn from_value(value: Value) -> Option<Self> {
                    if value == Value::Nothing { Some(None) } else { <$kind>::from_value(value).map(Some) }
                }
            }
        )*
    };
}

values! {
    Float(f32),
    Signed(i32),
    Unsigned(u32),
    Bool(bool),
    Point([f32; 3]),
    Tag(Tag),
    Attribute(Attribute),
    Actor(ActorId),
    Effect(EffectRef),
    Ability(AbilityRef),
}

impl Value {
    pub(super) fn number(self) -> f32 {
        match self {
            Self::Float(number) => number,
            Self::Signed(number) => number as f32,
            Self::Unsigned(number) => number as f32,
            _ => 0.0,
        }
    }

    pub(super) fn is_finite(self) -> bool {
        match self {
            Self::Point(point) => point.iter().all(|part| part.is_finite()),
            other => other.number().is_finite(),
        }
    }
}

/// The values of an effect's fields. Up to two lie inline, and a copy never allocates.
#[derive(Clone)]
pub(crate) enum Values {
    None,
    One([Value; 1]),
    Two([Value; 2]),
    More(std::sync::Arc<[Value]>),
}

impl Values {
    #[inline]
    pub(super) fn of(effect: impl Effect) -> Self {
        effect.__values().into_iter().collect()
    }

    /// These with the fields of `effect`. A pack's effect may have more after those of its base.
    pub(super) fn with(&self, effect: impl Effect) -> Self {
        let new = Self::of(effect);
        match self.get(new.len()..) {
            Some(more @ [_, ..]) => new.iter().chain(more).copied().collect(),
            _ => new,
        }
    }

    #[inline]
    pub(super) fn are_finite(&self) -> bool {
        self.iter().all(|value| value.is_finite())
    }
}

impl FromIterator<Value> for Values {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut values = values.into_iter();
        let Some(first) = values.next() else { return Self::None };
        let Some(second) = values.next() else { return Self::One([first]) };
        let Some(third) = values.next() else { return Self::Two([first, second]) };
        Self::More([first, second, third].into_iter().chain(values).collect())
    }
}

impl std::ops::Deref for Values {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        match self {
            Self::None => &[],
            Self::One(values) => values,
            Self::Two(values) => values,
            Self::More(values) => values,
        }
    }
}
