//! Builds the UI first, so that `cargo run` is all it takes.

use std::path::Path;
use std::process::Command;

const UI: &str = "../ui";

fn npm(arguments: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program).args(arguments).current_dir(UI).stdout(std::io::stderr()).status();
    let status = status.expect("npm did not start. Install Node.js 20.19 or later");
    assert!(status.success(), "`npm {}` failed", arguments.join(" "));
}

fn main() {
    for input in ["src", "index.html", "package-lock.json", "vite.config.ts", "../src-tauri/icons/icon.svg"] {
        println!("cargo::rerun-if-changed={UI}/{input}");
    }
    let modified = |file| Path::new(UI).join(file).metadata().and_then(|found| found.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        npm(&["ci", "--include=dev"]);
    }
    npm(&["run", "build"]);
    #[cfg(feature = "window")]
    build_window();
}

#[cfg(feature = "window")]
fn build_window() {
    // Listing the command is what puts it under the capability's control.
    let manifest = tauri_build::AppManifest::new().commands(&["call"]);
    tauri_build::try_build(tauri_build::Attributes::new().app_manifest(manifest)).expect("tauri.conf.json is valid");
}
