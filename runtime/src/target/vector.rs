//! The little vector arithmetic that targeting needs, alike on every platform.

use std::array::from_fn;

pub(super) type Vector = [f32; 3];

pub(super) fn minus(a: Vector, b: Vector) -> Vector {
    from_fn(|axis| a[axis] - b[axis])
}

pub(super) fn scaled(vector: Vector, factor: f32) -> Vector {
    vector.map(|part| part * factor)
}

/// The point `distance` times `direction` away from `origin`.
pub(super) fn along(origin: Vector, direction: Vector, distance: f32) -> Vector {
    from_fn(|axis| origin[axis] + direction[axis] * distance)
}

pub(super) fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub(super) fn length(vector: Vector) -> f32 {
    dot(vector, vector).sqrt()
}

pub(super) fn distance(a: Vector, b: Vector) -> f32 {
    length(minus(a, b))
}

/// The vector at length 1, if it has a direction.
pub(super) fn unit(vector: Vector) -> Option<Vector> {
    let length = length(vector);
    length.is_normal().then(|| vector.map(|part| part / length))
}

pub(super) fn is_finite(vector: &Vector) -> bool {
    vector.iter().all(|part| part.is_finite())
}

/// The vector without `-0.0`, so that equal vectors save as equal bytes.
pub(super) fn canonical(vector: Vector) -> Vector {
    vector.map(|part| part + 0.0)
}

pub(super) fn cos_degrees(angle: f32) -> f32 {
    libm::cosf(angle.to_radians())
}
