//! Declarations that two builds write alike, and that differ by a `cfg` condition alone.

macro_rules! declare_switched {
    ($on:tt) => {
        #[game_data]
        struct FieldByCfg {
            gold: u32,
            #[cfg($on)]
            gems: u32,
        }

        #[attributes]
        struct AttributeByCfg {
            health: f32,
            #[cfg($on)]
            mana: f32,
        }

        #[effect]
        struct ParameterByCfg {
            #[cfg($on)]
            amount: f32,
        }

        #[game_data]
        enum VariantByCfg<T = u8> {
            Walk(T),
            #[cfg($on)]
            Run,
        }

        #[game_data]
        struct HoldsGeneric(VariantByCfg);

        #[game_data]
        struct FieldSetting {
            #[cfg_attr($on, serde(skip_serializing_if = "Option::is_none"))]
            hand: Option<u8>,
        }

        #[game_data]
        enum VariantSetting {
            #[cfg_attr($on, serde(skip_serializing))]
            Old,
        }

        #[game_data]
        #[cfg_attr($on, serde(deny_unknown_fields))]
        struct TypeSetting {
            gold: u32,
        }

        #[cfg($on)]
        type Id = u64;
        #[cfg(not($on))]
        type Id = u32;

        #[game_data]
        struct HoldsAlias(std::collections::BTreeMap<ActorId, Vec<(u8, Option<Id>)>>);

        #[ability]
        struct HoldsAliasToo {
            id: Id,
        }

        #[script]
        impl Ability for HoldsAliasToo {
            async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
                Ok(())
            }
        }

        #[effect(infinite, grants = [tags::Status, #[cfg($on)] tags::Status::Wet])]
        struct ArgumentByCfg;

        /// The same in both.
        #[game_data]
        enum SameTree {
            Leaf(Tag),
            Fork(Box<Self>, Vec<Self>),
            #[cfg($on)]
            #[cfg(false)]
            Never,
        }
    };
}
