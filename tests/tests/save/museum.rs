//! A scene with one of everything that a save can hold. The fuzzer starts from it too.

use prowess::ability::{Relationship, TagRelationships};
use prowess::input::InputConfig;
use prowess::prelude::*;
use prowess::target::Hit;
use prowess::time::Elapsed;

#[gameplay_tags]
mod tags {
    enum Museum {
        Action,
        Config,
        Cue,
        Event,
        Fact,
        Key,
        Label,
        Marker,
        Never,
        Shared,
        Status,
        Stick,
    }
}

use tags::Museum;

#[init_states]
enum Opening {
    Locked,
    Open,
}

#[init_feature(Opening, waits = [Opening::Open.needs(Museum::Never)])]
struct Door;
impl Feature for Door {}

#[init_group(Door)]
struct Building;

#[attributes]
struct Wealth {
    #[attribute(default = 100.0)]
    gold: f32,
    #[attribute(default = 5.0)]
    fame: f32,
    idleness: f32,
}

#[game_data]
#[derive(Default)]
struct Catalogue {
    spans: Vec<Span>,
    ages: Vec<Elapsed>,
    queries: Vec<EffectQuery>,
    targets: TargetData,
    events: Vec<GameplayEvent>,
    set: Option<prowess::SetId>,
    effect: Option<EffectId>,
    grant: Option<GrantId>,
}

#[game_data]
struct Ticket(u8);

#[effect(
    duration = secs(9.0),
    period = secs(2.0),
    stacking = Stacking::by_source(3),
    grants = [Museum::Status],
    modifiers = [add(Wealth::GOLD, of_source(Wealth::FAME))],
    abilities = [Gift],
)]
struct Rent;

#[effect(
    duration = turns(3),
    modifiers = [
        add(Wealth::FAME, Self::NUMBER),
        add_percent(Wealth::FAME, 10.0),
        add_final(Wealth::FAME, 1.0),
        multiply(Wealth::FAME, 2.0),
        divide(Wealth::FAME, 4.0),
    ],
)]
struct Exhibit {
    number: f32,
    signed: i32,
    count: u32,
    flag: bool,
    point: [f32; 3],
    tag: Tag,
    attribute: Attribute,
    actor: ActorId,
    nobody: Option<ActorId>,
}

#[effect(infinite, inhibited_by = [Museum::Status], modifiers = [set_to(Wealth::GOLD, 0.0)])]
struct Closure;

const TOUR: Timeline = Timeline::new(Museum::Label, secs(9.0), &[(secs(5.0), Museum::Marker)]);
const NEVER: TagQuery = TagQuery::all(&[Museum::Never]);

macro_rules! abilities {
    ($($name:ident [$($argument:tt)*] |$cx:ident| { $($body:tt)* })*) => {
        $(
            #[ability($($argument)*)]
            struct $name;

            #[script]
            impl Ability for $name {
                async fn activate(&mut self, $cx: &mut AbilityContext<'_>) -> Outcome {
                    $($body)*
                    Ok(())
                }
            }
        )*
    };
}

abilities! {
    Early [input = Museum::Key, input_buffer = secs(9.0), cooldown = secs(9.0)] |cx| {
        cx.next_tick().await;
    }
    Gift [] |cx| { cx.next_tick().await; }
    Holds [concurrent, charges = 2, cooldown = secs(9.0)] |cx| {
        let spec = cx.spec(Rent).with_tag(Museum::Label).with_duration_scale(2.0);
        cx.hold(Closure);
        cx.hold_tag(Museum::Label);
        cx.hold_cue(Museum::Cue);
        cx.wait(secs(9.0)).labelled(Museum::Label).await;
        cx.apply_to_self(spec);
    }
    Loops [tags = [Museum::Label], shared_cooldowns = [shared(Museum::Shared, secs(9.0))]] |cx| {
        for _ in 0..3 {
            for _ in [1, 2] {
                cx.every(millis(200)).await;
            }
        }
    }
    Plays [cooldown = secs(9.0), recharge_rate = Wealth::IDLENESS] |cx| {
        let mut tour = cx.play(TOUR);
        tour.until(Museum::Marker).await?;
        tour.finished().await?;
    }
    Listens [input = Museum::Key] |cx| {
        let tags = cx.wait_tag(Museum::Never).or(cx.wait_tag_count(Museum::Never));
        let tags = tags.or(cx.wait_tag_query(NEVER));
        let change = cx.wait_change(Wealth::GOLD).to(Threshold::Below(-1.0));
        let values = change.or(cx.wait_ratio(Wealth::GOLD, Wealth::FAME, Threshold::AtMost(-1.0)));
        let effects = cx.wait_effect_dealt().tagged(Museum::Never).or(cx.wait_effect_blocked());
        let others = cx.wait_ability_start().matching(NEVER).or(cx.wait_ended(cx.run()));
        let event = cx.wait_event(Museum::Never).on(cx.actor());
        let input = cx.wait_release().or(cx.wait_press());
        tags.or(values).or(effects).or(others).or(event).or(input).await;
    }
    Watches [] |cx| {
        if let Some(id) = cx.apply_to_self(Closure) {
            cx.wait_effect_removed(id).or(cx.wait_event(Museum::Event)).await;
        }
    }
    Aims [] |cx| {
        let filter = Filter::enemies().with(Museum::Label).without(Museum::Never).matching(NEVER);
        let line = LineTrace::new(9.0).spread(1.0).filter(filter);
        let line = cx.wait_target(line, Confirmation::UserConfirmed).timeout(secs(9.0));
        let _ = line.or(cx.wait(secs(9.0))).await;
    }
    Keeps [] |cx| {
        let ground = GroundPoint::new(9.0).area(1.0).clearance(1.0);
        let (ball, cone) = (SphereOverlap::new(9.0).at([1.0; 3]), ConeOverlap::new(9.0, 30.0));
        let later = cx.wait_target(ball, Confirmation::Custom).confirm_when(cx.wait(secs(1.0)));
        cx.wait_confirm().await?;
        later.await?;
        cx.wait_target(ground, Confirmation::Instant).await?;
        cx.wait_target(cone, Confirmation::Instant).await?;
    }
    Swings [] |cx| {
        for _ in 0..9 {
            cx.wait_target(Hitbox::new(9.0, secs(9.0)), Confirmation::CustomMulti).await?;
        }
    }
    Answers [triggers = [StartOn::Event(Museum::Event)], concurrent] |cx| {
        cx.wait(turns(2)).await;
    }
}

