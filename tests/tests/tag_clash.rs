//! Tables that disagree. They spoil the registry, so they have a binary of their own.

use prowess::prelude::*;
use prowess::tag::TagError;

#[gameplay_tags]
mod one {
    enum Status {
        OnFire,
        #[tag(renamed_from = "Status.Damp")]
        Wet,
    }
}

#[gameplay_tags]
mod two {
    enum Status {
        Onfire,
        #[tag(renamed_from = "Status.Damp")]
        Moist,
    }
}

#[test]
fn spellings_that_differ_in_case_clash_and_the_error_names_both_tables() {
    let expected = "the tags `Status.OnFire` of tag_clash::one and `Status.Onfire` of \
                    tag_clash::two differ only in case; spell them alike";
    assert_eq!(Tag::find("Status.OnFire").unwrap_err().to_string(), expected);
    assert_eq!(two::TABLE.register().unwrap_err().to_string(), expected);
    assert!(matches!(Tag::create("Status.OnFire.Badly"), Err(TagError::Clash(_))));
    assert_eq!(Tag::find("Status.Wet"), Ok(one::Status::Wet));
}

#[test]
fn an_old_name_that_two_tables_claim_leads_nowhere() {
    assert!(matches!(Tag::find("Status.Damp"), Err(TagError::RedirectedTwice { .. })));
}
