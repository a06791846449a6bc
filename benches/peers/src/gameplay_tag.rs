use std::hint::black_box;

use bevy::ecs::world::CommandQueue;
use bevy::prelude::*;
use bevy_gameplay_tag::*;
use prowess_benches::Case;
use prowess_benches::workload::{self, BATCH, HELD, TOGGLED, ask_each};

/// The manager and the container are kept outside the world, which spares them any look-up.
struct Rig {
    world: World,
    queue: CommandQueue,
    manager: GameplayTagsManager,
    tags: GameplayTagCountContainer,
    actor: Entity,
    leaves: Vec<GameplayTag>,
}

impl Rig {
    fn new() -> Self {
        let row = |name| format!(r#"{{"tag_name": "{name}", "description": ""}}"#);
        let rows: Vec<_> = workload::leaf_names().map(row).collect();
        let mut world = World::new();
        let json_data = format!("[{}]", rows.join(","));
        world.insert_resource(GameplayTagsSettings { json_data, data_path: None });
        let mut rig = Self {
            manager: GameplayTagsManager::from_world(&mut world),
            actor: world.spawn_empty().id(),
            world,
            queue: default(),
            tags: default(),
            leaves: workload::leaf_names().map(|name| GameplayTag::new(&name)).collect(),
        };
        HELD.into_iter().for_each(|leaf| assert!(rig.count(leaf, 1)));
        rig.queue.apply(&mut rig.world);
        rig
    }

    fn count(&mut self, leaf: usize, change: i32) -> bool {
        let mut commands = Commands::new(&mut self.queue, &self.world);
        let tag = &self.leaves[leaf];
        self.tags.update_tag_count(tag, change, &self.manager, &mut commands, self.actor)
    }
}

pub fn has_tag() -> Case {
    let Rig { tags, leaves, .. } = Rig::new();
    let probes: Vec<_> = workload::probes().map(|leaf| leaves[leaf].clone()).collect();
    Case::new(BATCH, move || {
        ask_each(&probes, |tag| black_box(&tags).has_matching_gameplay_tag(tag));
    })
}

pub fn has_any() -> Case {
    let Rig { tags, leaves, .. } = Rig::new();
    // Filled directly, to keep the order of our lists, which `add_tag` would sort.
    let container = |list: [usize; 4]| GameplayTagContainer {
        gameplay_tags: list.map(|leaf| leaves[leaf].clone()).into(),
        parent_tags: Vec::new(),
    };
    let probes: Vec<_> = workload::probe_lists().map(container).collect();
    Case::new(BATCH, move || {
        ask_each(&probes, |list| black_box(&tags).has_any_matching_gameplay_tags(list));
    })
}

pub fn matches() -> Case {
    let Rig { manager, leaves, .. } = Rig::new();
    let branch = |branch| GameplayTag::new(&workload::branch_name(branch));
    let probes: Vec<_> =
        workload::probe_pairs().map(|(leaf, at)| (leaves[leaf].clone(), branch(at))).collect();
    Case::new(BATCH, move || ask_each(&probes, |(leaf, branch)| leaf.matches_tag(branch, &manager)))
}

/// Its events are triggered, but no observer listens.
pub fn add_remove() -> Case {
    let mut rig = Rig::new();
    Case::new(BATCH, move || {
        for _ in 0..BATCH {
            assert!(rig.count(TOGGLED, 1) && rig.count(TOGGLED, -1));
            rig.queue.apply(&mut rig.world);
        }
        assert!(!rig.tags.has_matching_gameplay_tag(&rig.leaves[TOGGLED]));
    })
}
