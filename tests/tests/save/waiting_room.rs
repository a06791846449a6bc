//! A scene with a run suspended at each stock wait, and the calls that end those waits.
//!
//! Version 0.1.0 compiled this file to write the `waits` fixtures. Editing a script cancels its run.

use prowess::input::InputConfig;
use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Room {
        Action,
        Bell,
        Blow,
        Busy,
        Config,
        Dance,
        Go,
        Held,
        Lit,
        Never,
        Tapped,
    }
}

use tags::Room;

type Done<T> = Result<T, Box<dyn std::error::Error>>;

#[attributes]
struct Patience {
    #[attribute(default = 80.0)]
    left: f32,
    #[attribute(default = 100.0)]
    full: f32,
}

/// What the waits gave.
#[game_data]
#[derive(Default)]
struct Results(Vec<String>);

#[effect(infinite, stacking = Stacking::by_target(5))]
struct Queued;

#[effect(duration = secs(2.0))]
struct Seated;

#[effect(duration = secs(4.0), period = secs(1.0), modifiers = [add(Patience::LEFT, -1.0)])]
struct Bored;

#[effect(modifiers = [add(Patience::LEFT, -50.0)])]
struct Snub;

#[effect(infinite)]
struct Jinx;

#[effect(infinite, immune_to = [EffectQuery::of(Snore)])]
struct Earplugs;

#[effect(infinite)]
struct Snore;

const DANCE: Timeline = Timeline::new(Room::Dance, secs(3.0), &[(secs(1.5), Room::Blow)]);
const LIT: TagQuery = TagQuery::all(&[Room::Lit]);
const BUSY: TagQuery = TagQuery::all(&[Room::Busy]);

#[ability(tags = [Room::Go], cooldown = secs(9.0))]
struct Leave;

#[script]
impl Ability for Leave {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(1.0)).await;
        Ok(())
    }
}

#[script]
async fn within<W: Wait>(cx: &mut AbilityContext<'_>, limit: Span, wait: W) -> Option<W::Output> {
    match wait.or(cx.wait(limit)).await {
        Either::First(output) => Some(output),
        Either::Second(()) => None,
    }
}

/// The other actor, as the run's own actor remembers it.
#[game_data]
#[derive(Default)]
struct Neighbour(Option<ActorId>);

fn neighbour(cx: &mut AbilityContext<'_>) -> ActorId {
    cx.state_mut::<Neighbour>().0.unwrap()
}

fn count(targets: TargetData) -> usize {
    targets.actors().len()
}

macro_rules! waiters {
    ($($name:ident [$($argument:tt)*] |$cx:ident| $body:block)*) => {
        $(
            #[ability($($argument)*)]
            struct $name;

            #[script]
            impl Ability for $name {
                async fn activate(&mut self, $cx: &mut AbilityContext<'_>) -> Outcome {
                    let result = $body;
                    let line = format!("{}: {:?}", stringify!($name), result);
                    $cx.state_mut::<Results>().0.push(line);
                    Ok(())
                }
            }
        )*

        fn waiters() -> Vec<Grant> {
            vec![$(Grant::new($name)),*]
        }
    };
}

waiters! {
    ForTime [] |cx| { cx.wait(secs(1.0)).labelled(Room::Busy).await; 1 }
    ForTicks [] |cx| { cx.wait(ticks(45)).await; 2 }
    ForTurns [] |cx| { cx.wait(turns(2)).await; 3 }
    ForNextTick [] |cx| { for _ in 0..40 { cx.next_tick().await; } 4 }
    ForBeats [] |cx| {
        let mut sum = 0;
        for beat in [1, 2, 3] { cx.every(millis(400)).await; sum += beat; }
        sum
    }
    ForTag [] |cx| { cx.wait_tag(Room::Lit).await }
    ForTagRemoved [] |cx| { cx.wait_tag_removed(Room::Busy).await }
    ForTagCount [] |cx| { cx.wait_tag_count(Room::Lit).await }
    ForQuery [] |cx| { cx.wait_tag_query(LIT).await }
    ForQueryUnmet [] |cx| { cx.wait_tag_query_unmet(BUSY).await }
    ForChange [] |cx| {
        let change = cx.wait_change(Patience::LEFT).to(Threshold::Below(50.0)).await;
        (change.old, change.new)
    }
    ForValue [] |cx| { cx.wait_value(Patience::LEFT, Threshold::AtMost(78.0)).await }
    ForRatio [] |cx| { cx.wait_ratio(Patience::LEFT, Patience::FULL, Threshold::Below(0.5)).await }
    ForReceived [] |cx| { cx.wait_effect_received().of(Snub).await.effect.name() }
    ForPeriod [] |cx| { cx.wait_effect_received().of(Bored).or_periodic().await.effect.name() }
    ForDealt [] |cx| { cx.wait_effect_dealt().of(Jinx).await.effect.name() }
    ForBlocked [] |cx| { cx.wait_effect_blocked().await.name() }
    ForRemoved [] |cx| { let id = cx.apply_to_self(Seated).unwrap(); cx.wait_effect_removed(id).await }
    ForStacks [] |cx| { let id = cx.apply_to_self(Queued).unwrap(); cx.wait_stacks(id).await }
    ForEvent [] |cx| { cx.wait_event(Room::Bell).or_children().await.magnitude() }
    ForStart [] |cx| { cx.wait_ability_start().tagged(Room::Go).await.ability.name() }
    ForCommit [] |cx| { cx.wait_ability_commit().tagged(Room::Go).await.ability.name() }
    ForEnd [] |cx| { let run = cx.activate(Linger).unwrap(); cx.wait_ended(run).await }
    ForOther [] |cx| { let other = neighbour(cx); cx.wait_tag(Room::Lit).on(other).await }
    ForPress [input = Room::Tapped] |cx| { cx.wait_press().await.ticks() }
    ForRelease [input = Room::Held] |cx| { cx.wait_release().await.ticks() }
    ForMarker [] |cx| {
        let mut dance = cx.play(DANCE);
        let marker = dance.until(Room::Blow).await;
        (marker, dance.finished().await)
    }
    ForFirst [] |cx| { cx.wait_tag(Room::Lit).or(cx.wait(secs(9.0))).await }
    ForSecond [] |cx| { cx.wait_tag(Room::Never).or(cx.wait(secs(1.0))).await }
    ForHelper [] |cx| { let never = cx.wait_tag(Room::Never); within(cx, secs(2.0), never).await }
    ForConfirm [] |cx| { cx.wait_confirm().await }
    ForConfirmTimeout [] |cx| { cx.wait_confirm().timeout(secs(1.0)).await }
    ForLine [] |cx| { cx.wait_target(LineTrace::new(9.0), Confirmation::UserConfirmed).await.map(count) }
    ForCone [] |cx| {
        cx.wait_target(ConeOverlap::new(9.0, 60.0), Confirmation::UserConfirmed).await.map(count)
    }
    ForGround [] |cx| {
        let ground = GroundPoint::new(9.0).area(12.0);
        cx.wait_target(ground, Confirmation::UserConfirmed).await.map(count)
    }
    ForTargetTimeout [] |cx| {
        let ball = SphereOverlap::new(9.0);
        cx.wait_target(ball, Confirmation::Custom).timeout(secs(1.0)).await.map(count)
    }
    ForConfirmWhen [] |cx| {
        let ball = cx.wait_target(SphereOverlap::new(9.0), Confirmation::Custom);
        ball.confirm_when(cx.wait(secs(1.0))).await.map(count)
    }
    ForSeries [] |cx| {
        let mut counts = Vec::new();
        while let Ok(hit) = cx.wait_target(Hitbox::new(9.0, secs(3.0)), Confirmation::CustomMulti).await {
            counts.push(count(hit));
        }
        counts
    }
}

