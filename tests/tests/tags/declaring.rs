//! What the macros make of code.

use prowess::prelude::*;

use crate::tags;

#[gameplay_tags]
mod odd {
    //! Inner docs are kept.
    enum Status {
        Stunned,
    }
    // Names that generated code must not trip over.
    mod core {
        enum Option {
            None,
            Some,
            r#type,
        }
    }
    enum Rank {
        #[tag(name = "1st place")]
        First,
        #[cfg(any())]
        /// Absent.
        Second,
        /// Present.
        Third,
    }
    #[cfg(any())]
    enum Absent {
        Child,
    }
    #[deprecated = "use something else"]
    enum Retired {
        Child,
    }
}

#[no_implicit_prelude]
mod strict {
    use ::prowess as renamed;

    #[renamed::gameplay_tags(crate = self::renamed)]
    pub(crate) mod tags {
        enum Strict {
            One,
        }
    }

    #[renamed::tagged(crate = renamed)]
    pub(crate) enum Number {
        #[tag(renamed::tag!(tags, "Strict.One"))]
        One,
    }
}

#[tagged(tags::Status)]
enum Condition {
    Stunned,
    Burning(#[expect(dead_code)] u8),
    #[tag(tags::Z)]
    Fine {},
    #[cfg(any())]
    Absent,
}

#[test]
fn a_tag_is_its_dotted_path_and_keeps_its_comment() {
    assert_eq!(tags::A::B::C.name(), "A.B.C");
    assert_eq!(tags::A::B.comment(), "The usual\nexample.");
    assert_eq!(odd::core::Option::r#type.to_string(), "core.Option.type");
    assert_eq!(odd::Rank::First.name(), "Rank.1st place");
}

#[test]
fn a_tag_is_one_word_and_works_as_a_pattern() {
    assert_eq!(size_of::<Option<Tag>>(), size_of::<usize>());
    let describe = |tag| match tag {
        tags::Status::Stunned => "stunned",
        tags::Status => "some status",
        _ => "other",
    };
    assert_eq!(describe(Tag::find("status.stunned").unwrap()), "stunned");
    assert_eq!(describe(tags::Status), "some status");
    assert_eq!(describe(tags::Status::Burning), "other");
}

#[test]
fn tables_share_a_tag_that_they_spell_alike() {
    assert_eq!(odd::Status::Stunned, tags::Status::Stunned);
    assert_eq!(odd::TABLE.register(), Ok(()));
}

#[test]
fn a_tag_that_is_configured_out_leaves_the_table_in_step() {
    assert_eq!(odd::TABLE.get("Rank.Second"), None);
    assert_eq!(odd::TABLE.get("Absent.Child"), None);
    assert_eq!(odd::Rank::Third.comment(), "Present.");
}

#[test]
fn the_string_form_is_a_constant_of_that_table() {
    const STUNNED: Tag = tag!(tags, "Status.Stunned");
    assert_eq!(STUNNED, tags::Status::Stunned);
    assert_eq!(tag!(crate::tags, "a.b.c"), tags::A::B::C);
    assert_eq!(tag!(odd, "Rank.1st place"), odd::Rank::First);
    for &tag in odd::TABLE.tags() {
        assert_eq!(odd::TABLE.get(tag.name()), Some(tag));
    }
}

#[test]
fn an_old_name_is_a_deprecated_way_to_the_new_tag() {
    #[expect(deprecated)]
    let by_path = tags::Legacy::Stun;
    #[expect(deprecated)]
    let by_string = tag!(tags, "Status.Dazed");
    assert_eq!([by_path, by_string], [tags::Status::Stunned; 2]);
}

#[test]
fn every_variant_of_a_tagged_enum_has_its_tag() {
    let values = [Condition::Stunned, Condition::Burning(3), Condition::Fine {}];
    assert_eq!(values.map(|value| value.tag()), Condition::TAGS);
    assert_eq!(Condition::TAGS, [tags::Status::Stunned, tags::Status::Burning, tags::Z]);
}

#[test]
fn the_macros_need_no_prelude_and_take_a_renamed_crate() {
    assert_eq!(strict::Number::One.tag(), strict::tags::Strict::One);
}
