use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Status {
        Stunned,
        Burning,
    }
}

#[effect]
struct Nothing;

#[effect(period = secs(1.0))]
struct Periodic;

#[effect(stacking = Stacking::by_target(3))]
struct Stacks;

#[effect(grants = [tags::Status::Burning])]
struct Grants;

#[effect(blocks = [tags::Status::Burning])]
struct Blocks;

#[effect(abilities = [Roar])]
struct Teaches;

#[effect(immune_to = [EffectQuery::any()])]
struct Immune;

#[effect(active_while = [tags::Status::Burning])]
struct Active;

#[effect(inhibited_by = [tags::Status::Burning])]
struct Inhibited;

#[effect(removed_by = [tags::Status::Burning])]
struct Removed;

#[effect(on_early_removal = [Nothing])]
struct CutShort;

#[effect(on_expire = [Nothing])]
struct Expires;

#[effect(period = secs(1.0), grants = [tags::Status::Burning], hit_on_apply)]
struct OneMistake;

#[ability]
struct Roar;

#[script]
impl Ability for Roar {
    async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
        Ok(())
    }
}

fn main() {
    let _ = EffectRef::of(Periodic);
    let _ = EffectRef::of(Stacks);
    let _ = EffectRef::of(Grants);
    let _ = EffectRef::of(Blocks);
    let _ = EffectRef::of(Teaches);
    let _ = EffectRef::of(Immune);
    let _ = EffectRef::of(Active);
    let _ = EffectRef::of(Inhibited);
    let _ = EffectRef::of(Removed);
    let _ = EffectRef::of(CutShort);
    let _ = EffectRef::of(Expires);
    let _ = EffectRef::of(OneMistake);
}