#[ability(concurrent)]
struct Linger;

#[script]
impl Ability for Linger {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(2.5)).await;
        Ok(())
    }
}

/// Places the actors in a row, above the ground.
fn game(actors: &[ActorId]) -> Sandbox {
    let mut game = Sandbox::default();
    game.set_ground(-1.0);
    for (&actor, x) in actors.iter().zip(0_u8..) {
        game.place(actor, [f32::from(x) * 2.0, 0.0, 0.0]);
    }
    game
}

/// The system half a second after every run began, with the waiting actor and its neighbour.
pub fn scene() -> Done<(AbilitySystem, [ActorId; 2])> {
    let mut system = AbilitySystem::new(60);
    let actors @ [hero, other] = [(); 2].map(|()| system.spawn());
    let game = game(&actors);
    system.add_attributes(hero, Patience::default())?;
    system.add_tag(hero, Room::Busy)?;
    system
        .add_input_config(hero, InputConfig::new(Room::Config).ability(Room::Action, Room::Held))?;
    system.state_mut::<Neighbour>(hero)?.0 = Some(other);
    system.apply(hero, Bored)?;
    system.apply(hero, Earplugs)?;
    system.grant(hero, Leave)?;
    system.grant(hero, Linger)?;
    system.set_action(hero, Room::Action, true)?;
    system.step(&game);
    for waiter in waiters() {
        let grant = system.grant(hero, waiter)?;
        system.activate(hero, grant, &game)?;
    }
    system.end_turn(hero)?;
    (0..30).for_each(|_| system.step(&game));
    assert_eq!(
        system.runs(hero).count(),
        waiters().len() + 1,
        "{:?}",
        system.state::<Results>(hero).map(|it| &it.0)
    );
    Ok((system, actors))
}

/// Ends every wait, and lists each result with the tick on which it came.
pub fn finish(system: &mut AbilitySystem, [hero, other]: [ActorId; 2]) -> Done<String> {
    let mut actors = vec![hero, other];
    let mut lines = String::new();
    for tick in 1..=200 {
        let game = game(&actors);
        match tick {
            5 => system.add_tag(hero, Room::Lit)?,
            10 => _ = system.remove_tag(hero, Room::Busy)?,
            20 => system.add_tag(other, Room::Lit)?,
            25 => system.end_turn(hero)?,
            35 => _ = system.apply(hero, Queued)?,
            40 => _ = system.apply(hero, Snore).unwrap_err(),
            45 => {
                let spec = system.spec(hero, Jinx)?;
                system.apply(other, spec)?;
            }
            50 => {
                _ = system.send_event(hero, GameplayEvent::new(Room::Bell).with_magnitude(7.0))?
            }
            55 => _ = system.activate(hero, Leave, &game)?,
            65 => system.press(hero, Room::Tapped)?,
            70 => system.set_action(hero, Room::Action, false)?,
            75 => system.confirm(hero)?,
            80 => actors.push(system.spawn()),
            100 => _ = system.apply(hero, Snub)?,
            _ => {}
        }
        system.step(&game);
        for result in system.state_mut::<Results>(hero)?.0.drain(..) {
            lines += &format!("{tick} {result}\n");
        }
    }
    assert_eq!((system.runs(hero).count(), lines.lines().count()), (0, waiters().len()), "{lines}");
    Ok(lines)
}
