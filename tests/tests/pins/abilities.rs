//! The kit's abilities, sets and init features.

use prowess::prelude::*;
use prowess_tests::abilities;

use crate::effects::tags::{Act, Misc, Mood, News, Pad, Show, Sort};
use crate::effects::*;

fn note(cx: &mut RunContext<'_>, text: impl Into<String>) {
    cx.emit::<String>(text.into());
}

#[game_data]
#[derive(Default)]
pub struct Coffer(pub u32);

struct Crowns;

impl Currency for Crowns {
    const NAME: &'static str = "crowns";
    type Purse = Coffer;

    fn balance(coffer: &Coffer) -> f32 {
        coffer.0 as f32
    }

    fn spend(coffer: &mut Coffer, amount: f32) {
        coffer.0 -= amount as u32;
    }
}

const FLOURISH: Timeline = Timeline::new(Misc::Bar, ticks(6), &[(ticks(2), Misc::Marker)]);
const SODDEN: TagQuery = TagQuery::any(&[Mood::Wet, Mood::Numb]);

abilities! { plain:
    Flick(cost = [spend(Pools::MANA, 2.0)], cooldown = ticks(3)) |_cx| {}
    Snap(cost = [spend(Pools::MANA, 12.5)], cooldown = secs(0.05)) |_cx| {}
    Hum(cost = [spend(Pools::MANA, 2.0)], blocked_by = [Mood::Hot]) |cx| {
        cx.wait(ticks(2)).await;
        cx.apply_to_self(Wilt);
    }
}

abilities! { lent:
    Borrowed(activation = Activation::OnSpawn, survives_death) |cx| {
        cx.hold_cue(Show::Halo);
        cx.wait_event(News::Ping).await;
    }
    Kept(activation = Activation::OnSpawn) |cx| {
        cx.wait(ticks(7)).labelled(Misc::Bar).await;
    }
}

