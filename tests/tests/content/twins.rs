//! Random effects play the same whether the macros' builders make them or a pack does.

use std::any::Any;
use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};

use prowess::__private::{
    Declaration, EffectDef, FieldDef, FollowUp, MakeGrant, Value, erase_grant,
};
use prowess::content::Content;
use prowess::effect::{Effect, Field, Modifier};
use prowess::prelude::*;
use prowess::{DeclarationKind, Declared, Names};

use crate::kit::tags::{Input, Kind, Spell};
use crate::kit::{RATE, Vitals, Wave, pack};

const NAMES: [&str; 3] = ["Alpha", "Beta", "Gamma"];
const TAGS: [Tag; 6] = [Spell::Fire, Spell::Frost, Kind::Hero, Kind::Pet, Input::Q, Input::W];
const FIELDS: &[FieldDef] = &[FieldDef::new::<f32>("size", &[], None)];
const SIZE: f32 = 1.5;

thread_local! {
    static BUILT: Cell<&'static [EffectDef]> = const { Cell::new(&[]) };
}

/// What `#[effect]` would expand to, but with a definition that is chosen at run time. It is not
/// registered, so a pack may have the same name, and both then draw the same keys and rolls.
struct Built<const N: usize>(f32);

impl<const N: usize> Declared for Built<N> {
    const DECLARATION: &'static Declaration =
        &Declaration::new(DeclarationKind::Effect, NAMES[N], "twins", &[], || -> &dyn Any {
            &BUILT.get()[N]
        });
}

impl<const N: usize> Names<EffectRef> for Built<N> {
    const REF: EffectRef = EffectRef::__declared::<Self>();
}

impl<const N: usize> Effect for Built<N> {
    fn __values(self) -> impl IntoIterator<Item = Value> {
        [self.0.into_value()]
    }

    fn __from_values(values: &[Value]) -> Option<Self> {
        f32::from_value(*values.first()?).map(Self)
    }
}

const REFS: [EffectRef; 3] = [Built::<0>::REF, Built::<1>::REF, Built::<2>::REF];

fn built_spec(which: usize, size: f32) -> EffectSpec {
    match which {
        0 => Built::<0>(size).into(),
        1 => Built::<1>(size).into(),
        _ => Built::<2>(size).into(),
    }
}

/// A value for a builder, and the same in TOML.
type Twin<T> = (T, String);

fn text<T>(value: T, text: impl std::fmt::Display) -> Twin<T> {
    (value, format!("'{text}'"))
}

