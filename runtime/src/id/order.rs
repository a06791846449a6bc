//! Tells the macros whether a type, even behind an alias, holds a `HashSet`.

use std::collections::{BTreeMap, HashMap, HashSet, LinkedList, VecDeque};
use std::marker::PhantomData;
use std::sync::Arc;

/// `Order::<T>::IS_STABLE` is the inherent constant where that applies, and else the trait's.
pub struct Order<T: ?Sized>(PhantomData<T>);

impl<T: Unordered + ?Sized> Order<T> {
    /// Equal values of `T` may list their items in different orders.
    pub const IS_STABLE: bool = false;
}

/// The answer for every other type.
pub trait OrderedByDefault {
    /// Any other type is assumed to have a stable order.
    const IS_STABLE: bool = true;
}

impl<T: ?Sized> OrderedByDefault for Order<T> {}

/// A `HashSet`, or a container of one.
pub trait Unordered {}

impl<T, S> Unordered for HashSet<T, S> {}
impl<T: Unordered> Unordered for Option<T> {}
impl<T: Unordered> Unordered for Vec<T> {}
impl<T: Unordered> Unordered for VecDeque<T> {}
impl<T: Unordered> Unordered for LinkedList<T> {}
impl<T: Unordered> Unordered for [T] {}
impl<T: Unordered, const N: usize> Unordered for [T; N] {}
impl<T: Unordered + ?Sized> Unordered for Box<T> {}
impl<T: Unordered + ?Sized> Unordered for Arc<T> {}
impl<K, V: Unordered> Unordered for BTreeMap<K, V> {}
impl<K, V: Unordered, S> Unordered for HashMap<K, V, S> {}
