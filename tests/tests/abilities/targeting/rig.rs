//! A hero in a sandbox, with an ability that waits on any targeter and logs what it gets.

use prowess::prelude::*;
use prowess::target::{Rejection, Scene, Verdict};

#[gameplay_tags]
pub mod tags {
    enum Kind {
        Beast,
        Undead,
    }
    mod Hidden {}
}

pub type Got = Result<TargetData, TargetError>;

#[game_data]
#[derive(Default)]
pub struct Log(pub Vec<Got>);

pub fn log(cx: &mut AbilityContext<'_>, got: Got) {
    cx.state_mut::<Log>().0.push(got);
}

macro_rules! stock {
    ($($name:ident),*) => {
        #[game_data]
        pub enum Stock {
            $($name($name)),*
        }

        $(impl From<$name> for Stock {
            fn from(targeter: $name) -> Self {
                Self::$name(targeter)
            }
        })*

        impl Targeter for Stock {
            fn select(&self, scene: &Scene<'_>, out: &mut TargetData) -> Result<Verdict, TargetError> {
                match self { $(Self::$name(targeter) => targeter.select(scene, out)),* }
            }

            fn range(&self) -> f32 {
                match self { $(Self::$name(targeter) => targeter.range()),* }
            }

            fn validate(&self, scene: &Scene<'_>, claim: &mut TargetData) -> Result<(), Rejection> {
                match self { $(Self::$name(targeter) => targeter.validate(scene, claim)),* }
            }
        }
    };
}

stock!(LineTrace, SphereOverlap, ConeOverlap, GroundPoint, Hitbox);

/// Waits again and again, pausing between results, until it has enough or a wait fails.
#[ability]
pub struct Aim {
    pub targeter: Stock,
    pub confirmation: Confirmation,
    pub results: u32,
    pub pause: Option<Span>,
}

#[script]
impl Ability for Aim {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        for _ in 0..self.results {
            let got = cx.wait_target(self.targeter.clone(), self.confirmation).await;
            log(cx, got.clone());
            got?;
            if let Some(pause) = self.pause {
                cx.wait(pause).await;
            }
        }
        Ok(())
    }
}

pub fn aim(targeter: impl Into<Stock>, confirmation: Confirmation) -> Aim {
    Aim { targeter: targeter.into(), confirmation, results: 1, pause: None }
}

/// The hero stands at the origin and aims along +X.
#[derive(Clone)]
pub struct Rig {
    pub system: AbilitySystem,
    pub game: Sandbox,
    pub hero: ActorId,
}

impl Rig {
    pub fn new() -> Self {
        let (mut system, mut game) = (AbilitySystem::new(60), Sandbox::default());
        let hero = system.spawn();
        game.place(hero, [0.0; 3]);
        Self { system, game, hero }
    }

    pub fn spawn(&mut self, position: [f32; 3]) -> ActorId {
        let actor = self.system.spawn();
        self.game.place(actor, position);
        actor
    }

    pub fn start<A: Ability + prowess::Names<AbilityRef>>(&mut self, ability: A) -> RunId {
        self.system.grant(self.hero, ability).unwrap();
        self.system.activate(self.hero, A::REF, &self.game).unwrap()
    }

    pub fn step(&mut self, count: u32) {
        (0..count).for_each(|_| self.system.step(&self.game));
    }

    pub fn confirm(&mut self) {
        self.system.confirm(self.hero).unwrap();
        self.step(1);
    }

    pub fn log(&self) -> Vec<Got> {
        self.system.state::<Log>(self.hero).map_or(Vec::new(), |log| log.0.clone())
    }

    /// The log, with each result cut down to its actors.
    pub fn actors(&self) -> Vec<Result<Vec<ActorId>, TargetError>> {
        self.log().into_iter().map(|got| Ok(got?.actors().collect())).collect()
    }

    /// What the targeter gives at once. The rig is left as it was.
    pub fn select(&self, targeter: impl Into<Stock>) -> Got {
        let mut copy = self.clone();
        copy.start(aim(targeter, Confirmation::Instant));
        copy.log().pop().expect("an instant result")
    }

    pub fn selected(&self, targeter: impl Into<Stock>) -> Vec<ActorId> {
        self.select(targeter).unwrap().actors().collect()
    }

    /// What the ability gets for a claim. The rig is left as it was.
    pub fn claim(&self, targeter: impl Into<Stock>, data: TargetData, seen_at: Option<u64>) -> Got {
        let mut copy = self.clone();
        let run = copy.start(aim(targeter, Confirmation::Custom));
        copy.system.claim_targets(run, data, seen_at).unwrap();
        copy.system.settle(&copy.game);
        copy.log().pop().expect("a judgement")
    }
}

#[track_caller]
pub fn assert_near(point: Option<[f32; 3]>, expected: [f32; 3]) {
    let point = point.expect("a point");
    assert!((0..3).all(|axis| (point[axis] - expected[axis]).abs() < 0.02), "{point:?}");
}
