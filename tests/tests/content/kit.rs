//! The Rust side of a small game, and helpers to load packs over it.

use prowess::content::{Content, Mistakes, Pack};
use prowess::files::Source;
use prowess::prelude::*;

#[gameplay_tags]
pub mod tags {
    enum Input {
        Q,
        W,
    }
    enum Spell {
        Fire,
        Frost,
    }
    enum Kind {
        Hero,
        Pet,
    }
}

#[attributes]
pub struct Vitals {
    #[attribute(default = 100.0, min = 0.0)]
    pub life: f32,
    #[attribute(default = 100.0, min = 0.0)]
    pub mana: f32,
}

/// Applies an effect to its caster after a wind-up, and counts its casts.
#[ability(cooldown = secs(1.0))]
pub struct Bolt {
    pub speed: f32,
    pub on_hit: EffectRef,
    #[field(default = millis(500))]
    pub wind_up: Span,
    #[field(default)]
    pub casts: u32,
}

#[script]
impl Ability for Bolt {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        self.casts += 1;
        cx.wait(self.wind_up).await;
        cx.apply_to_self(self.on_hit.to_spec()?);
        Ok(())
    }
}

#[ability]
pub struct Wave;

#[script]
impl Ability for Wave {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(2.0)).await;
        Ok(())
    }
}

#[effect(execution)]
pub struct Strike {
    pub amount: f32,
}

impl Execution for Strike {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        cx.add_to_target(Vitals::LIFE, -self.amount);
    }
}

#[effect(infinite, intercepts = [on_loss(Vitals::LIFE, Self::absorb)])]
pub struct Ward {
    pub left: f32,
}

impl Ward {
    fn absorb(&mut self, hit: &mut IncomingHit<'_>) {
        self.left -= hit.absorb(self.left);
    }
}

pub const RATE: u32 = 10;

pub const BODY: &str = r#"
[attributes.Body]
health = { default = 200, min = 0, max = "Body.max_health" }
max_health = { derive = "20 * Body.vigour" }
vigour = { default = 10 }
power = { default = 30 }
"#;

pub fn pack(name: &str, text: &str) -> Pack {
    Pack::new(name, [Source::new("pack.toml", text)])
}

/// `text` as a pack, after one that defines `Body`.
pub fn try_load(text: &str) -> Result<Content, Mistakes> {
    Content::parse([pack("body", BODY), pack("base", text)]).map(|loaded| loaded.value)
}

pub fn load(text: &str) -> Content {
    try_load(text).unwrap()
}

/// A system with one actor, who has a `Body` and `Vitals`.
pub struct Stage {
    pub system: AbilitySystem,
    pub hero: ActorId,
}

impl Stage {
    pub fn new(text: &str) -> Self {
        Self::with(&load(text))
    }

    pub fn with(content: &Content) -> Self {
        let mut system = AbilitySystem::new(RATE);
        system.set_content(content).unwrap();
        let hero = system.spawn();
        let mut stage = Self { system, hero };
        stage.dress(hero);
        stage.events();
        stage
    }

    pub fn dress(&mut self, actor: ActorId) {
        let body = self.system.content().attribute_set("Body").unwrap();
        self.system.grant_set(actor, &body.with_attributes(Vitals::default())).unwrap();
    }

    pub fn spec(&self, name: &str) -> EffectSpec {
        self.system.content().effect(name).unwrap().to_spec().unwrap().with_source(self.hero)
    }

    pub fn apply(&mut self, name: &str) -> EffectId {
        self.system.apply(self.hero, self.spec(name)).unwrap()
    }

    pub fn give(&mut self, set: &str) {
        self.system.grant_set(self.hero, self.system.content().set(set).unwrap()).unwrap();
    }

    pub fn ability(&self, name: &str) -> AbilityRef {
        self.system.content().ability(name).unwrap()
    }

    pub fn cast(&mut self, name: &str) -> Result<RunId, Refusal> {
        self.system.activate(self.hero, self.ability(name), &())
    }

    pub fn value(&self, name: &str) -> f32 {
        self.system.value(self.hero, self.system.content().attribute(name).unwrap()).unwrap()
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds * RATE as f32).round() as u32).for_each(|_| self.system.step(&()));
    }

    /// The events since the last call, none of which may be a fault.
    pub fn events(&mut self) -> Vec<prowess::Event> {
        let mut events = Vec::new();
        self.system.take_events(&mut events);
        assert!(!events.iter().any(|it| matches!(it, prowess::Event::Fault { .. })), "{events:#?}");
        events
    }

    /// Reloads, and gives the report's lines.
    pub fn reload(&mut self, text: &str) -> String {
        self.system.set_content(&load(text)).unwrap().to_string()
    }

    pub fn effects(&self) -> Vec<&'static str> {
        self.system.effects(self.hero).map(|it| it.effect().name()).collect()
    }

    pub fn abilities(&self) -> Vec<&'static str> {
        self.system.abilities(self.hero).map(|it| it.ability().name()).collect()
    }

    pub fn bolt(&self) -> &Bolt {
        self.system.abilities(self.hero).find_map(|it| it.fields()).unwrap()
    }
}

pub const FIRE: &str = r#"
[tags]
"Status.Scorched" = "Burns."
"Status.Soaked" = ""
"Cue.Flames" = ""

[effect.Scorch]
duration = "4s"
period = "1s"
grants = ["Status.Scorched"]
cues = ["Cue.Flames"]
removed_by = ["Status.Soaked"]
stacking = { by = "source", limit = 3 }
fields = { base = 2 }
modifiers = [{ add = "Body.health", amount = "-(base + 0.1 * source.Body.power) * level" }]

[effect.GreaterScorch]
extends = "Scorch"
duration = "8s"
fields = { base = 5 }
on_expire = ["Ash"]

[effect.Ash]
duration = "2500ms"
modifiers = [{ multiply = "Body.power", amount = 0.8 }]

[ability.EmberBolt]
extends = "Bolt"
tags = ["Spell.Fire"]
cooldown = "6s"
cost = [{ spend = "Vitals.mana", amount = "20 + 5 * level" }]
fields = { speed = 18, on_hit = "GreaterScorch" }

[set.Pyromancer]
abilities = [{ ability = "EmberBolt", input = "Input.Q" }]
"#;
