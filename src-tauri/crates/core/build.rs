//! Cargo does not see the folders that macros embed.

fn main() {
    for folder in ["migrations", "../../../labels"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