abilities! { rich:
    Jab(
        input = Pad::A,
        input_buffer = millis(150),
        tags = [Act::Attack::Melee],
        cooldown = ticks(5),
        cancels = [Act::Rest],
        blocked_by = [Mood::Stunned],
    ) |cx| {
        let cone = ConeOverlap::new(6.0, 60.0).filter(Filter::enemies());
        let targets = cx.wait_target(cone, Confirmation::Instant).await?;
        let amount = cx.random_in(1.0..9.0);
        cx.apply(&targets, Maul { amount });
    }
    Spray(
        input = Pad::B,
        activation = Activation::WhileInputActive,
        tags = [Act::Attack],
        cooldown = per_minute(650.0),
        cost = [spend_item(Quiver::ARROWS, 1.0), spend(Pools::MANA, 1.0).on_hit()],
    ) |cx| {
        let line = LineTrace::new(20.0).spread(15.0).pellets(2);
        let targets = cx.wait_target(line, Confirmation::Instant).await?;
        cx.cue(Show::Flash);
        cx.apply(&targets, Toxin);
    }
    Kindle(
        input = Pad::C,
        tags = [Act::Attack::Spell],
        manual_commit,
        cost = [spend(Pools::MANA, by_level(&[(1.0, 8.0), (3.0, 20.0)]))],
        shared_cooldowns = [shared(Misc::Global, ticks(6))],
        grants = [Mood::Busy],
        cancelled_by = [Mood::Stunned],
        group = Group::ExclusiveReplaceable,
    ) |cx| {
        let held = cx.wait_release().await;
        note(cx, format!("held for {}", held.ticks()));
        let ball = SphereOverlap::new(5.0).nearest(2);
        let targets = cx.wait_target(ball, Confirmation::UserConfirmed).timeout(ticks(12)).await?;
        cx.commit()?;
        for target in targets {
            cx.apply_to(target, Blaze);
            cx.next_tick().await;
        }
    }
    Tumble(
        input = Pad::D,
        tags = [Act::Move],
        retrigger,
        charges = 2,
        cooldown = secs(0.5),
        recharge_rate = Flesh::HASTE,
        blocks = [Act::Attack::Melee],
        group = Group::ExclusiveReplaceable,
    ) |cx| {
        cx.hold(Aegis);
        cx.hold_tag(Mood::Numb);
        cx.wait(ticks(4)).await;
        cx.release_tag(Mood::Numb);
        cx.next_tick().await;
    } + {
        fn end(&mut self, cx: &mut RunContext<'_>, reason: EndReason) {
            note(cx, format!("tumble {reason:?} after {}", cx.elapsed().ticks()));
            if cx.chance(0.4) {
                cx.reduce_cooldown(Jab, ticks(2));
                cx.apply_to_self(Zeal);
            }
        }
    }
    Flurry(input = Pad::E, tags = [Act::Attack::Melee], cost = [spend_tag(Misc::Token, 1.0)]) |cx| {
        let mut playback = cx.play(FLOURISH);
        playback.until(Misc::Marker).await?;
        let blade = Hitbox::new(2.0, ticks(3)).ahead(1.0);
        while let Ok(struck) = cx.wait_target(blade.clone(), Confirmation::CustomMulti).await {
            cx.apply(&struck, Frost);
        }
        if let Either::First(_) = cx.wait_press().or(playback.finished()).await {
            cx.activate(Tumble)?;
        }
    }
    Meditate(
        input = Pad::E,
        tags = [Act::Rest],
        group = Group::ExclusiveBlocking,
        shared_cooldowns = [shared(Misc::Global, millis(110))],
    ) |cx| {
        cx.hold_cue(Show::Smoke);
        for _ in 0..3_u32 {
            cx.every(millis(50)).await;
            cx.apply_to_self(Sip { amount: 6.0 });
        }
    } + {
        fn can_activate(&self, cx: &CheckContext<'_>) -> Result<(), Tag> {
            if cx.system().has_tag(cx.actor(), Mood::Hot) { Err(Mood::Hot) } else { Ok(()) }
        }
    }
    Snare(concurrent, tags = [Act::Attack::Spell], cost = [spend_currency(Crowns, 3.0)]) |cx| {
        let spot = GroundPoint::new(8.0).area(4.0);
        let targets = cx.wait_target(spot, Confirmation::UserConfirmed).timeout(ticks(15)).await?;
        for target in targets.actors() {
            cx.hold_on(target, Shackle);
        }
        cx.wait(ticks(5)).await;
    }
    Brace(uncancellable, manual_commit, cooldown = turns(2), requires_query = SODDEN) |cx| {
        let spec = cx.spec(Bond).with_duration_scale(0.5);
        cx.wait(turns(1)).or(cx.wait(ticks(9))).await;
        cx.set_cancellable(true);
        cx.apply_to_self(spec);
        cx.wait_confirm().or(cx.wait(ticks(9))).await;
    } + {
        fn end(&mut self, cx: &mut RunContext<'_>, _: EndReason) {
            let paid = cx.commit().is_ok();
            note(cx, format!("brace paid: {paid}"));
        }
    }
    Mend(requires = [Mood::Wet], cost = [spend_item_tag(Misc::Token, 1.0)], net = NetPolicy::Server) |cx| {
        cx.apply_to_self(Balm);
        cx.reset_cooldown(Tumble);
        cx.cancel_tagged(cx.actor(), Act::Attack);
        cx.send_event(cx.actor(), News::Ping);
    }
    Riposte(
        triggers = [StartOn::Event(News::Struck)],
        source_blocked_by = [Mood::Wet],
        target_blocked_by = [Mood::Numb],
        cooldown = ticks(8),
    ) |cx| {
        if let Some(foe) = cx.event().and_then(GameplayEvent::instigator) {
            cx.apply_to(foe, Maul { amount: 1.0 });
        }
    }
    Revive(triggers = [StartOn::Event(News::Fell)], survives_death) |cx| {
        cx.wait(ticks(4)).await;
        cx.remove_effects(cx.actor(), EffectQuery::any().tagged(Sort::Bane));
        cx.apply_to_self(Balm);
        cx.state_mut::<Coffer>().0 += 5;
    }
    Sweat(triggers = [StartOn::TagPresent(Mood::Hot)]) |cx| {
        cx.hold(Fester);
        cx.wait_tag(Mood::Wet).await;
    }
    Shiver(triggers = [StartOn::TagAdded(Mood::Wet)], concurrent) |cx| {
        if let Some(id) = cx.apply_to_self(Frost) {
            cx.wait_stacks(id).await;
            note(cx, "stacks changed");
            cx.wait_effect_removed(id).await;
        }
    }
    Blunder() |cx| {
        cx.hold_tag(Mood::Busy);
        cx.apply_to_self(Sip { amount: f32::NAN });
        let seconds = -cx.level();
        cx.wait(secs(seconds)).await;
    }
}

