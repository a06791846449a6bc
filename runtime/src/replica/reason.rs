//! A refusal as a client is told it.

use serde::{Deserialize, Serialize};

use super::rules::{Audience, Rules};
use crate::ability::{AbilityDef, Price, Refusal};
use crate::tag::Tag;
use crate::time::Elapsed;

macro_rules! reasons {
    (plain: $($plain:ident),*; tagged: $($tagged:ident),*;) => {
        #[derive(Serialize, Deserialize)]
        pub(crate) enum Reason {
            $($plain,)*
            $($tagged(Tag),)*
            OnCooldown(Elapsed),
            /// The position of the cost in the declaration, what is needed, and what there is.
            CannotAfford(usize, f32, f32),
        }

        impl Reason {
            /// What would give away something that the owner is not sent becomes `Network`.
            pub(crate) fn of(refusal: &Refusal, def: &AbilityDef, rules: &Rules) -> Self {
                match *refusal {
                    $(Refusal::$plain => Self::$plain,)*
                    $(Refusal::$tagged(tag) if rules.shows_tag(tag, Audience::Owner) => Self::$tagged(tag),)*
                    Refusal::OnCooldown { left } => Self::OnCooldown(left),
                    Refusal::CannotAfford { price, needed, available } if is_shown(price, rules) => {
                        let position = def.cost.iter().position(|cost| cost.price == price);
                        position.map_or(Self::Network, |at| Self::CannotAfford(at, needed, available))
                    }
                    _ => Self::Network,
                }
            }

            pub(crate) fn into_refusal(self, def: &AbilityDef) -> Refusal {
                match self {
                    $(Self::$plain => Refusal::$plain,)*
                    $(Self::$tagged(tag) => Refusal::$tagged(tag),)*
                    Self::OnCooldown(left) => Refusal::OnCooldown { left },
                    Self::CannotAfford(at, needed, available) => def.cost.get(at).map_or(Refusal::Network, |cost| {
                        Refusal::CannotAfford { price: cost.price, needed, available }
                    }),
                }
            }
        }
    };
}

reasons! {
    plain: Network, NotGranted, ClosedToClients, InputBlocked, NoAvatar, Suspended, QueryUnmet, SourceUnmet, TargetUnmet, GroupBlocked, AlreadyRunning;
    tagged: OnSharedCooldown, MissingTag, BlockedByTag, AbilityBlocked, Custom;
}

fn is_shown(price: Price, rules: &Rules) -> bool {
    match price {
        Price::Attribute(attribute) | Price::ItemAttribute(attribute) => {
            Audience::Owner >= attribute.replication().into()
        }
        Price::Tag(tag) | Price::ItemTag(tag) => rules.shows_tag(tag, Audience::Owner),
        Price::Currency(_) => true,
    }
}
