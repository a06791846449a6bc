//! The roguelike's tags, attributes, effects and abilities.

use prowess::prelude::*;

/// The roguelike's tags.
#[gameplay_tags]
pub mod tags {
    enum Ailment {
        Poisoned,
    }
    enum Affix {
        Keen,
        Brutal,
        Warding,
        Hearty,
    }
}

/// A creature's numbers.
#[attributes]
pub struct Creature {
    /// It dies at 0.
    #[attribute(default = 40.0, min = 0.0, max = Self::MAX_LIFE)]
    pub life: f32,
    /// The most life.
    #[attribute(default = 40.0, min = 1.0)]
    pub max_life: f32,
    /// What its blows deal.
    #[attribute(default = 4.0, min = 0.0)]
    pub might: f32,
    /// What it takes off each blow.
    #[attribute(min = 0.0)]
    pub guard: f32,
}

/// A blow. It always deals at least 1.
#[effect(modifiers = [add(Creature::LIFE, computed(|cx| {
    -(cx.source_value(Creature::MIGHT) - cx.target_value(Creature::GUARD)).round().max(1.0)
}))])]
pub struct Wound;

/// Bites at the end of each of the victim's next three turns, through any guard.
#[effect(
    duration = turns(3),
    period = turns(1),
    stacking = Stacking::by_target(1),
    grants = [tags::Ailment::Poisoned],
    modifiers = [add(Creature::LIFE, -4.0)],
)]
pub struct Poison;

/// Hits the nearest enemy within reach.
#[ability(range = 1.5, manual_commit)]
pub struct Strike;

#[script]
impl Ability for Strike {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let reach = SphereOverlap::new(cx.range()).nearest(1).filter(Filter::enemies());
        let victim =
            cx.wait_target(reach, Confirmation::Instant).await?.actor().ok_or(Abort::Failed)?;
        cx.commit()?;
        cx.apply(victim, Wound);
        Ok(())
    }
}

/// Poisons whoever the player aims at and confirms.
#[ability(cooldown = turns(4), range = 8.0, manual_commit)]
pub struct Dart;

#[script]
impl Ability for Dart {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let line = LineTrace::new(cx.range()).filter(Filter::enemies());
        let victim = cx.wait_target(line, Confirmation::UserConfirmed).await?;
        cx.commit()?;
        cx.apply(&victim, Poison);
        Ok(())
    }
}

/// What a wielded blade does. It declares nothing, since its modifiers are rolled.
#[effect(infinite, stacking = Stacking::by_target(1))]
pub struct Enchantment;

/// An item with rolled affixes.
#[game_data]
#[derive(Debug)]
pub struct Blade {
    /// Each affix, with its roll.
    pub affixes: Vec<(Tag, f32)>,
    /// What wielding it does.
    pub enchantment: EffectSpec,
}

/// What a creature carries.
#[game_data]
#[derive(Debug, Default)]
pub struct Pack {
    /// The last blade that it found.
    pub blade: Option<Blade>,
}

type Bonus = fn(f32) -> prowess::effect::Modifier<f32>;

/// Each affix, with its least and greatest roll.
const AFFIXES: [(Tag, f32, f32, Bonus); 4] = [
    (tags::Affix::Keen, 2.0, 5.0, |roll| add(Creature::MIGHT, roll)),
    (tags::Affix::Brutal, 25.0, 75.0, |roll| add_percent(Creature::MIGHT, roll)),
    (tags::Affix::Warding, 1.0, 3.0, |roll| add(Creature::GUARD, roll)),
    (tags::Affix::Hearty, 5.0, 15.0, |roll| add(Creature::MAX_LIFE, roll)),
];

/// Finds a blade with two different affixes.
#[ability]
pub struct Loot;

#[script]
impl Ability for Loot {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let (mut pool, mut affixes) = (AFFIXES.to_vec(), Vec::new());
        let mut enchantment = EffectSpec::new(Enchantment);
        for _ in 0..2 {
            let (affix, least, most, bonus) =
                pool.remove((cx.random() * pool.len() as f32) as usize);
            let roll = cx.random_in(least..most).round();
            enchantment = enchantment.with_modifier(bonus(roll));
            affixes.push((affix, roll));
        }
        cx.state_mut::<Pack>().blade = Some(Blade { affixes, enchantment });
        Ok(())
    }
}

/// Wields the blade in the pack, in place of any other.
#[ability(manual_commit)]
pub struct Wield;

#[script]
impl Ability for Wield {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let blade = cx.state_mut::<Pack>().blade.clone().ok_or(Abort::Failed)?;
        cx.commit()?;
        cx.apply_to_self(blade.enchantment);
        Ok(())
    }
}

/// What the hero can do.
pub fn adventurer() -> AbilitySet {
    AbilitySet::new("Adventurer")
        .with_attributes(Creature::default())
        .with_ability(Strike)
        .with_ability(Dart)
        .with_ability(Loot)
        .with_ability(Wield)
}

/// What a monster with this much life and might can do.
pub fn monster(life: f32, might: f32) -> AbilitySet {
    let numbers = Creature { life, max_life: life, might, guard: 0.0 };
    AbilitySet::new("Monster").with_attributes(numbers).with_ability(Strike)
}
