//! `[effect.Name]`.

use prowess_files::pack::{Key, Node, Quoted, Value};
use serde_json::{Value as Json, json};

use super::arguments::{Argument, Vocabulary};
use super::draft::Draft;
use super::form::{Form, Open};
use super::formula::{Scope, is_word};
use super::intern::Slot;
use super::reader::Reader;
use crate::attribute::Attribute;
use crate::effect::support::{FieldDef, FollowUp};
use crate::effect::{
    self, EffectDef, EffectQuery, EffectSpec, Magnitude, Parameters, Resume, Revoke, Rivals,
    StackExpiry, StackOverflow, Stacking, Stat, StatModifier, Values,
};
use crate::id::{AbilityRef, EffectRef};
use crate::tag::{Tag, TagQuery};

const VOCABULARY: Vocabulary<EffectDef> = Vocabulary {
    grammar: prowess_macros::__grammar!(effect),
    arguments: &[
        arguments!(EffectDef:
            duration, infinite, duration_scale, period, hit_on_apply, resume, modifiers, stacking,
            strength, tags, grants, blocks, abilities, revoke, cues,
            requires => on_target.required, blocked_by => on_target.forbidden,
            requires_query => on_target.query, source_requires => on_source.required,
            source_blocked_by => on_source.forbidden, chance, active_while => ongoing.required,
            inhibited_by => ongoing.forbidden, active_query => ongoing.query, removed_by,
            removal_query, immune_to, removes, on_apply, on_overflow, on_expire, on_early_removal,
            replication,
        ),
        &[
            Argument {
                key: "only_strongest",
                read: |def, reader, node| {
                    bool::read(reader, node).map(|_| *def = def.only_strongest())
                },
                copy: |def, other| def.rivals = other.rivals,
                is_given: |def| matches!(def.rivals, Some(Rivals::OwnKind)),
                schema: bool::schema,
            },
            Argument {
                key: "only_strongest_of",
                read: |def, reader, node| {
                    Tag::read(reader, node).map(|it| *def = def.only_strongest_of(it))
                },
                copy: |def, other| def.rivals = other.rivals,
                is_given: |def| matches!(def.rivals, Some(Rivals::Group(_))),
                schema: Tag::schema,
            },
            // These are Rust code, which an effect can only inherit or do without.
            inherited!(execution, |def| def.execution.is_some()),
            inherited!(condition, |def| def.condition.is_some()),
            inherited!(intercepts, |def| !def.intercepts.is_empty()),
        ],
    ],
    others: &["fields"],
    excuse: |_| "is not needed, since the heading gives the name; remove it",
};

macro_rules! inherited {
    ($key:ident, $is_given:expr) => {
        Argument {
            key: stringify!($key),
            read: |_, reader, node| {
                let cause = "is Rust code; write `extends` with a Rust effect that has it";
                reader.fail(node.span, format!("`{}` {cause}", stringify!($key)))
            },
            copy: |def, other| def.$key = other.$key,
            is_given: $is_given,
            schema: || json!({ "const": false }),
        }
    };
}
use inherited;

pub(super) fn is_argument(key: &str) -> bool {
    VOCABULARY.knows(key)
}

