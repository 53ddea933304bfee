//! What each role may do, over the whole list of operations.

use std::collections::BTreeSet;

use errata_api::{Operation, OperationKind, Role};
use errata_core::ErrorCode;
use serde_json::{Value, json};

use crate::support::{DemoSession, call, error_code};

/// The operations that change something, by the least role that may call them. Any other is the owner's.
const WRITES: [(Role, &str); 2] = [
    (
        Role::Reviewer,
        "abandon answer_blind answer_doubts cancel_job edit note_in_queue read_first redo replace reshape restore \
         save_field save_label set_bookmark set_whereabouts settle take_label undo undo_or_ask",
    ),
    (
        Role::Curator,
        "accept_images add_category add_tag adopt_convention adopt_judge change_run check draw_audit draw_spot_check \
         freeze judge_by_rules label_by_consensus remove_run revert set_comparison set_graphemes set_scheme settle_all waive",
    ),
];

#[test]
fn only_the_listed_writes_are_a_guests() {
    for (role, listed) in WRITES {
        let writes = Operation::all().filter(|it| it.role == role && !matches!(it.kind, OperationKind::Read(_)));
        assert_eq!(BTreeSet::from_iter(writes.map(|it| it.name)), listed.split_whitespace().collect(), "{role:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_operation_is_refused_to_exactly_the_roles_below_its_own() {
    let demo = DemoSession::open().await;
    for role in [Role::Reviewer, Role::Curator, Role::Owner] {
        let guest = demo.guest_as("bob", role);
        let caller = if role == Role::Owner { &demo.owner } else { &guest };
        for operation in Operation::all() {
            // No operation takes this request, so none runs.
            let code = error_code(
                caller,
                operation.name,
                json!([[[], "x"], 1, {}, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]),
            )
            .await;
            let expected = if role < operation.role { ErrorCode::Forbidden } else { ErrorCode::BadInput };
            assert_eq!(code, expected, "{role:?} {}", operation.name);
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_guest_reaches_the_host() {
    let demo = DemoSession::open().await;
    let curator = demo.guest_as("bob", Role::Curator);
    let folder = demo.folder.path().to_str().unwrap();
    for operation in Operation::all().filter(|it| !it.host.is_empty() && it.role != Role::Owner) {
        let naming_a_path = match operation.name {
            "session" => continue,
            "check" | "freeze" => json!({"name": "v1", "train": folder}),
            "set_scheme" => json!({"scheme": folder}),
            name => {
                panic!("{name} touches the host. Leave it to the owner, or show here that a guest's call does not.")
            }
        };
        assert_eq!(error_code(&curator, operation.name, naming_a_path).await, ErrorCode::Forbidden);
    }
    call(&curator, "set_scheme", json!({"scheme": "general"})).await;
    for name in ["session", "overview"] {
        assert!(!call(&curator, name, Value::Null).await.to_string().contains(folder), "{name}");
    }
    assert_eq!(error_code(&demo.guest("eve"), "settle", json!({"take": "merge"})).await, ErrorCode::Forbidden);
}
