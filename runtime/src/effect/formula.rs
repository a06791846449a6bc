//! A pack's formula, compiled to steps on a stack. It gives the same bits on every platform.

// Only the loader of packs makes one.
#![cfg_attr(not(feature = "content"), allow(dead_code))]

use smallvec::SmallVec;

use super::magnitude::Magnitude;
use crate::event::MagnitudeError;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Op {
    /// Pushes a number.
    Number(f32),
    /// Pushes the level, a field, a row or an attribute.
    Read(Magnitude),
    /// Replaces the function's arguments with its result.
    Call(Function),
}

/// Saves hash these by their order, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Function {
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
    Clamp,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
}

// Unlike those of `f32`, these say which of two zeros they give.
fn min(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

fn max(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

impl Function {
    /// `last` is its last argument, and `earlier` gives the others from right to left.
    #[inline]
    fn call(self, last: f32, mut earlier: impl FnMut() -> f32) -> f32 {
        match self {
            Self::Negate => -last,
            Self::Add => earlier() + last,
            Self::Subtract => earlier() - last,
            Self::Multiply => earlier() * last,
            Self::Divide => earlier() / last,
            Self::Power => libm::powf(earlier(), last),
            Self::Min => min(earlier(), last),
            Self::Max => max(earlier(), last),
            Self::Clamp => {
                let low = earlier();
                max(min(earlier(), last), low)
            }
            Self::Abs => libm::fabsf(last),
            Self::Floor => libm::floorf(last),
            Self::Ceil => libm::ceilf(last),
            Self::Round => libm::roundf(last),
            Self::Sqrt => libm::sqrtf(last),
        }
    }
}

/// Fails at the first step that is not finite, which `min` or `max` could otherwise hide.
#[inline]
pub(crate) fn evaluate(
    ops: &[Op],
    read: impl Fn(&Magnitude) -> Result<f32, MagnitudeError>,
) -> Result<f32, MagnitudeError> {
    let (mut top, mut stack) = (0.0, SmallVec::<[f32; 16]>::new());
    for op in ops {
        match op {
            Op::Number(number) => stack.push(std::mem::replace(&mut top, *number)),
            Op::Read(input) => stack.push(std::mem::replace(&mut top, read(input)?)),
            Op::Call(function) => top = function.call(top, || stack.pop().unwrap_or(f32::NAN)),
        }
        if !top.is_finite() {
            return Err(MagnitudeError::NotFinite);
        }
    }
    Ok(top)
}
