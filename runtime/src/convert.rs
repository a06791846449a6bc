//! Lets a macro argument be written in any of its forms.
//!
//! A constant cannot convert through a trait, but it can call an inherent method, and the macros
//! know which kind of value each argument wants: `Convert(argument).timing()`.
#![allow(missing_docs)]

use crate::ability::{Cost, Number, SharedCooldown};
use crate::attribute::{Attribute, Bound};
use crate::effect::{Magnitude, Modifier, Stat, Timing};
use crate::time::Span;
use crate::tuning::Row;

pub struct Convert<T>(pub T);

macro_rules! conversions {
    ($($name:ident -> $output:ty { $($input:ty => |$value:ident| $body:expr;)* })*) => {$($(
        impl Convert<$input> {
            pub const fn $name(self) -> $output {
                let Convert($value) = self;
                $body
            }
        }
    )*)*};
}

conversions! {
    bound -> Bound {
        f32 => |value| Bound::Fixed(value);
        Attribute => |other| Bound::Follows(other);
    }
    magnitude -> Magnitude {
        f32 => |value| Magnitude::constant(value);
        Row => |row| Magnitude::tuned(row);
        Magnitude => |magnitude| magnitude;
    }
    timing -> Timing {
        Span => |span| Timing::fixed(span);
        Row => |row| Timing::secs(Magnitude::tuned(row));
        Magnitude => |seconds| Timing::secs(seconds);
        Timing => |timing| timing;
    }
    modifier -> Modifier<Magnitude, Stat> {
        Modifier<f32, Attribute> => |modifier| modifier.__convert();
        Modifier<Row, Attribute> => |modifier| modifier.__convert();
        Modifier<Magnitude, Attribute> => |modifier| modifier.__convert();
        Modifier<f32, Stat> => |modifier| modifier.__convert();
        Modifier<Row, Stat> => |modifier| modifier.__convert();
        Modifier<Magnitude, Stat> => |modifier| modifier;
    }
    number -> Number {
        Number<f32> => |it| Number { name: it.name, value: Convert(it.value).magnitude() };
        Number<Row> => |it| Number { name: it.name, value: Convert(it.value).magnitude() };
        Number<Magnitude> => |it| it;
    }
    cost -> Cost {
        Cost<f32> => |cost| cost.with_amount(Convert(cost.amount).magnitude());
        Cost<Row> => |cost| cost.with_amount(Convert(cost.amount).magnitude());
        Cost<Magnitude> => |cost| cost;
    }
    shared_cooldown -> SharedCooldown {
        SharedCooldown<Span> => |shared| shared.with_length(Convert(shared.length).timing());
        SharedCooldown<Row> => |shared| shared.with_length(Convert(shared.length).timing());
        SharedCooldown<Magnitude> => |shared| shared.with_length(Convert(shared.length).timing());
        SharedCooldown<Timing> => |shared| shared;
    }
}
