//! Fixed effects and abilities on many actors, some of which listen.

use proptest::prelude::proptest;
use prowess::Event;
use prowess::prelude::*;
use prowess::snapshot::Snapshot;
use prowess_tests::Unread;

use crate::{describe, seeded};

const CROWD: usize = 12;

#[gameplay_tags]
mod tags {
    enum Crowd {
        Never,
        Marked,
        Numb,
    }
}

/// Puts one actor's other attributes in other places.
#[attributes]
struct Purse {
    gold: f32,
}

/// Makes every event of `prey` one that the system must look at.
#[ability]
struct Spy {
    prey: ActorId,
}

#[script]
impl Ability for Spy {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_tag(tags::Crowd::Never).on(self.prey).await.ok();
        Ok(())
    }
}

/// Emits its kind whenever it hears something of that kind.
#[ability]
struct Listen {
    kind: u8,
    health: Attribute,
    mana: Attribute,
    other: ActorId,
}

#[script]
impl Ability for Listen {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        for _ in 0..6_u32 {
            if self.kind == 0 {
                cx.wait_change(self.health).await;
            } else if self.kind == 1 {
                cx.wait_effect_received().or_periodic().await;
            } else if self.kind == 2 {
                cx.wait_effect_dealt().or_periodic().await;
            } else if self.kind == 3 {
                cx.wait_change(self.mana).await;
            } else if self.kind == 4 {
                cx.wait_change(self.health).on(self.other).await.ok();
            } else if self.kind == 5 {
                cx.wait_effect_dealt().or_periodic().on(self.other).await.ok();
            } else {
                cx.wait_ability_commit().await;
            }
            cx.emit((cx.actor(), self.kind));
        }
        Ok(())
    }
}

/// The declarations that differ between the twins.
struct Kit {
    health: Attribute,
    mana: Attribute,
    add_attributes: fn(&mut AbilitySystem, ActorId),
    effects: Vec<EffectSpec>,
    abilities: [Grant; 2],
    is_spied_on: bool,
}

macro_rules! kit {
    (
        $kit:ident,
        [$stats:tt $venom:tt $rot:tt $mend:tt $leak:tt $ring:tt $mark:tt $zap:tt $chant:tt],
        [$($hook:tt)*],
        [$($guard:tt)*],
        $cost:expr,
        $is_spied_on:expr
    ) => {
        fn $kit() -> Kit {
            #[attributes(name = $stats)]
            struct Stats {
                #[attribute(default = 20.0, min = 0.0, max = Self::MAX_HEALTH, $($hook)*)]
                health: f32,
                #[attribute(default = 25.0)]
                max_health: f32,
                #[attribute(default = 9.0, min = 0.0, $($hook)*)]
                mana: f32,
            }

            #[effect(name = $venom, infinite, period = ticks(1), modifiers = [add(Stats::HEALTH, -1.5)], $($guard)*)]
            struct Venom;

            #[effect(name = $rot, duration = ticks(7), period = secs(0.04), modifiers = [add(Stats::HEALTH, -0.1)], $($guard)*)]
            struct Rot;

            #[effect(
                name = $mend,
                duration = ticks(6),
                period = ticks(2),
                stacking = Stacking::by_target(3),
                inhibited_by = [tags::Crowd::Numb],
                modifiers = [add(Stats::HEALTH, 2.0)],
                $($guard)*
            )]
            struct Mend;

            #[effect(name = $leak, duration = ticks(9), period = secs(0.01), modifiers = [add(Stats::MANA, 0.25)], $($guard)*)]
            struct Leak;

            #[effect(name = $ring, duration = ticks(3), modifiers = [add(Stats::HEALTH, 3.0)], $($guard)*)]
            struct Ring;

            #[effect(name = $mark, duration = ticks(4), period = ticks(2), grants = [tags::Crowd::Marked], modifiers = [add(Stats::MANA, 1.0)], cues = [tags::Crowd::Marked], $($guard)*)]
            struct Mark;

            #[ability(name = $zap, cost = [spend(Stats::MANA, $cost)], cooldown = ticks(3))]
            struct Zap;

            #[script]
            impl Ability for Zap {
                async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
                    Ok(())
                }
            }

            #[ability(name = $chant, cost = [spend(Stats::MANA, $cost)], blocked_by = [tags::Crowd::Marked])]
            struct Chant;

            #[script]
            impl Ability for Chant {
                async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
                    cx.wait(ticks(2)).await;
                    cx.apply_to_self(Rot);
                    Ok(())
                }
            }

            Kit {
                health: Stats::HEALTH,
                mana: Stats::MANA,
                add_attributes: |system, actor| system.add_attributes(actor, Stats::default()).unwrap(),
                effects: vec![Venom.into(), Rot.into(), Mend.into(), Leak.into(), Ring.into(), Mark.into()],
                abilities: [Zap.into(), Chant.into()],
                is_spied_on: $is_spied_on,
            }
        }
    };
}

