//! `GET /changes`: a WebSocket on which every page is told of each change, and of who is where.
//!
//! It is no event stream, since a browser allows only six of those and all other requests to one server.

use std::time::Duration;

use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Query, State};
use axum::response::Response;
use errata_api::{Pushed, Session};
use tokio::sync::{Notify, broadcast, watch};
use tokio::time::{Instant, interval, sleep, timeout};

use crate::people::{FromTab, People};
use crate::refusal::Refusal;
use crate::sign_in::SignedIn;
use crate::{Served, Shared};

/// How often the workspace is looked at for other programs' changes and for jobs' progress.
const LOOK_EVERY: Duration = Duration::from_millis(250);
/// The least time between two messages. Changes within it go out together.
const PAUSE: Duration = Duration::from_millis(100);
/// How often a page is sent an empty message, so that it and any proxy know the connection to be alive.
const HEARTBEAT: Duration = Duration::from_secs(5);
/// How long a page may be silent, or may leave a message unread, before it counts as gone.
const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) struct Pusher {
    written: Notify,
    /// Each message, as JSON.
    messages: broadcast::Sender<Message>,
    latest: watch::Sender<Option<Pushed>>,
}

impl Default for Pusher {
    fn default() -> Self {
        Self { written: Notify::new(), messages: broadcast::Sender::new(64), latest: watch::Sender::new(None) }
    }
}

fn message_of(pushed: &Pushed) -> Message {
    Message::text(serde_json::json!(pushed).to_string())
}

impl Pusher {
    pub fn look_now(&self) {
        self.written.notify_one();
    }

    /// Sends a message for each change, and never ends. The workspace is looked at once for everyone.
    pub async fn follow(&self, session: &Session, people: &People) {
        loop {
            people.remove_the_absent();
            let last = self.latest.borrow().clone();
            // A look that fails is made again. The pages' own requests report what is wrong.
            if let Ok(Some(pushed)) = session.next_pushed(last.as_ref()).await {
                let message = message_of(&pushed);
                self.latest.send_replace(Some(pushed));
                _ = self.messages.send(message);
                sleep(PAUSE).await;
            }
            _ = timeout(LOOK_EVERY, self.written.notified()).await;
        }
    }

    /// The first message for a page that has just connected, or has fallen behind.
    fn after_a_gap(&self) -> Message {
        self.latest.borrow().as_ref().map_or(Message::text(""), |latest| message_of(&latest.after_a_gap()))
    }
}

pub(crate) async fn connect(
    State(served): Shared,
    SignedIn { token, person }: SignedIn,
    Query(from): Query<FromTab>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    person.operations.take()?;
    person.require_own(&from)?;
    let permit = person.connections.clone().try_acquire_owned().map_err(|_| Refusal::too_many())?;
    let connection = person.connect(from.tab);
    // A page sends nothing here but the answers to pings.
    Ok(upgrade.max_message_size(1024).max_frame_size(1024).on_upgrade(async move |socket| {
        forward(&served, &token, socket).await;
        drop((permit, connection));
    }))
}

/// Passes the messages on, until the page goes or its token is revoked.
async fn forward(served: &Served, token: &str, mut socket: WebSocket) {
    let mut messages = served.pusher.messages.subscribe();
    let mut outgoing = vec![served.pusher.after_a_gap()];
    let mut heartbeats = interval(HEARTBEAT);
    let mut heard = Instant::now();
    while served.identify(token).is_some() && heard.elapsed() < PATIENCE {
        for message in outgoing {
            if !matches!(timeout(PATIENCE, socket.send(message)).await, Ok(Ok(()))) {
                return;
            }
        }
        outgoing = tokio::select! {
            message = messages.recv() => vec![message.unwrap_or_else(|_| served.pusher.after_a_gap())],
            _ = heartbeats.tick() => vec![Message::text(""), Message::Ping(Default::default())],
            incoming = socket.recv() => match incoming {
                Some(Ok(Message::Pong(_))) => {
                    heard = Instant::now();
                    Vec::new()
                }
                _ => return,
            },
        };
    }
}
