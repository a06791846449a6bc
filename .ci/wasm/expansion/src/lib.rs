#[prowess::gameplay_tags]
pub mod tags {
    enum Expansion {
        Frozen,
        Thawing,
    }
}
