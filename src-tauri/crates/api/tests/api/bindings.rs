//! The generated TypeScript is up to date.

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../ui/src/api/bindings.ts");

#[test]
fn the_ui_has_the_current_types_and_declarations() {
    let generated = errata_api::typescript();
    if std::env::var_os("UPDATE_BINDINGS").is_some() {
        std::fs::write(FILE, &generated).unwrap();
    }
    let is_current = std::fs::read_to_string(FILE).unwrap() == generated;
    assert!(is_current, "bindings.ts is out of date; its first line says how to refresh it");
}
