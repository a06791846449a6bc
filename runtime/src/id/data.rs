//! The game's own values, held without their types.

use std::any::Any;
use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) use super::declaration::Decode;
use super::declaration::{Declaration, DeclarationKind, Declared};
use super::reading::Place;
use super::registry;

/// What the system asks of every value that it keeps, so that it can be rolled back and saved.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved",
    label = "this would be kept by the system",
    note = "put `#[game_data]` on the type, or keep an id or a plain value in its place"
)]
pub trait Saveable: Clone + Send + Sync + Serialize + DeserializeOwned + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Clone + Send + Sync + Serialize + DeserializeOwned + 'static> Saveable for T {}

/// How the macros reach a field. With no supertraits, a field that cannot be saved gives one error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved",
    label = "this would be kept by the system",
    note = "put `#[game_data]` on the type, or keep an id or a plain value in its place"
)]
#[allow(missing_docs)]
pub trait Kept: Sized {
    fn __clone(&self) -> Self;
    fn __clone_from(&mut self, source: &Self);
    fn __save<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
    fn __load<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
    fn __place(place: &mut Option<Self>) -> &mut dyn Place;
}

#[diagnostic::do_not_recommend]
impl<T: Saveable> Kept for T {
    fn __clone(&self) -> Self {
        self.clone()
    }

    fn __clone_from(&mut self, source: &Self) {
        self.clone_from(source);
    }

    fn __save<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize(serializer)
    }

    fn __load<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }

    fn __place(place: &mut Option<Self>) -> &mut dyn Place {
        place
    }
}

/// A named type of the game's, which can be an actor's state or an event's payload.
///
/// `#[game_data]` implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no name to be saved under",
    note = "put `#[game_data]` on the type"
)]
pub trait GameData: Saveable + Declared {}

trait Erased: erased_serde::Serialize + Any + Send + Sync {
    fn boxed(&self) -> Box<dyn Erased>;
    /// Overwrites `target` and says so, if it has the same type.
    fn copy_into(&self, target: &mut dyn Any) -> bool;
}

impl<T: Saveable> Erased for T {
    fn boxed(&self) -> Box<dyn Erased> {
        Box::new(self.clone())
    }

    fn copy_into(&self, target: &mut dyn Any) -> bool {
        target.downcast_mut::<T>().map(|target| target.clone_from(self)).is_some()
    }
}

erased_serde::serialize_trait_object!(Erased);

/// The definition behind `#[game_data]`.
pub struct DataType {
    decode: Decode<Data>,
}

impl DataType {
    /// Called by the macro.
    pub const fn of<T: GameData>() -> Self {
        Self { decode: |input| erased_serde::deserialize::<T>(input).map(Data::new) }
    }
}

/// A value of any [`GameData`] type. It is written as a map from its type's name to the value.
pub(crate) struct Data {
    pub(crate) declaration: &'static Declaration,
    value: Box<dyn Erased>,
    version: Version,
}

/// The same in a value and its copies until one is edited, so that a large one need not be read to
/// see that it has not changed. It is 0 until it is asked for, which keeps an edit cheap.
#[derive(Default)]
struct Version(AtomicU64);

impl Clone for Version {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

impl Data {
    pub(crate) fn new<T: GameData>(value: T) -> Self {
        Self { declaration: T::DECLARATION, value: Box::new(value), version: Version::default() }
    }

    /// Two values that give the same number are equal. Ask before copying one.
    #[cfg(feature = "net")]
    pub(crate) fn version(&self) -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        if self.version.0.load(Relaxed) == 0 {
            self.version.0.store(NEXT.fetch_add(1, Relaxed), Relaxed);
        }
        self.version.0.load(Relaxed)
    }

    pub(crate) fn get<T: GameData>(&self) -> Option<&T> {
        self.as_any().downcast_ref()
    }

    /// The value without its type's name.
    #[cfg(feature = "net")]
    pub(crate) fn value(&self) -> &(impl Serialize + ?Sized) {
        &*self.value
    }

    #[cfg(feature = "save")]
    pub(crate) fn value_type(&self) -> std::any::TypeId {
        self.as_any().type_id()
    }

    pub(crate) fn as_any(&self) -> &dyn Any {
        &*self.value
    }

    pub(crate) fn get_mut<T: GameData>(&mut self) -> Option<&mut T> {
        self.version = Version::default();
        (&mut *self.value as &mut dyn Any).downcast_mut()
    }
}

impl Clone for Data {
    fn clone(&self) -> Self {
        Self {
            declaration: self.declaration,
            value: (*self.value).boxed(),
            version: self.version.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.version = source.version.clone();
        if !(*source.value).copy_into(&mut *self.value) {
            *self = source.clone();
        }
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.declaration.name)
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(self.declaration.name, &*self.value)])
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let decoder = |declaration: &Declaration| declaration.definition::<DataType>().decode;
        deserializer.deserialize_map(NamedValue { kind: DeclarationKind::Data, decoder })
    }
}

/// Reads a map from one declaration's name to a value that it knows how to decode.
pub(crate) struct NamedValue<T> {
    pub(crate) kind: DeclarationKind,
    pub(crate) decoder: fn(&Declaration) -> Decode<T>,
}

impl<'de, T> Visitor<'de> for NamedValue<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a type's name and a value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let name: String = map.next_key()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
        let declaration = registry::find(self.kind, &name)
            .map_err(|error| super::lookup::failed(&name, error))?;
        map.next_value_seed(Seed((self.decoder)(declaration)))
    }
}

struct Seed<T>(Decode<T>);

impl<'de, T> DeserializeSeed<'de> for Seed<T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        self.0(&mut <dyn erased_serde::Deserializer<'_>>::erase(deserializer))
            .map_err(de::Error::custom)
    }
}

/// One actor's values of the game's own types, one of each, sorted by name.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct StateMap {
    pub(crate) values: Vec<Data>,
}

clone_in_place!(StateMap { values });

impl StateMap {
    pub(crate) fn get<T: GameData>(&self) -> Option<&T> {
        self.values.iter().find_map(Data::get)
    }

    pub(crate) fn get_or_insert_with<T: GameData>(&mut self, make: impl FnOnce() -> T) -> &mut T {
        let place = self.position::<T>().unwrap_or_else(|| {
            let place = self.values.partition_point(|data| data.declaration.name < T::NAME);
            self.values.insert(place, Data::new(make()));
            place
        });
        self.values[place].get_mut().expect("the value there has this type")
    }

    pub(crate) fn insert(&mut self, data: Data) {
        match self.values.binary_search_by_key(&data.declaration.name, |old| old.declaration.name) {
            Ok(at) => self.values[at] = data,
            Err(at) => self.values.insert(at, data),
        }
    }

    pub(crate) fn remove<T: GameData>(&mut self) -> bool {
        self.position::<T>().map(|place| self.values.remove(place)).is_some()
    }

    fn position<T: GameData>(&self) -> Option<usize> {
        self.values.iter().position(|data| data.get::<T>().is_some())
    }
}
