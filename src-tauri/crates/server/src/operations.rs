//! `POST /api/NAME`: one operation, with JSON in and out.

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use errata_api::{Operation, OperationKind};
use serde_json::Value;
use tokio::runtime::Handle;

use crate::Shared;
use crate::limits::{BODY_WITHIN, REQUEST_BYTES};
use crate::people::FromTab;
use crate::refusal::Refusal;
use crate::sign_in::SignedIn;
use crate::site::text_of;

/// The operations that end others, and so must not wait behind them.
const STOPPING: [&str; 2] = ["abandon", "cancel_job"];

async fn read_body(headers: &HeaderMap, body: Body) -> Result<Bytes, Refusal> {
    let stated = text_of(headers, header::CONTENT_LENGTH).and_then(|length| length.parse::<usize>().ok());
    if stated.is_some_and(|length| length > REQUEST_BYTES) {
        return Err(Refusal::too_large(REQUEST_BYTES));
    }
    let read = tokio::time::timeout(BODY_WITHIN, to_bytes(body, REQUEST_BYTES)).await.map_err(Refusal::malformed)?;
    read.map_err(|_| Refusal::too_large(REQUEST_BYTES))
}

pub(crate) async fn call(
    State(served): Shared,
    SignedIn { token, person }: SignedIn,
    Path(name): Path<String>,
    Query(from): Query<FromTab>,
    headers: HeaderMap,
    body: Body,
) -> Result<impl IntoResponse, Refusal> {
    person.operations.take()?;
    person.require_own(&from)?;
    let FromTab { tab, ticket, .. } = from;
    let open = person.open.clone().try_acquire_owned().map_err(|_| Refusal::too_many())?;
    let running = if STOPPING.contains(&&*name) { None } else { person.running.clone().acquire_owned().await.ok() };
    let body = read_body(&headers, body).await?;
    // The person may have been revoked while the request waited.
    served.identify(&token).ok_or_else(Refusal::not_signed_in)?;
    let caller = person.caller(tab);
    // Each operation gets a thread, so that a long one delays no other. It runs to its end even if its page has gone.
    let answer = tokio::task::spawn_blocking(move || {
        let _permits = (open, running);
        let request = if body.is_empty() { Ok(Value::Null) } else { serde_json::from_slice(&body) };
        let answer =
            Handle::current().block_on(caller.call_with_ticket(&name, request.map_err(Refusal::malformed)?, ticket));
        if Operation::named(&name).is_some_and(|operation| !matches!(operation.kind, OperationKind::Read(_))) {
            served.pusher.look_now();
        }
        answer.map_err(Refusal::from)
    });
    let json = String::from(Box::<str>::from(answer.await??));
    Ok(([(header::CONTENT_TYPE, "application/json")], [("errata-person", person.key())], json))
}
