//! What a build declares, so that two which differ can say how.

mod layout;

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::codec::Codec;
use crate::attribute::support::AttributeSetDef;
use crate::effect::EffectDef;
use crate::id::hash::{hash_name, mix};
use crate::id::{DeclarationKind, registry};
use crate::script::code::AbilityCode;

const PROTOCOL: u32 = 2;
/// The kind under which a manifest lists tags.
const TAG: &str = "tag";

/// The summary of a manifest that the handshake compares.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Digest {
    protocol: u32,
    tick_rate: u32,
    declarations: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(crate) digest: Digest,
    /// The hash of each declaration, by its kind and name.
    declarations: BTreeMap<(String, String), u64>,
}

impl Manifest {
    pub(crate) fn of_this_build(tick_rate: u32) -> Self {
        use DeclarationKind::{Ability, Attributes, Data, Effect};
        let mut declarations = BTreeMap::new();
        for kind in [Ability, Effect, Attributes, Data] {
            for declared in registry::all(kind) {
                let script = (kind == Ability)
                    .then(|| AbilityCode::find(declared.definition()).fingerprint());
                declarations.insert(
                    (kind.to_string(), declared.name.to_owned()),
                    mix(mix(declared.shape, layout::of(declared)), script.unwrap_or(0)),
                );
            }
        }
        for known in crate::tag::all().into_iter().filter(|known| known.origin.is_some()) {
            declarations.insert((TAG.to_owned(), known.tag.name().to_owned()), 0);
        }
        let hashes = declarations
            .iter()
            .flat_map(|((kind, name), &hash)| [hash_name(kind), hash_name(name), hash]);
        Self {
            digest: Digest { protocol: PROTOCOL, tick_rate, declarations: hashes.fold(0, mix) },
            declarations,
        }
    }

    /// Numbers every name that a build with this manifest declares.
    pub(crate) fn codec(&self) -> Codec {
        let sets = registry::all(DeclarationKind::Attributes);
        let attributes = sets.iter().flat_map(|set| set.definition::<AttributeSetDef>().attributes);
        let attributes = attributes.map(|def| def.attribute.to_string());
        let effects = registry::all(DeclarationKind::Effect);
        let fields = effects.iter().flat_map(|effect| effect.definition::<EffectDef>().fields);
        let declared = self.declarations.keys().map(|(_, name)| name.clone());
        let of_kind = |wanted: String| {
            let keys = self.declarations.keys().filter(|(kind, _)| *kind == wanted);
            Codec::new(keys.map(|(_, name)| name.clone()))
        };
        let [effect, ability] = [DeclarationKind::Effect, DeclarationKind::Ability];
        Codec::new(attributes.chain(declared).chain(fields.map(|field| field.name.to_owned())))
            .with_kinds([effect.to_string(), ability.to_string(), TAG.to_owned()].map(of_kind))
    }

    /// What the client's build, which is this one, and the server's do not share.
    pub(crate) fn compare(&self, server: &Self) -> Mismatch {
        let mut differences = server.digest.compare(self.digest).differences;
        differences.retain(|difference| *difference != BuildDifference::Declarations);
        for (key, hash) in &self.declarations {
            let (kind, name) = key.clone();
            match server.declarations.get(key) {
                None => differences.push(BuildDifference::OnlyOnClient { kind, name }),
                Some(other) if other == hash => {}
                Some(_) => differences.push(BuildDifference::Changed { kind, name }),
            }
        }
        let missing = server.declarations.keys().filter(|key| !self.declarations.contains_key(key));
        differences.extend(
            missing.cloned().map(|(kind, name)| BuildDifference::OnlyOnServer { kind, name }),
        );
        Mismatch { differences }
    }
}

impl Digest {
    /// Whether the two builds can read each other's datagrams.
    pub(crate) fn shares_protocol(self, other: Self) -> bool {
        self.protocol == other.protocol
    }