kit!(short, ["ca" "cb" "cc" "cd" "ce" "cf" "cg" "ch" "ci"], [], [], 2.0, false);
kit!(
    long,
    ["cA" "cB" "cC" "cD" "cE" "cF" "cG" "cH" "cI"],
    [before = |change| Some(change.new)],
    [blocked_by = [tags::Crowd::Never]],
    computed(|_| 2.0),
    true
);

/// What to do, with which of the kit's things, and to how many actors from which on.
type Move = (u8, usize, usize, usize);

struct Play {
    kit: Kit,
    system: AbilitySystem,
    spy: ActorId,
    crowd: Vec<ActorId>,
    /// Only the later half of the crowd has any.
    grants: Vec<(ActorId, [GrantId; 2])>,
    snapshot: Snapshot,
    log: Vec<String>,
}

impl Play {
    fn new(kit: Kit, bystanders: usize) -> Self {
        let mut system = AbilitySystem::new(60);
        let spy = system.spawn();
        let crowd: Vec<_> = (0..CROWD).map(|_| system.spawn()).collect();
        (0..bystanders).for_each(|_| _ = system.spawn());
        system.add_attributes(crowd[3], Purse::default()).unwrap();
        for &prey in &crowd {
            (kit.add_attributes)(&mut system, prey);
            if kit.is_spied_on {
                let grant = system.grant(spy, Spy { prey }).unwrap();
                system.activate(spy, grant, &()).unwrap();
            }
        }
        let grant =
            |&actor| (actor, kit.abilities.clone().map(|it| system.grant(actor, it).unwrap()));
        let grants = crowd[CROWD / 2..].iter().map(grant).collect();
        let mut snapshot = Snapshot::default();
        system.events();
        system.snapshot(&mut snapshot);
        Self { kit, system, spy, crowd, grants, snapshot, log: Vec::new() }
    }

    fn act(&mut self, kind: u8, which: usize, actor: ActorId) {
        let (system, kit) = (&mut self.system, &self.kit);
        let effect = kit.effects[which % kit.effects.len()].clone();
        let own = self.grants.iter().find(|own| own.0 == actor).map(|own| own.1[which % 2]);
        match (kind, own) {
            (0 | 1, _) => _ = system.apply(actor, effect).unwrap(),
            (2, _) => _ = system.apply(actor, effect.with_source(self.crowd[which])).unwrap(),
            (3 | 4, _) => {
                let ids: Vec<_> = system.effects(actor).map(|effect| effect.id()).collect();
                ids.into_iter().for_each(|id| system.remove_effect(id).unwrap());
            }
            (5 | 6, Some(grant)) => {
                let refusal = system.activate(actor, grant, &()).err();
                self.log.push(format!("{:?}", refusal.as_ref().map(std::mem::discriminant)));
            }
            (7, Some(grant)) => system.reset_cooldown(actor, grant).unwrap(),
            (8, _) if which.is_multiple_of(2) => system.add_tag(actor, tags::Crowd::Numb).unwrap(),
            (8, _) => _ = system.remove_tag(actor, tags::Crowd::Numb),
            _ => {}
        }
    }