/// Says what it hears, a few times over.
#[ability]
pub struct Eavesdrop {
    pub kind: usize,
    pub other: ActorId,
}

impl Eavesdrop {
    pub const KINDS: usize = 18;
}

#[script]
impl Ability for Eavesdrop {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        for _ in 0..4_u32 {
            let heard = match self.kind {
                0 => {
                    let change = cx.wait_change(Pools::SAP).await;
                    format!("sap {} -> {}", change.old, change.new)
                }
                1 => {
                    let change = cx.wait_change(Pools::MANA).await;
                    format!("mana {}", change.new)
                }
                2 => {
                    let change = cx.wait_change(Pools::SAP).on(self.other).await?;
                    format!("its sap {}", change.new)
                }
                3 => {
                    let effect = next_received(cx).await;
                    format!("got {effect}")
                }
                4 => {
                    let dealt = cx.wait_effect_dealt().or_periodic().await;
                    format!("dealt {}", dealt.effect)
                }
                5 => {
                    let dealt = cx.wait_effect_dealt().or_periodic().on(self.other).await?;
                    format!("it dealt {}", dealt.effect)
                }
                6 => {
                    let committed = cx.wait_ability_commit().await;
                    format!("{} committed", committed.ability)
                }
                7 => {
                    let started = cx.wait_ability_start().await;
                    cx.wait_ended(started.run).await;
                    format!("{} is over", started.ability)
                }
                8 => {
                    let value = cx.wait_value(Pools::MANA, Threshold::Below(50.0)).await;
                    cx.wait_value(Pools::MANA, Threshold::AtLeast(50.0)).await;
                    format!("mana is back from {value}")
                }
                9 => {
                    let low = Threshold::AtMost(0.6);
                    let ratio = cx.wait_ratio(Flesh::LIFE, Flesh::MAX_LIFE, low).await;
                    cx.wait_change(Flesh::LIFE).to(Threshold::Above(30.0)).await;
                    format!("life was at {ratio}")
                }
                10 => {
                    let count = cx.wait_tag_count(tags::Mood).await;
                    format!("{count} moods")
                }
                11 => {
                    cx.wait_tag(Mood::Hot).on(self.other).await?;
                    cx.wait_tag_removed(Mood::Hot).on(self.other).await?;
                    "it cooled".to_owned()
                }
                12 => {
                    cx.wait_tag_query(SODDEN).await;
                    cx.wait_tag_query_unmet(SODDEN).await;
                    "dry".to_owned()
                }
                13 => {
                    let event = cx.wait_event(tags::News).or_children().await;
                    format!("{} of {}", event.tag(), event.magnitude())
                }
                14 => {
                    cx.wait_effect_blocked().await;
                    "immune".to_owned()
                }
                15 => {
                    let got = cx.wait_effect_received().tagged(Sort::Bane).await;
                    cx.remove_effect(got.id);
                    format!("shrugged off {}", got.effect)
                }
                16 => {
                    let started =
                        cx.wait_ability_start().tagged(Act::Attack).on(self.other).await?;
                    format!("it began {}", started.ability)
                }
                _ => {
                    cx.wait(turns(1)).await;
                    "a turn".to_owned()
                }
            };
            note(cx, format!("heard {}: {heard}", self.kind));
        }
        Ok(())
    }
}

#[script]
async fn next_received(cx: &mut AbilityContext<'_>) -> EffectRef {
    cx.wait_effect_received().or_periodic().await.effect
}

/// A set that shares its attributes and a stack with others like it.
pub fn trinket() -> AbilitySet {
    let set = AbilitySet::new("Trinket").with_attributes(Quiver::default());
    set.with_effect(Vigour).with_effect(Shackle).with_ability(Borrowed).with_ability(Flick)
}

#[init_states]
pub enum Waking {
    Asleep,
    Stirring,
    Awake,
}

#[init_feature(Waking, waits = [Waking::Stirring.needs(Misc::Fact)])]
struct Senses;

impl Feature for Senses {}

#[init_feature(Waking, waits = [Waking::Awake.after(Senses, Waking::Awake)])]
struct Limbs;

impl Feature for Limbs {
    fn enter(&self, cx: &mut FeatureContext<'_>, state: Waking) -> EnterResult {
        let actor = cx.actor();
        if state == Waking::Awake {
            cx.system().apply(actor, Soak)?;
        }
        Ok(())
    }
}

#[init_group(Limbs, Senses)]
pub struct Sleeper;