    /// What the server's build, which is this one, and the client's do not share.
    pub(crate) fn compare(self, client: Self) -> Mismatch {
        use BuildDifference::{Declarations, Protocol, TickRate};
        let mut differences = Vec::new();
        if self.protocol != client.protocol {
            differences.push(Protocol { server: self.protocol, client: client.protocol });
        }
        if self.tick_rate != client.tick_rate {
            differences.push(TickRate { server: self.tick_rate, client: client.tick_rate });
        }
        differences.extend((self.declarations != client.declarations).then_some(Declarations));
        Mismatch { differences }
    }
}

/// One way in which two builds differ.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildDifference {
    /// They use different versions of the protocol.
    #[error("the server speaks protocol {server} and the client {client}")]
    #[non_exhaustive]
    Protocol {
        /// The server's.
        server: u32,
        /// The client's.
        client: u32,
    },
    /// They tick at different rates.
    #[error("the server ticks {server} times a second and the client {client}")]
    #[non_exhaustive]
    TickRate {
        /// The server's.
        server: u32,
        /// The client's.
        client: u32,
    },
    /// Their declarations differ. The server learns only this; the client learns which.
    #[error("their declarations differ")]
    Declarations,
    /// The client lacks a declaration.
    #[error("only the server has the {kind} `{name}`")]
    #[non_exhaustive]
    OnlyOnServer {
        /// Such as `ability` or `tag`.
        kind: String,
        /// Its stable name.
        name: String,
    },
    /// The server lacks a declaration.
    #[error("only the client has the {kind} `{name}`")]
    #[non_exhaustive]
    OnlyOnClient {
        /// Such as `ability` or `tag`.
        kind: String,
        /// Its stable name.
        name: String,
    },
    /// A declaration has other arguments, fields or script.
    #[error("the {kind} `{name}` differs")]
    #[non_exhaustive]
    Changed {
        /// Such as `ability` or `tag`.
        kind: String,
        /// Its stable name.
        name: String,
    },
    /// The server has content that the client cannot load. Only the client learns this.
    #[error("the client cannot load the server's packs: {cause}")]
    #[non_exhaustive]
    Packs {
        /// Such as that it lacks the feature `content`.
        cause: String,
    },
}

/// The server and the client are different builds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    differences: Vec<BuildDifference>,
}

impl Mismatch {
    pub(crate) fn of_packs(cause: String) -> Self {
        Self { differences: vec![BuildDifference::Packs { cause }] }
    }

    /// All that differs.
    pub fn differences(&self) -> &[BuildDifference] {
        &self.differences
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 8;
        let shown: Vec<_> =
            self.differences.iter().take(SHOWN).map(BuildDifference::to_string).collect();
        write!(f, "the builds do not match: {}", shown.join("; "))?;
        match self.differences.len() - shown.len() {
            0 => Ok(()),
            more => write!(f, "; and {more} more"),
        }
    }
}

impl std::error::Error for Mismatch {}

#[cfg(test)]
mod tests {
    use super::*;

    fn manifest(declarations: &[(&str, &str, u64)]) -> Manifest {
        let digest = Digest { protocol: PROTOCOL, tick_rate: 60, declarations: 0 };
        let entries =
            declarations.iter().map(|&(kind, name, hash)| ((kind.into(), name.into()), hash));
        Manifest { digest, declarations: entries.collect() }
    }

    #[test]
    fn a_client_is_told_each_declaration_that_differs() {
        let server = manifest(&[("ability", "Dash", 1), ("effect", "Burn", 2), ("tag", "A", 0)]);
        let client = manifest(&[("ability", "Dash", 9), ("effect", "Burn", 2), ("tag", "B", 0)]);
        assert_eq!(
            client.compare(&server).to_string(),
            "the builds do not match: the ability `Dash` differs; only the client has the tag `B`; \
             only the server has the tag `A`"
        );
    }
}
