//! Seeds are made anew on each start, since they hold hashes of the build.

/// Writes `seeds` into the corpus that `cargo fuzz run` gives `target`.
pub fn sow(target: &str, seeds: Vec<Vec<u8>>) {
    let corpus = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    std::fs::create_dir_all(&corpus).expect("the corpus folder can be made");
    for (index, seed) in seeds.into_iter().enumerate() {
        std::fs::write(corpus.join(format!("honest-{index}")), seed).expect("it can be written");
    }
}