pub fn game(actors: impl IntoIterator<Item = ActorId>) -> Sandbox {
    let mut game = Sandbox::default();
    for (actor, x) in actors.into_iter().zip(0_u8..) {
        game.place(actor, [x.into(), 0.0, 0.0]);
    }
    game
}

/// The system, and the actor that has it all.
pub fn scene() -> Result<(AbilitySystem, ActorId), Box<dyn std::error::Error>> {
    let mut system = AbilitySystem::new(60);
    system.set_tuning(Tuning::from_values([("Museum.Fee", 2.0)])?)?;
    let [hero, gone, item, visitor] = [(); 4].map(|()| system.spawn());
    system.despawn(gone)?;
    let game = game([hero, visitor]);

    system.add_features(hero, Building)?;
    system.provide(hero, Museum::Fact)?;
    system.add_tag(hero, Museum::Fact)?;
    let rule = Relationship::new(Museum::Label).blocks([Museum::Never]);
    system.set_tag_relationships(hero, TagRelationships::new([rule]))?;
    let config = InputConfig::new(Museum::Config).native(Museum::Stick, Museum::Stick);
    system.add_input_config(hero, config.ability(Museum::Action, Museum::Key))?;

    let set = AbilitySet::new("Collection").with_attributes(Wealth::default()).with_effect(Rent);
    let set = set.with_ability(Listens).with_ability(Answers).with_item(item);
    let set = system.grant_set(hero, &set)?;
    let exhibit = Exhibit {
        number: 1.5,
        signed: -1,
        count: 1,
        flag: true,
        point: [1.0; 3],
        tag: Museum::Label,
        attribute: Wealth::GOLD,
        actor: visitor,
        nobody: None,
    };
    let spec = system.spec(hero, exhibit)?.with_level(2.0).with_place([2.0; 3]);
    let effect = system.apply(hero, spec.with_modifier(add(Wealth::GOLD, 1.0)))?;

    let holds = Grant::new(Holds).with_level(2.0).with_tag(Museum::Label);
    let (mut grant, mut runs) = (None, Vec::new());
    for ability in [holds, Loops.into(), Plays.into(), Early.into(), Watches.into()] {
        let granted = *grant.insert(system.grant(hero, ability)?);
        runs.push(system.activate(hero, granted, &game)?);
    }
    for ability in [Grant::new(Aims), Keeps.into(), Swings.into()] {
        let granted = system.grant(visitor, ability)?;
        runs.push(system.activate(visitor, granted, &game)?);
    }
    (0..2).for_each(|_| system.step(&game));
    system.set_action(hero, Museum::Action, true)?;
    system.set_action(hero, Museum::Stick, [0.5, 0.5])?;
    (0..20).for_each(|_| system.step(&game));

    let event = GameplayEvent::new(Museum::Event).with_instigator(visitor).with_payload(Ticket(1));
    let mut targets = TargetData::from_hit(Hit::on_actor(hero, [0.0; 3], [0.0, 1.0, 0.0]));
    targets.push_point([3.0; 3]);
    targets.push_custom(Ticket(2));
    *system.state_mut(hero)? = Catalogue {
        ages: system.runs(hero).map(|run| run.elapsed()).collect(),
        spans: vec![secs(1.0), ticks(1), turns(1)],
        queries: vec![Rent.into()],
        targets: targets.clone(),
        events: vec![event.clone()],
        set: Some(set),
        effect: Some(effect),
        grant,
    };
    // What follows is still queued when the save is made.
    system.send_event(hero, event)?;
    system.supply_targets(runs[5], targets.clone())?;
    system.claim_targets(runs[7], targets, Some(10))?;
    system.press(hero, Museum::Label)?;
    Ok((system, hero))
}
