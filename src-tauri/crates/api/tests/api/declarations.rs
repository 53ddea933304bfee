//! What each operation declares about itself is true.

use std::collections::BTreeSet;

use errata_api::{HostAccess, Operation, OperationKind, ReadKind};
use serde_json::{Value, json};

use crate::support::{DemoSession, between, call, request_type, set_label};

/// The names that requests give to a file or a folder.
const PATH_FIELDS: [&str; 7] = ["path", "file", "folder", "workspace", "backup", "train", "scheme"];
const TABLE: &str = "<table><tr><td>a</td></tr></table>";

/// The operations whose request has one of these fields, according to the generated TypeScript.
fn operations_with_field(fields: &[&str]) -> Vec<&'static Operation> {
    let typescript = errata_api::typescript();
    let has_field = |operation: &&Operation| {
        let request_type = request_type(&typescript, operation.name);
        let declaration = between(&typescript, &format!("export type {request_type} = "), "};").unwrap_or_default();
        let names = declaration.split_whitespace().filter_map(|word| word.strip_suffix(':'));
        names.map(|name| name.trim_end_matches('?')).any(|name| fields.contains(&name))
    };
    Operation::all().filter(has_field).collect()
}

#[test]
fn no_two_operations_have_the_same_name() {
    let names: BTreeSet<&str> = Operation::all().map(|operation| operation.name).collect();
    assert_eq!(names.len(), Operation::all().count());
}

#[test]
fn an_operation_that_is_given_a_path_declares_files() {
    let operations = operations_with_field(&PATH_FIELDS);
    assert!(operations.iter().any(|operation| operation.name == "export"));
    for operation in operations {
        assert!(operation.host.contains(&HostAccess::Files), "{}", operation.name);
    }
}

#[test]
fn an_operation_that_can_call_a_program_declares_programs_and_keys() {
    for name in ["try_call", "start_calls"] {
        let host = Operation::named(name).unwrap().host;
        assert!(host.contains(&HostAccess::Programs), "{name}");
        assert!(host.contains(&HostAccess::Keys), "{name}");
    }
}

#[test]
fn an_operation_on_the_keychain_declares_keys() {
    let operations = operations_with_field(&["url"]);
    assert!(operations.iter().any(|operation| operation.name == "set_key"));
    for operation in operations {
        assert!(operation.host.contains(&HostAccess::Keys), "{}", operation.name);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_read_leaves_the_revision_as_it_was() {
    let demo = DemoSession::open().await;
    // A write that was declared as a read, such as undo, then has something to change.
    set_label(&demo.owner, "s001", "new").await;
    let revision = async || call(&demo.owner, "pulse", Value::Null).await["revision"].take();
    let before = revision().await;
    let requests = [Value::Null, json!({}), json!({"id": "s001"}), json!({"sample": "s001"}), json!({"run": "none"})];

    let mut answered = BTreeSet::new();
    for operation in Operation::all().filter(|operation| matches!(operation.kind, OperationKind::Read(_))) {
        for request in &requests {
            if demo.owner.call(operation.name, request.clone()).await.is_ok() {
                answered.insert(operation.name);
            }
        }
        assert_eq!(revision().await, before, "{}", operation.name);
    }
    assert!(answered.len() > 20, "only {answered:?} took one of the requests");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pure_read_answers_the_same_after_an_edit() {
    let request_for = |name| match name {
        "schemes" => Value::Null,
        "diffs" => json!({"left": "one", "rights": ["two"]}),
        "table_grid" => json!({"markup": TABLE}),
        "compare_tables" => json!({"gt": TABLE, "pred": TABLE}),
        "explain_formula" => json!({"gt": "a+b", "pred": "a-b"}),
        "reward" => json!({"task": "text", "gt": "one", "pred": "two"}),
        "preview_charts" => json!({"kinds": [], "language": "en", "count": 1, "seed": 1}),
        _ => panic!("{name} is declared pure. Add a request for it here."),
    };
    let demo = DemoSession::open().await;
    for operation in Operation::all().filter(|operation| operation.kind == OperationKind::Read(ReadKind::Pure)) {
        let name = operation.name;
        let before = call(&demo.owner, name, request_for(name)).await;
        set_label(&demo.owner, "s001", name).await;
        assert_eq!(call(&demo.owner, name, request_for(name)).await, before, "{name}");
    }
}
