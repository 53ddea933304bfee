//! Rebuilds the crate when the demo changes, because Cargo does not see the folders that macros embed.

fn main() {
    for folder in ["../../../data/demo", "../../../data/demo-pages"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
