//! Random operations must do the same to the system as to a naive model, and leave nothing behind.

mod catalogue;
mod naive;

use std::collections::BTreeMap;

use catalogue::*;
use naive::Model;
use proptest::prelude::{Just, ProptestConfig, Strategy, prop_oneof, proptest};
use proptest::test_runner::RngSeed;
use prowess::Event;
use prowess::prelude::*;

#[derive(Clone, Copy, Debug)]
enum Operation {
    Apply { source: usize, kind: usize, amount: i8 },
    Remove { nth: usize, stacks: u32 },
    Cleanse,
    AddTag(usize),
    RemoveTag(usize),
    SetBase(usize, u8),
    Lunge,
    ReduceCooldown(u64),
    Retime { nth: usize, change: u8, count: u64 },
    SetScale(u64),
    EndTurn,
    Step(u8),
}

fn operation() -> impl Strategy<Value = Operation> {
    prop_oneof![
        20 => (0..2_usize, 0..KINDS.len(), -20..20_i8).prop_map(|(source, kind, amount)| Operation::Apply { source, kind, amount }),
        2 => (0..16_usize, 0..4_u32).prop_map(|(nth, stacks)| Operation::Remove { nth, stacks }),
        1 => Just(Operation::Cleanse),
        1 => (0..STATUSES.len()).prop_map(Operation::AddTag),
        3 => (0..STATUSES.len()).prop_map(Operation::RemoveTag),
        2 => (0..ATTRIBUTES.len(), 0..200_u8).prop_map(|(which, base)| Operation::SetBase(which, base)),
        4 => Just(Operation::Lunge),
        1 => (0..12_u64).prop_map(Operation::ReduceCooldown),
        3 => (0..16_usize, 0..4_u8, 0..9_u64).prop_map(|(nth, change, count)| Operation::Retime { nth, change, count }),
        1 => (0..3_u64).prop_map(Operation::SetScale),
        2 => Just(Operation::EndTurn),
        6 => (1..6_u8).prop_map(Operation::Step),
    ]
}

/// The system and the model, with what a game would know from the system's events and cues alone.
struct Pair {
    system: AbilitySystem,
    model: Model,
    actors: [ActorId; 2],
    reported: BTreeMap<(usize, &'static str), f32>,
    loops: [usize; 2],
}

impl Pair {
    fn new() -> Self {
        let mut system = AbilitySystem::new(60);
        let actors = [system.spawn(), system.spawn()];
        let mut reported = BTreeMap::new();
        for (who, actor) in actors.into_iter().enumerate() {
            system.add_attributes(actor, Stats::default()).unwrap();
            system.grant(actor, Lunge).unwrap();
            reported.extend(
                system.values(actor).map(|(attribute, value)| ((who, attribute.field()), value)),
            );
        }
        Self { system, model: Model::new(), actors, reported, loops: [0; 2] }
    }

    fn perform(&mut self, who: usize, operation: Operation) {
        let (system, model, actor) = (&mut self.system, &mut self.model, self.actors[who]);
        let modelled = &mut model.0[who];
        match operation {
            Operation::Apply { source, kind, amount } => {
                let spec = (KINDS[kind].make)(amount.into()).with_source(self.actors[source]);
                assert_eq!(
                    system.apply(actor, spec).is_ok(),
                    model.apply(who, source, kind, amount.into())
                );
            }
            Operation::Remove { nth, stacks } => {
                let Some(nth) = nth.checked_rem(modelled.effects.len()) else { return };
                let id = system.effects(actor).nth(nth).unwrap().id();
                system.remove_stacks(id, stacks).unwrap();
                modelled.remove_stacks(nth, stacks);
            }
            Operation::Cleanse => {
                system.remove_effects(actor, EffectQuery::any().tagged(tags::Harm));
                modelled.effects.retain(|held| !KINDS[held.kind].harms);
            }
            Operation::AddTag(which) => {
                system.add_tag(actor, STATUSES[which]).unwrap();
                modelled.loose.push(STATUSES[which]);
            }
            Operation::RemoveTag(which) => {
                let at = modelled.loose.iter().position(|&tag| tag == STATUSES[which]);
                let removed = at.map(|at| modelled.loose.remove(at));
                assert_eq!(system.remove_tag(actor, STATUSES[which]), Ok(removed.is_some()));
            }
            Operation::SetBase(which, base) => {
                system.set_base(actor, ATTRIBUTES[which], base.into()).unwrap();
                model.set_base(who, ATTRIBUTES[which], base.into());
            }
            Operation::Lunge => {
                assert_eq!(system.activate(actor, Lunge, &()).is_ok(), model.lunge(who))
            }
            Operation::ReduceCooldown(count) => {
                system.reduce_cooldown(actor, Lunge, ticks(count)).unwrap();
                modelled.reduce_cooldown(count);
            }
            Operation::Retime { nth, change, count } => {
                let Some(nth) = nth.checked_rem(modelled.effects.len()) else { return };
                let (id, held) =
                    (system.effects(actor).nth(nth).unwrap().id(), &mut modelled.effects[nth]);
                let span = if let Lasts::Turns(_) = KINDS[held.kind].lasts {
                    turns(count)
                } else {
                    ticks(count)
                };
                let done = match change {
                    0 => system
                        .extend_effect(id, span)
                        .map(|()| held.left = held.left.map(|it| it + count)),
                    1 => system
                        .shorten_effect(id, span)
                        .map(|()| held.shorten(count.min(held.left.unwrap()))),
                    2 => system.freeze_effect(id).map(|()| held.freezes += 1),
                    _ => system
                        .thaw_effect(id)
                        .map(|()| held.freezes = held.freezes.saturating_sub(1)),
                };
                assert_eq!(done.is_ok(), held.left.is_some());
            }
            Operation::SetScale(scale) => {
                system.set_time_scale(actor, scale as f32).unwrap();
                modelled.base_scale = scale;
            }
            Operation::EndTurn => {
                system.end_turn(actor).unwrap();
                model.pass(who, true);
            }
            Operation::Step(count) => (0..count).for_each(|_| self.step()),
        }
        self.model.settle();
        self.compare();
    }

