use std::collections::BTreeMap;

use super::*;
use crate::id::hash::mix;

fn ignore(_: Tag, _: u32, _: u32) {}

fn pool(size: u64) -> Vec<Tag> {
    let name = |n| match n % 4 {
        0 => format!("Counted{}.B{}", n % 7, n % 5),
        _ => format!("Counted{}.B{}.C{n}", n % 7, n % 5),
    };
    (0..size).map(|n| Tag::create(&name(n)).unwrap()).collect()
}

#[test]
fn counts_and_changes_agree_with_a_plain_map_through_growth_and_copies() {
    for (seed, size) in [(1, 6), (2, 40), (3, 400)] {
        let tags = pool(size);
        let (mut counts, mut spare) = (TagCounts::default(), TagCounts::default());
        let mut model: BTreeMap<Tag, [u32; 2]> = BTreeMap::new();
        let mut told: BTreeMap<Tag, u32> = BTreeMap::new();
        for step in 0..4000 {
            let draw = mix(seed, step);
            let (tag, n) = (tags[(draw % size) as usize], (draw >> 40) as u32 % 3);
            let [held, loose] = model.entry(tag).or_default();
            let tell = |tag, old, new| {
                assert_ne!(old, new);
                assert_eq!(told.insert(tag, new).unwrap_or(0), old);
            };
            match (draw >> 32) % 5 {
                0 => {
                    counts.add(tag, tell);
                    *held += 1;
                }
                1 => {
                    counts.add_loose(tag, n, tell).unwrap();
                    *loose += n;
                }
                2 => {
                    assert_eq!(counts.remove_loose(tag, n * 2, tell), (n * 2).min(*loose));
                    *loose = loose.saturating_sub(n * 2);
                }
                _ => {
                    counts.remove(tag, tell);
                    *held = held.saturating_sub(1);
                }
            }
            assert_eq!((counts.loose(tag), counts.count_exact(tag)), (*loose, *held + *loose));
            if step % 100 == 0 {
                spare.clone_from(&counts);
                std::mem::swap(&mut counts, &mut spare);
                let exact = model.iter().map(|(&tag, [held, loose])| (tag, held + loose));
                assert!(counts.iter().eq(exact.filter(|&(_, count)| count > 0)));
                for probe in tags.iter().flat_map(|tag| tag.lineage()) {
                    let below = counts.iter().filter(|(tag, _)| tag.matches(probe));
                    let total: u32 = below.map(|(_, count)| count).sum();
                    assert_eq!((counts.count(probe), counts.has(probe)), (total, total > 0));
                    assert_eq!(told.get(&probe).copied().unwrap_or(0), total);
                }
            }
        }
    }
}

#[test]
fn a_copy_into_a_larger_list_forgets_what_was_there() {
    let tags = pool(100);
    let (mut large, mut small) = (TagCounts::default(), TagCounts::default());
    tags.iter().for_each(|&tag| large.add(tag, ignore));
    small.add(tags[1], ignore);
    large.clone_from(&small);
    assert!(tags.iter().all(|&tag| large.count(tag) == small.count(tag)));
}

#[test]
fn an_empty_set_is_small() {
    assert!(size_of::<TagCounts>() <= 40);
}
