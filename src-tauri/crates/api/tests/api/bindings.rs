#[test]
fn the_windows_types_are_those_of_core() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../ui/src/api/bindings.ts");
    let generated = errata_api::typescript();
    if std::env::var_os("UPDATE_BINDINGS").is_some() {
        std::fs::write(file, &generated).unwrap();
    }
    assert!(
        std::fs::read_to_string(file).unwrap() == generated,
        "bindings.ts is out of date; its first line says how to refresh it"
    );
}