    fn step(&mut self) {
        self.system.step(&());
        (0..2).for_each(|who| self.model.pass(who, false));
        self.compare();
    }

    /// Counts the events and cues that it reads.
    fn listen(&mut self) -> usize {
        let (mut events, mut cues) = (Vec::new(), Vec::new());
        self.system.take_events(&mut events);
        self.system.take_cues(&mut cues);
        for event in &events {
            assert!(!matches!(event, Event::Fault { .. }), "{event:?}");
            if let Event::AttributeChanged { actor, attribute, old, new, .. } = *event {
                let who = usize::from(actor == self.actors[1]);
                assert_eq!(self.reported.insert((who, attribute.field()), new), Some(old));
            }
        }
        for cue in &cues {
            let loops = &mut self.loops[usize::from(cue.actor == self.actors[1])];
            *loops = *loops + usize::from(cue.phase == CuePhase::Active)
                - usize::from(cue.phase == CuePhase::Removed);
        }
        events.len() + cues.len()
    }

    fn compare(&mut self) {
        self.listen();
        let (system, model) = (&self.system, &self.model);
        for (who, (actor, modelled)) in self.actors.into_iter().zip(&model.0).enumerate() {
            let effects = system.effects(actor).map(|effect| {
                let left =
                    effect.progress().map(|progress| progress.left.ticks() + progress.left.turns());
                (effect.effect(), effect.stacks(), !effect.is_inhibited(), left)
            });
            let expected = modelled.effects.iter().map(|held| {
                (
                    (KINDS[held.kind].make)(0.0).effect(),
                    held.stacks,
                    modelled.is_on(held),
                    held.left,
                )
            });
            assert_eq!(effects.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
            for attribute in ATTRIBUTES {
                let value = model.value(who, attribute);
                assert_eq!(
                    system.base(actor, attribute),
                    Ok(model.base(who, attribute)),
                    "{attribute}"
                );
                assert_eq!(system.value(actor, attribute), Ok(value), "{attribute}");
                assert_eq!(self.reported[&(who, attribute.field())], value, "{attribute}");
            }
            let (counts, expected) =
                (system.tags(actor).unwrap(), STATUSES.map(|tag| modelled.count(tag) as u32));
            assert_eq!(STATUSES.map(|tag| counts.count(tag)), expected);
            assert_eq!(counts.count(tags::Status), expected.iter().sum::<u32>());
            let glows = modelled.on().filter(|(_, kind)| kind.glows).count();
            assert_eq!((self.loops[who], system.active_cues(actor).count()), (glows, glows));
            let lunge = system.ability(actor, Lunge).unwrap();
            assert_eq!(
                (lunge.charges(), lunge.cost().unwrap()[0].1),
                (modelled.charges(), modelled.cost())
            );
            let bonus: f32 = modelled.talents().map(|held| held.amount).sum();
            assert_eq!(lunge.value(Stats::POWER), model.value(who, Stats::POWER) + bonus);
            assert_eq!(system.time_scale(actor), modelled.scale() as f32);
        }
    }

    fn assert_clears_without_a_trace(mut self) {
        for actor in self.actors {
            self.system.remove_effects(actor, EffectQuery::any());
            self.system.reset_cooldown(actor, Lunge).unwrap();
            for tag in STATUSES {
                self.system.remove_tag_stacks(actor, tag, u32::MAX).unwrap();
            }
        }
        self.listen();
        assert_eq!(self.loops, [0; 2]);
        for actor in self.actors {
            assert!(self.system.tags(actor).unwrap().is_empty());
            assert_eq!(
                self.system.effects(actor).count() + self.system.active_cues(actor).count(),
                0
            );
            for attribute in ATTRIBUTES {
                let breakdown = self.system.breakdown(actor, attribute).unwrap();
                assert_eq!((breakdown.current, breakdown.parts), (breakdown.base, vec![]));
            }
        }
        let mark = self.system.mark();
        (0..64).for_each(|_| self.system.step(&()));
        assert_eq!((self.system.changed_since(mark).count(), self.listen()), (0, 0));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_system_agrees_with_a_model_that_recomputes_everything(
        operations in proptest::collection::vec((0..2_usize, operation()), 1..200),
    ) {
        let mut pair = Pair::new();
        for (who, operation) in operations {
            pair.perform(who, operation);
        }
        pair.assert_clears_without_a_trace();
    }
}
