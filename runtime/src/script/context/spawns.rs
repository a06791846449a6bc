//! What a run can do with spawns.

use super::{AbilityContext, RunContext};
use crate::ability::spawn::SpawnSpec;
use crate::id::ActorId;

impl AbilityContext<'_> {
    /// Makes an actor that outlives this run, and its maker too. Its `OnSpawn` abilities start once
    /// this script waits or ends. If it has no other abilities, it goes when those have ended.
    ///
    /// It gives `None` on a client that does not predict the spawn, under a cap of 0, and for a
    /// mistake, such as a place that is not finite, which also ends this run with a fault.
    ///
    /// # Examples
    /// ```
    /// # use prowess::prelude::*;
    /// # #[attributes]
    /// # struct Vitals {
    /// #     #[attribute(default = 100.0)]
    /// #     health: f32,
    /// # }
    /// # #[effect(modifiers = [add(Vitals::HEALTH, -30.0)])]
    /// # struct Wound;
    /// #[ability]
    /// struct Shoot;
    ///
    /// #[script]
    /// impl Ability for Shoot {
    ///     async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
    ///         cx.spawn(SpawnSpec::of(Arrow));
    ///         Ok(())
    ///     }
    /// }
    ///
    /// #[ability(activation = Activation::OnSpawn)]
    /// struct Arrow;
    ///
    /// #[script]
    /// impl Ability for Arrow {
    ///     async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
    ///         let flight = Flight::straight(20.0, 30.0);
    ///         while let Ok(hit) = cx.wait_target(flight.clone(), Confirmation::CustomMulti).await {
    ///             cx.apply(&hit, Wound);
    ///         }
    ///         Ok(())
    ///     }
    /// }
    /// # let mut system = AbilitySystem::new(60);
    /// # let hero = system.spawn();
    /// # system.grant(hero, Shoot)?;
    /// # let (foe, mut game) = (system.spawn(), Sandbox::default());
    /// # system.add_attributes(foe, Vitals::default())?;
    /// # game.place(hero, [0.0, 0.0, 0.0]);
    /// # game.place(foe, [10.0, 0.0, 0.0]);
    /// # system.activate(hero, Shoot, &game)?;
    /// # (0..60).for_each(|_| system.step(&game));
    /// # assert_eq!(system.value(foe, Vitals::HEALTH)?, 70.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn spawn(&mut self, spawn: impl Into<SpawnSpec>) -> Option<ActorId> {
        self.make_spawn(spawn.into(), false)
    }

    /// As [`spawn`](Self::spawn), for an actor that goes when this run ends, at the latest.
    pub fn hold_spawn(&mut self, spawn: impl Into<SpawnSpec>) -> Option<ActorId> {
        self.make_spawn(spawn.into(), true)
    }

    fn make_spawn(&mut self, spawn: SpawnSpec, holds: bool) -> Option<ActorId> {
        let (cause, game) = ((self.run, self.next_key()), self.game);
        self.system.make_spawn(cause, spawn, holds, game)
    }
}

impl RunContext<'_> {
    /// Who is credited with what the owner does: a spawn's instigator, or else the owner itself.
    pub fn instigator(&self) -> ActorId {
        self.system.spawned(self.actor()).map_or(self.actor(), |spawn| spawn.instigator())
    }

    /// The owner's spawns of one kind, oldest first. A kind is the name of a set or of an ability.
    pub fn spawns(&self, kind: &str) -> Vec<ActorId> {
        let is_kind = |&id: &ActorId| self.system.spawned(id).is_some_and(|it| it.kind() == kind);
        self.system.spawns(self.actor()).filter(is_kind).collect()
    }

    /// Has a spawn despawned once this script waits or ends. That may be the owner itself. Any
    /// other actor is left alone.
    pub fn recall(&mut self, spawn: ActorId) {
        self.system.dismiss(spawn);
    }
}
