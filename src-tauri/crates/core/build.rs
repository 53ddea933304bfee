//! Cargo does not see the folders that macros embed.

fn main() {
    for folder in ["migrations", "../../../labels", "../../../data/demo"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
