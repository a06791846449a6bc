//! `[ability.Name]`.

use prowess_files::pack::{Node, Quoted};
use serde_json::{Value as Json, json};

use super::arguments::Vocabulary;
use super::draft::Draft;
use super::fields;
use super::form::{Form, Open};
use super::formula::Scope;
use super::intern::Slot;
use super::reader::Reader;
use crate::ability::grant::{Grant, erase_grant};
use crate::ability::{self, AbilityDef, Cost, Group, NetPolicy, Number, SharedCooldown, StartOn};
use crate::attribute::Attribute;
use crate::effect::support::MakeGrant;
use crate::effect::{Magnitude, Timing};
use crate::id::AbilityRef;
use crate::input::Activation;
use crate::script::code::AbilityCode;
use crate::tag::Tag;

const VOCABULARY: Vocabulary<AbilityDef> = Vocabulary {
    grammar: prowess_macros::__grammar!(ability),
    arguments: &[arguments!(AbilityDef:
        tags, grants, blocks, cancels, cancelled_by, requires, blocked_by, requires_query,
        source_requires => on_source.required, source_blocked_by => on_source.forbidden,
        target_requires => on_target.required, target_blocked_by => on_target.forbidden,
        input, activation, input_buffer, triggers, group, cost, cooldown, charges, recharge_rate,
        shared_cooldowns, range, numbers, manual_commit, cooldown_at_end, concurrent, retrigger,
        uncancellable, survives_death, net, client_starts, only_server_starts, only_server_cancels,
    )],
    others: &["fields"],
    excuse: |_| "is not needed, since the heading gives the name; remove it",
};

pub(super) fn is_argument(key: &str) -> bool {
    VOCABULARY.knows(key)
}

pub(super) fn properties() -> impl Iterator<Item = (&'static str, Json)> {
    VOCABULARY.properties().chain([("fields", Open::schema())])
}

pub(super) fn define(reader: &mut Reader<'_>, draft: &Draft, slot: &'static Slot) -> Option<()> {
    let Some(base) = draft.base.map(|base| base.definition::<AbilityDef>()) else {
        let cause = "needs a script; write `extends` with the name of a Rust ability";
        return reader.fail(draft.name.span, format!("{} {cause}", Quoted(&draft.name.text)));
    };
    let prototype = fields::read(reader, draft, base);
    // Without its fields, its other keys can still be checked.
    let stand_in = || {
        draft.fields().iter().map(|it| (it.0.text.to_string(), Some(Magnitude::__ability_field(0))))
    };
    reader.scope =
        Scope::Fields(prototype.as_ref().map_or_else(|| stand_in().collect(), fields::numbers));
    let (ability, code) = (AbilityRef(slot.declaration()), AbilityCode::find(base));
    let (blank, base) = (AbilityDef::new(ability, base.code), AbilityDef { ability, ..*base });
    let flaw = |def: &AbilityDef| def.flaw().or(def.commit_flaw(code));
    let def = VOCABULARY.read(reader, (&draft.name, &draft.keys), [&blank, &base], flaw)?;
    slot.define(AbilityDef { prototype: Some(Box::leak(Box::new(prototype?))), ..def });
    Some(())
}

table!(GrantKeys { ability: AbilityRef, level: f32, input: Option<Tag>, tags: Vec<Tag> });

/// An ability to be granted: its name, or a table. It need not be defined until it is made.
pub(super) struct Listed(AbilityRef, GrantKeys);

impl Listed {
    pub(super) fn make(&self) -> Grant {
        let Self(ability, GrantKeys { level, input, tags, .. }) = self;
        let mut grant = ability.to_grant().expect("its fields were found to have values");
        grant = level.iter().fold(grant, |grant, &level| grant.with_level(level));
        grant = input.iter().fold(grant, |grant, &input| grant.with_input(input));
        tags.iter().flatten().fold(grant, |grant, &tag| grant.with_tag(tag))
    }

    pub(super) fn is_defined(&self, reader: &Reader<'_>) -> bool {
        reader.is_defined(self.0.0)
    }
}

impl Form for Listed {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let keys = match node.entries() {
            Some(_) => GrantKeys::read(reader, node)?,
            None => GrantKeys {
                ability: Some(Form::read(reader, node)?),
                level: None,
                input: None,
                tags: None,
            },
        };
        let ability = reader.required(node, "ability", keys.ability)?;
        if !ability.0.is_loaded() && ability.to_grant().is_err() {
            let cure =
                "define an ability that `extends` it and gives its `fields`, and name that here";
            return reader
                .fail(node.span, format!("`{ability}` has fields without values; {cure}"));
        }
        Some(Self(ability, keys))
    }

    fn schema() -> Json {
        json!({ "anyOf": [AbilityRef::schema(), GrantKeys::schema()] })
    }
}

impl Form for MakeGrant {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let listed = Listed::read(reader, node)?;
        Some(Box::leak(Box::new(move || erase_grant(listed.make()))))
    }

    fn schema() -> Json {
        Listed::schema()
    }
}

choices! {
    Activation {
        "on_input_triggered" => OnInputTriggered, "while_input_active" => WhileInputActive,
        "on_spawn" => OnSpawn,
    }
    Group {
        "independent" => Independent, "exclusive_replaceable" => ExclusiveReplaceable,
        "exclusive_blocking" => ExclusiveBlocking,
    }
    NetPolicy { "predicted" => Predicted, "server" => Server, "local" => Local }
}

/// Has types be written as tables.
macro_rules! tables {
    ($($kind:ty = $keys:ident $table:tt |$reader:ident, $node:ident, $read:ident| $make:expr;)*) => {$(
        table!($keys $table);

        impl Form for $kind {
            fn read($reader: &mut Reader<'_>, $node: &Node) -> Option<Self> {
                let $read = $keys::read($reader, $node)?;
                $make
            }

            fn schema() -> Json {
                $keys::schema()
            }
        }
    )*};
}

tables! {
    StartOn = TriggerKeys { event: Tag, tag_added: Tag, tag_present: Tag } |reader, node, keys| {
        one_of!(reader, node, keys {
            event => Self::Event, tag_added => Self::TagAdded, tag_present => Self::TagPresent,
        })
    };
    Cost = CostKeys {
        spend: Attribute, spend_item: Attribute, spend_tag: Tag, spend_item_tag: Tag,
        amount: Magnitude, on_hit: bool,
    } |reader, node, keys| {
        let amount = reader.required(node, "amount", keys.amount)?;
        let cost = one_of!(reader, node, keys {
            spend => |it| ability::spend(it, amount),
            spend_item => |it| ability::spend_item(it, amount),
            spend_tag => |it| ability::spend_tag(it, amount),
            spend_item_tag => |it| ability::spend_item_tag(it, amount),
        })?;
        Some(if keys.on_hit == Some(true) { cost.on_hit() } else { cost })
    };
    SharedCooldown = SharedKeys { shared: Tag, length: Timing } |reader, node, keys| {
        let tag = reader.required(node, "shared", keys.shared)?;
        Some(ability::shared(tag, reader.required(node, "length", keys.length)?))
    };
    Number = NumberKeys { number: Tag, amount: Magnitude } |reader, node, keys| {
        let name = reader.required(node, "number", keys.number)?;
        Some(ability::number(name, reader.required(node, "amount", keys.amount)?))
    };
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_pack_can_give_the_arguments_that_the_macro_takes() {
        assert_eq!(super::VOCABULARY.lacking(), ["name", "renamed_from"]);
    }
}