pub(super) fn keys<'a>() -> impl Iterator<Item = &'a str> {
    VOCABULARY.keys().map(|key| -> &'a str { key })
}

pub(super) fn properties() -> impl Iterator<Item = (&'static str, Json)> {
    VOCABULARY.properties().chain([("fields", Open::schema())])
}

/// Its base's fields, and then numbers of its own. What the pack gives one is its default.
pub(super) fn define_fields(
    reader: &mut Reader<'_>,
    draft: &Draft,
    slot: &'static Slot,
) -> Option<()> {
    let mut fields =
        draft.base.map_or(&[][..], |base| base.definition::<EffectDef>().fields).to_vec();
    let mut is_sound = true;
    for (name, node) in draft.fields().iter().filter(|_| slot.fields.get().is_none()) {
        let at = fields.iter().position(|field| field.names().any(|it| *it == *name.text));
        let at = at.unwrap_or_else(|| {
            fields.push(FieldDef::new::<f32>(Box::leak(name.text.clone()), &[], None));
            fields.len() - 1
        });
        let value = match is_word(&name.text) {
            true => field_value(reader, &fields[at], node),
            false => reader.fail(name.span, "a field's name has only letters, digits and `_`"),
        };
        is_sound &= value.is_some();
        fields[at].default = value.map(|value| &*Box::leak(Box::new(move || value)) as _);
    }
    is_sound.then(|| _ = slot.fields.get_or_init(|| fields))
}

fn field_value(reader: &mut Reader<'_>, field: &FieldDef, node: &Node) -> Option<effect::Value> {
    if node.text() == Some("none") && (field.accepts)(effect::Value::Nothing) {
        return Some(effect::Value::Nothing);
    }
    match field.kind {
        "Float" => f32::read(reader, node).map(Into::into),
        "Signed" => i32::read(reader, node).map(Into::into),
        "Unsigned" => u32::read(reader, node).map(Into::into),
        "Bool" => bool::read(reader, node).map(Into::into),
        "Tag" => Tag::read(reader, node).map(Into::into),
        "Attribute" => Attribute::read(reader, node).map(Into::into),
        "Effect" => EffectRef::read(reader, node).map(Into::into),
        "Ability" => AbilityRef::read(reader, node).map(Into::into),
        "Point" => match <[f32; 3]>::try_from(Vec::read(reader, node)?) {
            Ok(point) => Some(point.into()),
            Err(_) => reader.fail(node.span, "expected a point, which has three numbers"),
        },
        _ => reader.fail(node.span, "this field is an actor, which only the game's code can give"),
    }
}

pub(super) fn define(reader: &mut Reader<'_>, draft: &Draft, slot: &'static Slot) -> Option<()> {
    let (effect, fields) = (EffectRef(slot.declaration()), &**slot.fields.get()?);
    let named = fields.iter().enumerate().map(|(index, field)| {
        let is_number = ["Float", "Signed", "Unsigned"].contains(&field.kind);
        (field.name.into(), is_number.then(|| Magnitude::__field(index)))
    });
    reader.scope = Scope::Fields(named.collect());
    let blank = EffectDef::new(effect, fields);
    let mut base = draft.base.map_or(blank, |base| *base.definition());
    (base.effect, base.fields) = (effect, fields);
    let def =
        VOCABULARY.read(reader, (&draft.name, &draft.keys), [&blank, &base], EffectDef::flaw)?;
    slot.define(def.finish());
    Some(())
}

table!(SpecKeys { effect: EffectRef, level: f32, fields: Open });

/// An effect to be applied: its name, or a table. It need not be defined until it is made.
pub(super) struct Listed {
    effect: EffectRef,
    values: Values,
    level: Option<f32>,
}

impl Listed {
    pub(super) fn make(&self) -> EffectSpec {
        let (def, values) = (self.effect.0.definition(), self.values.clone());
        EffectSpec { level: self.level, ..EffectSpec::of(Parameters { def, values }) }
    }

    pub(super) fn is_defined(&self, reader: &Reader<'_>) -> bool {
        reader.is_defined(self.effect.0)
    }
}

impl Form for Listed {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let (effect, level, given) = match node.entries() {
            None => (EffectRef::read(reader, node)?, None, Vec::new()),
            Some(_) => {
                let keys = SpecKeys::read(reader, node)?;
                let given = keys.fields.map(|it| it.0).unwrap_or_default();
                (reader.required(node, "effect", keys.effect)?, keys.level, given)
            }
        };
        let fields: &[FieldDef] = match reader.slot(effect.0.kind, effect.name()) {
            Some(slot) => slot.fields.get()?,
            None => effect.0.definition::<EffectDef>().fields,
        };
        let (names, mark) = (fields.iter().map(|it| it.name).collect::<Vec<_>>(), reader.mark());
        for (Key { text, span }, _) in given.iter().filter(|it| !names.contains(&&*it.0.text)) {
            reader.unknown_word("field", text, *span, &names);
        }
        reader.is_clean_since(mark).then_some(())?;
        let value = |field: &FieldDef| match (super::draft::get(&given, field.name), field.default)
        {
            (Some(node), _) => field_value(reader, field, node),
            (None, Some(default)) => Some(default()),
            (None, None) => {
                let (effect, field) = (Quoted(effect.name()), field.name);
                reader.fail(
                    node.span,
                    format!(
                        "{effect} needs a value for its field `{field}`; write \
                     `{{ effect = …, fields = {{ {field} = … }} }}`"
                    ),
                )
            }
        };
        let values: Vec<_> = fields.iter().map(value).collect();
        Some(Self { effect, values: values.into_iter().collect::<Option<_>>()?, level })
    }

    fn schema() -> Json {
        json!({ "anyOf": [EffectRef::schema(), SpecKeys::schema()] })
    }
}

impl Form for FollowUp {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let listed = Listed::read(reader, node)?;
        Some(Box::leak(Box::new(move || listed.make())))
    }

    fn schema() -> Json {
        Listed::schema()
    }
}

#[derive(Clone, Copy)]
enum By {
    Source,
    Target,
}

choices! {
    By { "source" => Source, "target" => Target }
    Resume { "keep_phase" => KeepPhase, "restart" => Restart, "hit_and_restart" => HitAndRestart }
    Revoke { "at_once" => AtOnce, "when_ended" => WhenEnded, "never" => Never }
    StackExpiry { "clear" => Clear, "drop_one" => DropOne, "restart" => Restart }
    StackOverflow { "refresh" => Refresh, "deny" => Deny, "clear" => Clear }
}

