//! Finds the actors' ids that a type of state keeps in a form of its own.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use super::ActorId;
use super::data::{Data, GameData};

type Renumber<'a> = dyn FnMut(ActorId) -> ActorId + 'a;

type Mapper = Arc<dyn Fn(&mut Data, &mut Renumber<'_>) + Send + Sync>;

static MAPPERS: RwLock<BTreeMap<TypeId, Mapper>> = RwLock::new(BTreeMap::new());

/// Lets `load_actor` renumber the ids that an actor's state of type `T` keeps as plain numbers, such
/// as those of [`ActorId::to_bits`] or an engine's handles.
///
/// `map` must replace each with what its second argument gives for it. It must leave alone a field
/// that is an `ActorId`, which is renumbered already. A later call for `T` replaces this one.
pub fn register_packed_ids<T: GameData>(map: fn(&mut T, &mut dyn FnMut(ActorId) -> ActorId)) {
    let mapper: Mapper = Arc::new(move |data, renumber| {
        data.get_mut().into_iter().for_each(|value| map(value, renumber));
    });
    MAPPERS.write().unwrap_or_else(PoisonError::into_inner).insert(TypeId::of::<T>(), mapper);
}

#[cfg(feature = "save")]
impl Data {
    pub(crate) fn renumber_packed_ids(&mut self, renumber: &mut Renumber<'_>) {
        let mappers = MAPPERS.read().unwrap_or_else(PoisonError::into_inner);
        let mapper = mappers.get(&self.value_type()).cloned();
        // The game's code may register another type.
        drop(mappers);
        mapper.into_iter().for_each(|mapper| mapper(self, renumber));
    }
}