struct Dice(u64, u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        let mut hasher = DefaultHasher::new();
        self.1 += 1;
        (self.0, self.1).hash(&mut hasher);
        hasher.finish() as usize % limit
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn word<T: Copy>(&mut self, words: &[(T, &str)]) -> Twin<T> {
        let (value, word) = self.pick(words);
        text(value, word)
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Twin<T>) -> Twin<&'static [T]> {
        let (items, texts): (Vec<_>, Vec<_>) = (0..=self.below(2)).map(|_| item(self)).unzip();
        (items.leak(), format!("[{}]", texts.join(", ")))
    }

    fn number(&mut self) -> Twin<f32> {
        let number = self.pick(&[0.1, 0.25, 0.7, 1.0, 2.0, 3.3]);
        (number, number.to_string())
    }

    fn tag(&mut self) -> Twin<Tag> {
        let tag = self.pick(&TAGS);
        let tag = tag.parent().filter(|_| self.one_in(6)).unwrap_or(tag);
        text(tag, tag)
    }

    fn tags(&mut self) -> Twin<&'static [Tag]> {
        self.list(Self::tag)
    }

    fn attribute(&mut self) -> Twin<Attribute> {
        let attribute = self.pick(&[Vitals::LIFE, Vitals::MANA]);
        text(attribute, attribute)
    }

    fn query(&mut self) -> Twin<TagQuery> {
        macro_rules! one_of {
            ($items:expr; $($key:ident)*) => {{
                let (items, written) = $items;
                let (make, key) = self.pick(&[$((TagQuery::$key as fn(_) -> _, stringify!($key))),*]);
                (make(items), format!("{{ {key} = {written} }}"))
            }};
        }
        match self.one_in(4) {
            true => one_of!(self.list(Self::query); any_of all_of none_of),
            false => one_of!(self.tags(); any all none any_exact all_exact),
        }
    }

    /// A magnitude that is not a plain number.
    fn varying(&mut self) -> Twin<Magnitude> {
        let (attribute, (factor, _)) = (self.attribute().0, self.number());
        let (read, side) = self.pick(&[(of_source as fn(_) -> _, "source"), (of_target, "target")]);
        let (share, name) = (read(attribute), format!("{side}.{attribute}"));
        match self.below(10) {
            0 => text(Magnitude::__field(0), "size"),
            1 => text(Magnitude::__field(0).times(-1.0).plus(factor), format!("{factor} - size")),
            2 => text(share.times(0.01), format!("0.01 * {name}")),
            3 => text(
                share.base().times(0.01).plus(factor),
                format!("{name}.base * 0.01 + {factor}"),
            ),
            4 => text(share.bonus().plus(factor), format!("{name}.bonus + {factor}")),
            5 => (
                share.times(0.02).live(),
                format!("{{ amount = '{name}', times = 0.02, live = true }}"),
            ),
            6 => (
                share.times(0.01).plus(factor).live(),
                format!("{{ amount = '{name} * 0.01 + {factor}', live = true }}"),
            ),
            7 => text(
                Magnitude::tuned(row("Twins.Row")).times(factor),
                format!("row(Twins.Row) * {factor}"),
            ),
            8 => (
                by_level(&[(1.0, 0.5), (2.0, 2.0)]).plus(factor),
                format!("{{ by_level = [0.5, 2], plus = {factor} }}"),
            ),
            _ => {
                use Interpolation::{Constant, Cubic, Linear};
                let (way, word) =
                    self.word(&[(Linear, "linear"), (Constant, "constant"), (Cubic, "cubic")]);
                let curve = by_level(&[(1.0, 0.2), (2.5, 0.9), (4.0, 1.0)]).interpolation(way);
                (
                    curve,
                    format!(
                        "{{ by_level = [[1, 0.2], [2.5, 0.9], [4, 1]], interpolation = {word} }}"
                    ),
                )
            }
        }
    }

    fn magnitude(&mut self) -> Twin<Magnitude> {
        let (number, written) = self.number();
        if self.one_in(2) { (Magnitude::constant(number), written) } else { self.varying() }
    }

    fn timing(&mut self) -> Twin<Timing> {
        let (count, (amount, written)) = (1 + self.below(9) as u64, self.varying());
        let seconds = count as f32 * 0.3;
        match self.below(7) {
            0 | 1 => text(Timing::fixed(secs(seconds)), format!("{seconds}s")),
            2 => text(Timing::fixed(millis(count * 130)), format!("{}ms", count * 130)),
            3 => text(Timing::fixed(ticks(count)), format!("{count} ticks")),
            4 => text(Timing::fixed(turns(count / 3 + 1)), format!("{} turns", count / 3 + 1)),
            5 => (Timing::turns(amount), format!("{{ turns = {written} }}")),
            _ => (Timing::secs(amount), written),
        }
    }

    fn modifier(&mut self, is_lasting: bool) -> Twin<Modifier<Magnitude, Stat>> {
        let (attribute, name) = self.attribute();
        let (stat, stat_text) = match is_lasting && self.one_in(4) {
            true => self.word(&[(Stat::Cooldown, "cooldown"), (Stat::TimeScale, "time_scale")]),
            false => (Stat::Attribute(attribute), name),
        };
        let (operation, key) = self.pick(&[
            (add as fn(Stat, Magnitude) -> _, "add"),
            (add_percent, "add_percent"),
            (add_final, "add_final"),
            (multiply, "multiply"),
            (divide, "divide"),
            (set_to, "set_to"),
        ]);
        let (amount, amount_text) = match self.one_in(6) {
            true => text(computed(|cx| -(cx.level() + 0.3) / 7.0), "-(level + 0.3) / 7"),
            false => self.magnitude(),
        };
        let mut modifier = operation(stat, amount);
        let mut keys = format!("{key} = {stat_text}, amount = {amount_text}");
        macro_rules! maybe {
            ($($key:ident: $roll:ident),*) => {$(
                if self.one_in(10) {
                    let (value, written) = self.$roll();
                    modifier = modifier.$key(value);
                    keys += &format!(", {} = {written}", stringify!($key));
                }
            )*};
        }
        maybe!(when: tags, unless: tags, when_query: query, when_source: tags, unless_source: tags);
        if is_lasting {
            maybe!(for_tags: tags, for_query: query);
        }
        (modifier, format!("{{ {keys} }}"))
    }

    fn stacking(&mut self) -> Twin<Stacking> {
        let (limit, (make, by)) = (
            self.below(4) as u32,
            self.word(&[
                (Stacking::by_source as fn(_) -> _, "source"),
                (Stacking::by_target, "target"),
            ]),
        );
        let (rule, timer) = match self.below(6) {
            0 => (make(limit).keep_duration(), ", keep_duration = true"),
            1 => (make(limit).keep_longer(), ", keep_longer = true"),
            2 => (make(limit).carry_over(0.3), ", carry_over = 0.3"),
            3 => (make(limit).keep_period(), ", keep_period = true"),
            _ => (make(limit), ""),
        };
        let (expiry, ends) = self.word(&[
            (StackExpiry::Clear, "clear"),
            (StackExpiry::DropOne, "drop_one"),
            (StackExpiry::Restart, "restart"),
        ]);
        let (overflow, full) = self.word(&[
            (StackOverflow::Refresh, "refresh"),
            (StackOverflow::Deny, "deny"),
            (StackOverflow::Clear, "clear"),
        ]);
        let keys = format!("by = {by}, limit = {limit}{timer}, expiry = {ends}, overflow = {full}");
        (rule.expiry(expiry).overflow(overflow), format!("{{ {keys} }}"))
    }

    fn effect_query(&mut self) -> Twin<EffectQuery> {
        let (which, (tag, name), (attribute, field)) =
            (self.below(3), self.tag(), self.attribute());
        let (any, of) = (EffectQuery::any(), EffectQuery::from(REFS[which]));
        match self.below(5) {
            0 => text(of, NAMES[which]),
            1 => (any.tagged(tag), format!("{{ tagged = {name} }}")),
            2 => (any.tagged_or_granting(tag), format!("{{ tagged_or_granting = {name} }}")),
            3 => (any.modifying(attribute), format!("{{ modifying = {field} }}")),
            _ => (
                of.source_tagged(tag),
                format!("{{ effect = '{}', source_tagged = {name} }}", NAMES[which]),
            ),
        }
    }

    /// Applies the effect numbered `first`, or a later one.
    fn follow_up(&mut self, first: usize) -> Twin<FollowUp> {
        let (which, (size, _)) = (first + self.below(3 - first), self.number());
        let name = NAMES[which];
        if self.one_in(2) {
            return text(Box::leak(Box::new(move || built_spec(which, SIZE))), name);
        }
        let make = move || built_spec(which, size).with_level(2.0);
        (
            Box::leak(Box::new(make)),
            format!("{{ effect = '{name}', level = 2, fields = {{ size = {size} }} }}"),
        )
    }

    /// Keeps to the macro's rules of which argument needs which, but may have any other flaw.
    fn effect(&mut self, which: usize) -> Twin<EffectDef> {
        let mut def = EffectDef::new(REFS[which], FIELDS);
        let mut keys = format!("[effect.{}]\nfields = {{ size = {SIZE} }}\n", NAMES[which]);
        /// Gives each argument with odds of one in so many, and says whether it gave any.
        macro_rules! maybe {
            ($odds:literal: $($key:ident $(= $roll:expr)?),*) => {{
                let mut is_given = false;
                $(if self.one_in($odds) {
                    let written = maybe!(@set $key $($roll)?);
                    keys += &format!("{} = {written}\n", stringify!($key));
                    is_given = true;
                })*
                is_given
            }};
            (@set $key:ident) => {{ def = def.$key(); true }};
            (@set $key:ident $roll:expr) => {{ let twin = $roll; def = def.$key(twin.0); twin.1 }};
        }
        let runs_out = maybe!(2: duration = self.timing()) || maybe!(4: duration = self.timing());
        let lasts = runs_out || maybe!(2: infinite);
        let repeats = lasts && maybe!(2: period = self.timing());
        maybe!(1: modifiers = self.list(|dice| dice.modifier(lasts && !repeats)));
        maybe!(2: tags = self.tags(), cues = self.tags());
        maybe!(12: requires = self.tags(), blocked_by = self.tags(), requires_query = self.query(),
            source_requires = self.tags(), source_blocked_by = self.tags(), chance = self.magnitude(),
            removes = self.list(Self::effect_query),
            replication = self.word(&[(Replication::Server, "server"), (Replication::Everyone, "everyone")]));
        // Follow-ups lead only to later effects, so that no chain runs away.
        let (has_later, later) = (which < 2, |dice: &mut Self| dice.follow_up(which + 1));
        _ = has_later && maybe!(4: on_apply = self.list(later));
        _ = runs_out && maybe!(4: duration_scale = self.magnitude());
        _ = runs_out && has_later && maybe!(4: on_expire = self.list(later));
        if lasts {
            maybe!(2: grants = self.tags());
            maybe!(8: blocks = self.tags(), removed_by = self.tags(), removal_query = self.query(),
                immune_to = self.list(Self::effect_query));
            _ = has_later && maybe!(4: on_early_removal = self.list(later));
            _ = maybe!(2: stacking = self.stacking())
                && has_later
                && maybe!(3: on_overflow = self.list(later));
            let has_rivals = maybe!(8: only_strongest) || maybe!(6: only_strongest_of = self.tag());
            _ = has_rivals && maybe!(2: strength = self.magnitude());
            let pauses = maybe!(6: active_while = self.tags(), inhibited_by = self.tags(), active_query = self.query());
            _ = repeats && maybe!(3: hit_on_apply);
            _ = repeats
                && (pauses || has_rivals)
                && maybe!(1: resume = self.word(&[
                    (Resume::KeepPhase, "keep_phase"), (Resume::Restart, "restart"), (Resume::HitAndRestart, "hit_and_restart"),
                ]));
            const WAVE: &[MakeGrant] = &[&|| erase_grant(Wave)];
            _ = maybe!(5: abilities = (WAVE, "['Wave']"))
                && maybe!(2: revoke = self.word(&[
                    (Revoke::AtOnce, "at_once"), (Revoke::WhenEnded, "when_ended"), (Revoke::Never, "never"),
                ]));
        }
        (def, keys)
    }
}