table!(StackingKeys {
    by: By, limit: u32, keep_duration: bool, keep_longer: bool, carry_over: Option<f32>,
    keep_period: bool, expiry: StackExpiry, overflow: StackOverflow,
});

impl Form for Stacking {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let keys = StackingKeys::read(reader, node)?;
        let mut rule = match (reader.required(node, "by", keys.by)?, keys.limit.unwrap_or(0)) {
            (By::Source, limit) => Self::by_source(limit),
            (By::Target, limit) => Self::by_target(limit),
        };
        let is_on = |flag: Option<bool>| flag == Some(true);
        rule = match (is_on(keys.keep_duration), is_on(keys.keep_longer), keys.carry_over.flatten())
        {
            (false, false, None) => rule,
            (true, false, None) => rule.keep_duration(),
            (false, true, None) => rule.keep_longer(),
            (false, false, Some(share)) => rule.carry_over(share),
            _ => {
                return reader.fail(
                    node.span,
                    "give only one of `keep_duration`, `keep_longer` and `carry_over`",
                );
            }
        };
        rule = if is_on(keys.keep_period) { rule.keep_period() } else { rule };
        rule = keys.expiry.map_or(rule, |expiry| rule.expiry(expiry));
        Some(keys.overflow.map_or(rule, |overflow| rule.overflow(overflow)))
    }

    fn schema() -> Json {
        StackingKeys::schema()
    }
}

const STATS: [(&str, Stat); 5] = [
    ("cost", Stat::Cost),
    ("cooldown", Stat::Cooldown),
    ("range", Stat::Range),
    ("charges", Stat::Charges),
    ("time_scale", Stat::TimeScale),
];

table!(StatKeys { cost_in: Attribute, number: Tag });

impl Form for Stat {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        match (&node.value, node.text()) {
            (Value::Table(_), _) => {
                let keys = StatKeys::read(reader, node)?;
                one_of!(reader, node, keys { cost_in => Self::CostIn, number => Self::Number })
            }
            (_, Some(name)) if !name.contains('.') => {
                match STATS.iter().find(|it| it.0.eq_ignore_ascii_case(name)) {
                    Some(&(_, stat)) => Some(stat),
                    None => {
                        let cure = match reader.hint(name, STATS.map(|it| it.0)) {
                            hint if hint.is_empty() => {
                                "; name an attribute with its set, as in `Body.health`".into()
                            }
                            hint => hint,
                        };
                        reader.fail(node.span, format!("no stat is named {}{cure}", Quoted(name)))
                    }
                }
            }
            _ => Attribute::read(reader, node).map(Self::Attribute),
        }
    }

    fn schema() -> Json {
        json!({ "anyOf": [Attribute::schema(), { "enum": STATS.map(|it| it.0) }, StatKeys::schema()] })
    }
}

table!(ModifierKeys {
    add: Stat, add_percent: Stat, add_final: Stat, multiply: Stat, divide: Stat, set_to: Stat,
    amount: Magnitude, live: bool, when: &'static [Tag], unless: &'static [Tag], when_query: TagQuery,
    when_source: &'static [Tag], unless_source: &'static [Tag], for_tags: &'static [Tag],
    for_query: TagQuery,
});

impl Form for StatModifier {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let keys = ModifierKeys::read(reader, node)?;
        let amount = reader.required(node, "amount", keys.amount)?;
        let amount = if keys.live == Some(true) { amount.live() } else { amount };
        macro_rules! made {
            ($($operation:ident)*; $($condition:ident)*) => {{
                let modifier = one_of!(reader, node, keys { $($operation => |it| effect::$operation(it, amount)),* })?;
                $(let modifier = keys.$condition.map_or(modifier, |it| modifier.$condition(it));)*
                Some(modifier)
            }};
        }
        made!(
            add add_percent add_final multiply divide set_to;
            when unless when_query when_source unless_source for_tags for_query
        )
    }

    fn schema() -> Json {
        ModifierKeys::schema()
    }
}

table!(QueryKeys {
    effect: EffectRef,
    tagged: Tag,
    tagged_or_granting: Tag,
    source_tagged: Tag,
    ability_tagged: Tag,
    modifying: Attribute,
});

impl Form for EffectQuery {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        if node.entries().is_none() {
            return EffectRef::read(reader, node).map(Self::from);
        }
        let keys = QueryKeys::read(reader, node)?;
        macro_rules! narrowed {
            ($($key:ident)*) => {{
                let query = keys.effect.map_or(Self::any(), Self::from);
                $(let query = keys.$key.map_or(query, |it| query.$key(it));)*
                Some(query)
            }};
        }
        narrowed!(tagged tagged_or_granting source_tagged ability_tagged modifying)
    }

    fn schema() -> Json {
        json!({ "anyOf": [EffectRef::schema(), QueryKeys::schema()] })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_pack_can_give_the_arguments_that_the_macro_takes() {
        assert_eq!(super::VOCABULARY.lacking(), ["name", "renamed_from"]);
    }
}
