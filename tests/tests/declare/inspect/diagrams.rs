use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowess::inspect::{init_graph, tag_tree};
use prowess::prelude::*;

use crate::inspect::{Camera, Init, Player, tags};

#[init_feature(Init, name = "a\"]\nend <b>")]
struct Odd;
impl Feature for Odd {}

const PLAYER: &str = r#"flowchart LR
  subgraph f0["Pawn"]
    f0s0["Spawned"]
    f0s0 --> f0s1["Loaded"]
    f0s1 --> f0s2["Ready"]
  end
  subgraph f1["Camera"]
    f1s0["Spawned"]
    f1s0 --> f1s1["Loaded"]
    f1s1 --> f1s2["Ready"]
  end
  fact0(["Has.Controller"])
  fact0 -.->|"unless proxy"| f0s1
  f1s1 -.-> f0s2
  f0s1 -.-> f1s1
  f1m2{{"explicit transition"}} -.->|"only for local player or bot"| f1s2
"#;

#[test]
fn the_init_graph_shows_every_kind_of_wait() {
    assert_eq!(init_graph(Player), PLAYER);
}

#[test]
fn an_avatars_graph_marks_what_it_has_reached() {
    let mut system = AbilitySystem::new(10);
    let hero = system.spawn();
    system.set_controller(hero, Controller::Bot).unwrap();
    system.add_features(hero, Player).unwrap();
    system.provide(hero, tags::Has::Controller).unwrap();
    system.settle(&Sandbox::default());
    let marks =
        "  classDef reached stroke-width:4px\n  class f0s0,f0s1,f0s2,f1s0,f1s1,fact0 reached\n";
    assert_eq!(system.init_graph(hero).unwrap(), format!("{PLAYER}{marks}"));
}

#[test]
fn an_awaited_feature_outside_the_group_is_drawn_apart() {
    assert!(init_graph(Camera).contains(r#"[/"Pawn"/] -.-> f0s1"#));
}

#[test]
fn a_features_name_stays_text() {
    let heading = r#"  subgraph f0["a#34;#93;#10;end#32;#60;b#62;"]"#;
    assert_eq!(init_graph(Odd).lines().nth(1), Some(heading));
}

#[test]
fn the_tag_tree_has_each_tag_and_ancestor_once_whatever_the_order() {
    let tree = tag_tree([tags::Status::Stunned, tags::Has, tags::Status::Hasted, tags::Has]);
    let expected = r#"flowchart LR
  t0["Has"]
  t1["Status"]
  t1 --> t2["Hasted"]
  t1 --> t3["Stunned"]
"#;
    assert_eq!(tree, expected);
}

/// What Mermaid shows for a label, which must hold nothing but words and entity codes.
fn shown(label: &str) -> String {
    let (plain, coded) = label.split_once('#').unwrap_or((label, ""));
    assert!(plain.chars().all(|c| c.is_alphanumeric() || c == '_'), "{label}");
    let Some((code, rest)) = coded.split_once(';') else { return plain.to_owned() };
    format!("{plain}{}{}", char::from_u32(code.parse().unwrap()).unwrap(), shown(rest))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(128) })]

    #[test]
    fn a_tags_name_stays_text(middle in r"[a-cé火 !#-&(-+/:-@\[-`{-~-]{0,16}") {
        let name = format!("<{middle}_");
        let tree = tag_tree([Tag::create(&name).unwrap()]);
        let label = tree.strip_prefix("flowchart LR\n  t0[\"").unwrap().strip_suffix("\"]\n");
        prop_assert_eq!(shown(label.unwrap()), name);
    }
}
