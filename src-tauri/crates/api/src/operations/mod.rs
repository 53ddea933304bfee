//! The table of operations: everything that a user interface can ask for, by name, with JSON in and out.
//!
//! Each subject's file lists its operations in `operations!`. That one list gives the dispatch, the TypeScript types
//! and the UI's table of kinds, so they cannot drift apart.

use std::sync::Arc;

use errata_core::{Job, Result};
use futures_util::future::BoxFuture;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;
use ts_rs::TS;

use crate::bindings::{Bindings, Signature};
use crate::{Caller, Role};

/// How an operation runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperationKind {
    /// Changes nothing that is stored.
    Read(ReadKind),
    /// Changes something, and is usually quick. The UI counts it as unsaved work, so undoing and closing wait for it.
    /// It shows as a job only if it turns out to be large.
    Write,
    /// Long work with progress, which leaves nothing half done. Closing the workspace cancels it.
    Job,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadKind {
    /// No edit of a sample changes its answer, so the UI does not ask again after one.
    Pure,
    /// Runs to its end, and is asked again after each change.
    Plain,
    /// May read the whole set, so the UI abandons it once nothing on screen waits for it.
    Cancellable,
}

/// What an operation can touch on the machine that it runs on, besides the open workspace and its images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum HostAccess {
    /// A file or folder that the request names, or the person's settings.
    Files,
    /// A program that the request names.
    Programs,
    /// The keychain, or a key in the environment.
    Keys,
}

type Handler = for<'a> fn(&'a Caller, Arc<Job>, Value) -> BoxFuture<'a, Result<Box<RawValue>>>;

pub struct Operation {
    pub name: &'static str,
    pub kind: OperationKind,
    pub host: &'static [HostAccess],
    /// The least role that may call it.
    pub role: Role,
    pub(crate) doc: &'static [&'static str],
    pub(crate) run: Handler,
    /// Adds the types of the request and the response to the bindings, and returns their names.
    pub(crate) add_types: fn(&mut Bindings) -> Signature,
}

/// Declares a file's `OPERATIONS`. Each states its kind and its access to the host, and neither has a default.
/// It is the owner's alone unless it states a `role`.
/// In a body, the two names before the colon are the `&Caller` and the `Arc<Job>` of this call.
macro_rules! operations {
    ($caller:ident, $job:ident: $(
        $(#[doc = $doc:literal])*
        #[kind = $kind:ident $(($read_kind:ident))?, host = [$($host:ident),*] $(, role = $role:ident)?]
        $name:ident($request:pat => $Request:ty) -> $Response:ty $body:block
    )*) => {
        pub(super) const OPERATIONS: &[$crate::Operation] = &[$($crate::Operation {
            name: stringify!($name),
            kind: $crate::OperationKind::$kind $(($crate::ReadKind::$read_kind))?,
            host: &[$($crate::HostAccess::$host),*],
            role: [$($crate::Role::$role,)? $crate::Role::Owner][0],
            doc: &[$($doc),*],
            run: |$caller, $job, request| Box::pin(async move {
                // Not every body needs both.
                let _ = (&$caller, &$job);
                let malformed = |cause| $crate::errors::malformed_request(cause).at(stringify!($name));
                let $request: $Request = serde_json::from_value(request).map_err(malformed)?;
                let response: errata_core::Result<$Response> = $body;
                serde_json::value::to_raw_value(&response?).map_err(malformed)
            }),
            add_types: $crate::bindings::Bindings::add_types::<$Request, $Response>,
        }),*];
    };
}

/// Declares the requests that have no type in core.
macro_rules! requests {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* })*) => {
        $(#[derive(serde::Deserialize, ts_rs::TS)] struct $name { $($(#[$attribute])* $field: $type),* })*
    };
}

// A module can use only the macros that are declared above it.
mod audit;
mod doubts;
mod edits;
mod export;
mod gold;
mod import;
mod inference;
mod pages;
mod people;
mod reading;
mod release;
mod review;
mod scheme;
mod scores;
mod session;
mod team;
mod training;

requests! {
    JobRequest { id: u32 }
    PathRequest { path: String }
    SampleRequest { id: String }
}

const BY_SUBJECT: &[&[Operation]] = &[
    session::OPERATIONS,
    review::OPERATIONS,
    edits::OPERATIONS,
    doubts::OPERATIONS,
    reading::OPERATIONS,
    pages::OPERATIONS,
    scores::OPERATIONS,
    scheme::OPERATIONS,
    audit::OPERATIONS,
    gold::OPERATIONS,
    import::OPERATIONS,
    export::OPERATIONS,
    inference::OPERATIONS,
    training::OPERATIONS,
    team::OPERATIONS,
    people::OPERATIONS,
    release::OPERATIONS,
];

impl Operation {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        BY_SUBJECT.iter().copied().flatten()
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|operation| operation.name == name)
    }
}
