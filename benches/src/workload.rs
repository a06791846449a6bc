//! The numbers that every contestant is given. A tag is its index among 1,000 leaves.

/// Operations in a batch.
pub const BATCH: usize = 1024;
/// Actors in the cases that time a frame.
pub const CROWD: usize = 10_000;
/// Frames in a second.
pub const RATE: u32 = 60;
/// The tags that the actor holds, each under a root of its own.
pub const HELD: [usize; 8] = [17, 142, 263, 385, 409, 531, 678, 794];
/// The tag that is added and removed. It shares no ancestor with a held tag.
pub const TOGGLED: usize = 856;
/// Longer than any benchmark simulates.
pub const FOREVER_SECS: f32 = 1e9;

/// The names of all leaves: ten roots with ten branches of ten leaves each.
pub fn leaf_names() -> impl Iterator<Item = String> {
    (0..1000).map(|leaf| format!("{}.Leaf{}", branch_name(leaf / 10), leaf % 10))
}

/// The name of the parent of the leaves from `10 * branch` on.
pub fn branch_name(branch: usize) -> String {
    format!("Root{}.Branch{}", branch / 10, branch % 10)
}

/// A number that looks random, and is the same in every run.
pub fn scramble(number: usize) -> usize {
    let mixed = (number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 33) as usize
}

/// A batch of which exactly half should hit, in no order, each with a roll.
fn halves() -> impl Iterator<Item = (bool, usize)> {
    let mut order: Vec<_> = (0..BATCH).collect();
    order.sort_by_key(|&index| scramble(index));
    order.into_iter().map(|index| (index % 2 == 0, scramble(BATCH + index)))
}

fn leaf(is_held: bool, roll: usize) -> usize {
    match roll % 1000 {
        _ if is_held => HELD[roll % HELD.len()],
        leaf => leaf + usize::from(HELD.contains(&leaf)),
    }
}

/// Leaves, half of which are held.
pub fn probes() -> impl Iterator<Item = usize> {
    halves().map(|(hits, roll)| leaf(hits, roll))
}

/// Lists of four leaves, half of which have one that is held.
pub fn probe_lists() -> impl Iterator<Item = [usize; 4]> {
    halves().map(|(hits, roll)| {
        std::array::from_fn(|place| leaf(hits && place == roll % 4, scramble(roll + place)))
    })
}

/// A leaf and a branch. In half of the pairs the branch is the leaf's parent.
pub fn probe_pairs() -> impl Iterator<Item = (usize, usize)> {
    halves().map(|(hits, roll)| {
        let (leaf, away) = (roll % 1000, if hits { 0 } else { 1 + scramble(roll) % 99 });
        (leaf, (leaf / 10 + away) % 100)
    })
}

/// Asks `test` of each probe, and checks that half of them hit.
#[inline]
pub fn ask_each<T>(probes: &[T], test: impl Fn(&T) -> bool) {
    let hits = std::hint::black_box(probes).iter().filter(|probe| test(probe)).count();
    assert_eq!(hits, BATCH / 2);
}
