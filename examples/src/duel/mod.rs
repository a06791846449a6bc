//! A two-player fight on a line, with all of its state in the system.
//!
//! It needs nothing but `prowess`, so the same file is also built for wasm and for fuzzing.

pub mod kit;

use std::error::Error;

use kit::tags::Duel::Input;
use kit::{Beam, Bolt, Dash, Footing, Leech, RaiseTotem, Vitals, Ward};
use prowess::prelude::*;
use prowess::{Emitted, Event};

/// How many ticks the `rollback` example runs for.
pub const TICKS: u32 = 10_000;

/// What a player holds down: a bit for each ability, then left and right.
pub type Buttons = u8;

const ABILITIES: [Tag; 4] = [Input::Bolt, Input::Beam, Input::Dash, Input::Ward];
const LEFT: Buttons = 1 << 4;
const RIGHT: Buttons = 1 << 5;
const WALL: f32 = 8.0;

/// What a bot holds on a tick. Each button keeps its state for a while.
pub fn bot(player: usize, tick: u32) -> Buttons {
    (0..6).fold(0, |buttons, button| {
        let spell = u64::from(tick / (11 + 7 * button));
        let roll = (spell * 16 + u64::from(button) * 2 + player as u64 + 1).pow(2);
        buttons | ((roll.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 63) as Buttons) << button
    })
}

/// The fight. Restoring or loading `system` is all that it takes to go back in time.
#[derive(Clone, Debug)]
pub struct Duel {
    /// All the state.
    pub system: AbilitySystem,
    /// The two duellists.
    pub players: [ActorId; 2],
}

impl Duel {
    /// The fight before its first tick.
    ///
    /// # Errors
    /// If the system refuses the kit.
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let mut system = AbilitySystem::new(60).with_seed(7);
        let players = [system.spawn(), system.spawn()];
        for (player, prey, x) in [(players[0], players[1], -4.0), (players[1], players[0], 4.0)] {
            let kit = AbilitySet::new("Duellist")
                .with_attributes(Vitals::default())
                .with_ability(Bolt)
                .with_ability(Beam { pulses: 0 })
                .with_ability(Dash)
                .with_ability(Ward)
                .with_ability(Leech { prey });
            system.grant_set(player, &kit)?;
            system.state_mut::<Footing>(player)?.x = x;
        }
        Ok(Self { system, players })
    }

    /// Plays one tick.
    ///
    /// # Errors
    /// If the system reports a fault, or a duellist is gone.
    pub fn advance(&mut self, buttons: [Buttons; 2]) -> Result<(), Box<dyn Error>> {
        // The scene is made anew from the system's state, so it needs no rollback of its own.
        let mut scene = Sandbox::default();
        for (index, buttons) in buttons.into_iter().enumerate() {
            self.control(self.players[index], self.players[1 - index], buttons, &mut scene)?;
        }
        self.system.step(&scene);

        let mut totems = Vec::<Emitted<RaiseTotem>>::new();
        self.system.take_messages(&mut totems);
        for Emitted { actor, .. } in totems {
            let totem = self.system.spawn();
            self.system.add_attributes(totem, Vitals::default())?;
            self.system.apply(totem, kit::Burn)?;
            if let Some(old) = self.system.state_mut::<Footing>(actor)?.totem.replace(totem) {
                self.system.despawn(old)?;
            }
        }
        for player in self.players {
            if self.system.value(player, Vitals::HEALTH)? <= 0.0 {
                self.system.respawn(player)?;
                self.system.set_base(player, Vitals::HEALTH, 100.0)?;
                let footing = self.system.state_mut::<Footing>(player)?;
                footing.deaths = footing.deaths.saturating_add(1);
            }
        }
        let mut events = Vec::new();
        self.system.take_events(&mut events);
        events.into_iter().try_for_each(|event| match event {
            Event::Fault { fault, .. } => Err(fault.into()),
            _ => Ok(()),
        })
    }

    /// Lets two bots play on for `ticks`.
    ///
    /// # Errors
    /// As for [`Self::advance`].
    pub fn play(&mut self, ticks: u32) -> Result<(), Box<dyn Error>> {
        (0..ticks).try_for_each(|_| {
            let tick = self.system.tick() as u32;
            self.advance([bot(0, tick), bot(1, tick)])
        })
    }

    fn control(
        &mut self,
        player: ActorId,
        foe: ActorId,
        buttons: Buttons,
        scene: &mut Sandbox,
    ) -> Result<(), Box<dyn Error>> {
        for (bit, input) in ABILITIES.into_iter().enumerate() {
            match (buttons >> bit & 1 == 1, self.system.is_held(player, input)) {
                (true, false) => self.system.press(player, input)?,
                (false, true) => self.system.release(player, input)?,
                _ => {}
            }
        }
        let stride = f32::from(buttons & RIGHT != 0) - f32::from(buttons & LEFT != 0);
        let speed = self.system.value(player, Vitals::SPEED)?;
        let foe_x = self.system.state::<Footing>(foe).map_or(0.0, |footing| footing.x);
        let footing = self.system.state_mut::<Footing>(player)?;
        footing.x = (footing.x + stride * speed).clamp(-WALL, WALL);
        footing.facing = if foe_x < footing.x { -1.0 } else { 1.0 };
        scene.place(player, [footing.x, 0.0, 0.0]);
        scene.aim(player, [footing.facing, 0.0, 0.0]);
        Ok(())
    }
}