    fn make(&mut self, (kind, which, first, count): Move) {
        match kind {
            0..9 => {
                for at in first..CROWD.min(first + count) {
                    self.act(kind, which, self.crowd[at]);
                }
            }
            9 => {
                let Kit { health, mana, .. } = self.kit;
                let listen = Listen {
                    kind: which as u8 % 7,
                    health,
                    mana,
                    other: self.crowd[count % CROWD],
                };
                let grant = self.system.grant(self.crowd[first], listen).unwrap();
                self.system.activate(self.crowd[first], grant, &()).unwrap();
            }
            10 if which < CROWD / 2 => self.system.snapshot(&mut self.snapshot),
            10 => self.system.restore(&self.snapshot).unwrap(),
            _ => self.system.step(&()),
        }
    }

    fn log(mut self, moves: &[Move]) -> Vec<String> {
        for &step in moves {
            // Hits take another way while their actors are marked already.
            let mark = step.1.is_multiple_of(2).then(|| self.system.mark());
            self.make(step);
            let events = self.system.events();
            for event in events.iter().filter(|event| event.actor() != Some(self.spy)) {
                let mut changed = self.system.changed_since(mark.unwrap_or_default());
                assert!(
                    changed.any(|actor| Some(actor) == event.actor()),
                    "{event:?} left no mark"
                );
                self.log.push(describe(event));
            }
            let cues = self.system.cues().into_iter();
            self.log.extend(cues.map(|cue| format!("{:?}", (cue.actor, cue.phase, cue.magnitude))));
            self.log.push(format!("{:?}", self.system.messages::<(ActorId, u8)>()));
            for &actor in &self.crowd {
                let values: Vec<_> = self.system.values(actor).map(|(_, value)| value).collect();
                self.log.push(format!(
                    "{values:?} {:?}",
                    self.system.base(actor, self.kit.health).ok()
                ));
            }
        }
        self.log
    }
}

fn moves() -> impl proptest::strategy::Strategy<Value = Vec<Move>> {
    proptest::collection::vec((0..26_u8, 0..CROWD, 0..CROWD, 1..2 * CROWD), 1..70)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_crowd_has_the_same_events_and_bits_by_the_short_cuts_as_by_the_long_way(moves in moves()) {
        assert_eq!(Play::new(short(), 0).log(&moves), Play::new(long(), 0).log(&moves));
    }
}

proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig { cases: 20, ..seeded() })]

    #[test]
    fn a_crowd_behaves_alike_in_a_world_so_large_that_records_are_fetched_ahead(moves in moves()) {
        assert_eq!(Play::new(short(), 3000).log(&moves), Play::new(short(), 0).log(&moves));
    }
}

#[test]
fn a_long_crowd_is_hit_once_each_whoever_breaks_its_ranks() {
    let (kit, mut system) = (short(), AbilitySystem::new(60));
    let crowd: Vec<_> = (0..1000).map(|_| system.spawn()).collect();
    for &actor in &crowd {
        (kit.add_attributes)(&mut system, actor);
        system.apply(actor, &kit.effects[0]).unwrap();
    }
    system.despawn(crowd[256]).unwrap();
    system.apply(crowd[700], &kit.effects[0]).unwrap();
    (0..4).for_each(|_| system.step(&()));
    for (at, &actor) in crowd.iter().enumerate().filter(|&(at, _)| at != 256) {
        assert_eq!(system.value(actor, kit.health), Ok(if at == 700 { 8.0 } else { 14.0 }));
    }
}

#[test]
fn a_crowd_overflows_the_queue_as_it_would_by_the_long_way() {
    let unread = |kit: Kit| {
        let mut system = AbilitySystem::new(60).with_queue_limit(101);
        for _ in 0..300 {
            let actor = system.spawn();
            (kit.add_attributes)(&mut system, actor);
            system.apply(actor, &kit.effects[0]).unwrap();
        }
        system.events();
        system.step(&());
        let describe = |event: &Event| match event {
            Event::Fault { fault, .. } => fault.to_string(),
            other => describe(other),
        };
        system.events().iter().map(describe).collect::<Vec<_>>()
    };
    assert_eq!(unread(short()), unread(long()));
    assert!((50..=101).contains(&unread(short()).len()));
}