fn load(effects: &[String]) -> Result<Content, prowess::content::Mistakes> {
    // A pack refuses a field that nothing reads, unless its effect is extended.
    let heirs = NAMES.map(|name| format!("[effect.{name}Heir]\nextends = '{name}'\n"));
    Content::parse([pack("twins", &[effects, &heirs].concat().concat())]).map(|it| it.value)
}

/// Rolls each effect until it is sound. The pack must refuse just those that the builder does.
fn roll_effects(dice: &mut Dice) -> (Vec<EffectDef>, Vec<String>) {
    let mut texts = NAMES.map(|name| format!("[effect.{name}]\nfields = {{ size = 1 }}\n"));
    let mut roll = |which| loop {
        let def;
        (def, texts[which]) = dice.effect(which);
        let built = catch_unwind(AssertUnwindSafe(|| def.check().finish()));
        match (built, load(&texts)) {
            (Ok(def), Ok(_)) => break def,
            (Err(_), Err(_)) => {}
            (_, loaded) => panic!("only one is refused:\n{}\n{loaded:?}", texts[which]),
        }
    };
    ((0..3).map(&mut roll).collect(), texts.into())
}

/// All that happens in a seeded fight between two actors.
fn play(seed: u64, content: &Content, spec: impl Fn(usize) -> EffectSpec) -> Vec<String> {
    let (mut system, mut dice) = (AbilitySystem::new(RATE).with_seed(seed), Dice(!seed, 0));
    system.set_tuning(Tuning::from_values([("Twins.Row", 0.5)]).unwrap()).unwrap();
    system.set_content(content).unwrap();
    let actors = [(); 2].map(|()| system.spawn());
    actors.iter().for_each(|&it| system.add_attributes(it, Vitals::default()).unwrap());
    let (mut log, mut events, mut cues) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..80 {
        let (actor, tag) = (dice.pick(&actors), dice.pick(&TAGS));
        log.push(match dice.below(12) {
            0..4 => {
                let spec = spec(dice.below(3)).with_source(dice.pick(&actors));
                format!("{:?}", system.apply(actor, spec.with_level(dice.pick(&[1.0, 2.0, 3.5]))))
            }
            4 => format!("{:?}", system.add_tag(actor, tag)),
            5 | 6 => format!("{:?}", system.remove_tag(actor, tag)),
            7 => format!("{:?}", system.end_turn(actor)),
            8 => format!("{:?}", system.activate(actor, Wave, &())),
            9 => {
                let oldest = system.effects(actor).next().map(|it| it.id());
                format!("{:?}", oldest.map(|it| system.remove_effect(it)))
            }
            _ => format!("{:?}", system.values(actor).collect::<Vec<_>>()),
        });
        system.step(&());
        system.take_events(&mut events);
        system.take_cues(&mut cues);
        log.extend(events.drain(..).map(|it| format!("{it:?}")));
        log.extend(cues.drain(..).map(|it| format!("{it:?}")));
    }
    log
}

#[test]
fn random_effects_play_to_the_same_events_from_the_builders_and_from_toml() {
    let mut unseen = vec![
        "Hit",
        "EffectRemoved",
        "InhibitionChanged",
        "AbilityGranted",
        "TimeScaleChanged",
        "Cue",
    ];
    for seed in 0..120 {
        let (defs, texts) = roll_effects(&mut Dice(seed, 0));
        BUILT.set(defs.leak());
        let content = load(&texts).unwrap();
        let built = play(seed, &Content::default(), |which| built_spec(which, SIZE));
        let loaded =
            play(seed, &content, |it| content.effect(NAMES[it]).unwrap().to_spec().unwrap());
        let difference = built.iter().zip(&loaded).find(|(built, loaded)| built != loaded);
        assert!(built == loaded, "seed {seed}:\n{}\n{difference:#?}", texts.join("\n"));
        unseen.retain(|kind| !built.iter().any(|line| line.starts_with(kind)));
    }
    assert_eq!(unseen, [""; 0], "the fights prove too little");
}
