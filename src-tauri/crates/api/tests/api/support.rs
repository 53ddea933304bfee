//! A session on the demo, in a temporary folder.

use errata_api::{Caller, Identity, Role, UserSettings};
use errata_core::ErrorCode;
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct DemoSession {
    /// The system calls this person `ann`.
    pub owner: Caller,
    pub folder: TempDir,
}

impl DemoSession {
    pub async fn open() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let settings =
            UserSettings { config: folder.path().join("config"), data: folder.path().join("data"), user: "ann".into() };
        let owner = Caller::with_new_session(settings);
        call(&owner, "open_demo", json!({"fresh": false})).await;
        Self { owner, folder }
    }

    pub fn guest(&self, name: &str) -> Caller {
        self.guest_as(name, Role::Reviewer)
    }

    pub fn guest_as(&self, name: &str, role: Role) -> Caller {
        Caller::new(self.owner.session.clone(), Identity::Guest(name.into(), role))
    }
}

pub async fn call(caller: &Caller, operation: &str, request: Value) -> Value {
    let response = caller.call(operation, request).await.unwrap_or_else(|error| panic!("{operation}: {error}"));
    serde_json::from_str(response.get()).unwrap()
}

/// The code of a call that must fail.
pub async fn error_code(caller: &Caller, operation: &str, request: Value) -> ErrorCode {
    caller.call(operation, request).await.unwrap_err().code
}

pub async fn set_label(caller: &Caller, sample: &str, label: &str) {
    call(caller, "edit", json!({"edits": [{"sample": sample, "label": label}]})).await;
}

pub async fn label(caller: &Caller, sample: &str) -> Value {
    call(caller, "sample", json!({"id": sample})).await["label"].take()
}

pub fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

/// The type of an operation's request, as the generated TypeScript writes it.
pub fn request_type<'a>(typescript: &'a str, operation: &str) -> &'a str {
    between(typescript, &format!("\n  {operation}: {{ request: "), ";").unwrap()
}
