//! The server: one workspace for several people, with the window's own user interface. docs/serving.md is its manual.
//!
//! Every request passes `site`, which checks where it comes from. All but those for the user interface's files then
//! pass `sign_in` and `limits`. What a person may do is decided by `errata_api`, as it is for the window.

mod address;
mod downloads;
mod images;
mod limits;
mod operations;
mod people;
mod push;
mod refusal;
mod sign_in;
mod site;

use std::error::Error;
use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub use address::Listening;
use axum::Router;
use axum::routing::{get, post};
use axum_server::tls_rustls::{RustlsAcceptor, RustlsConfig};
use errata_api::{Access, Session, UserSettings, new_token, sign_in_url, token_hash};
use hyper_util::rt::TokioTimer;
use include_dir::Dir;
use tower_http::compression::predicate::{NotForContentType, SizeAbove};
use tower_http::compression::{CompressionLayer, CompressionLevel, DefaultPredicate, Predicate};

/// How long a connection may take to send a request's headers.
const HEADERS_WITHIN: Duration = Duration::from_secs(30);
/// How long requests that are under way may take once the server is told to stop.
const STOPS_WITHIN: Duration = Duration::from_secs(5);

/// What every request's handler shares.
struct Served {
    session: Arc<Session>,
    access: Access,
    site: address::Site,
    /// The hash of the token in the address that was printed. It is never stored.
    owners_hash: String,
    interface: &'static Dir<'static>,
    people: people::People,
    /// Limits the requests that have no valid token, all together.
    strangers: limits::RateLimit,
    pusher: push::Pusher,
    pictures: images::Pictures,
}

type Shared = axum::extract::State<Arc<Served>>;

/// A server that listens, and has yet to answer.
pub struct Server {
    /// The address that signs the owner in.
    pub url: String,
    served: Arc<Served>,
    listener: TcpListener,
    tls: Option<RustlsConfig>,
}

impl Server {
    /// `interface` holds the user interface's built files.
    pub async fn bind(
        settings: UserSettings,
        workspace: &Path,
        listening: &Listening,
        interface: &'static Dir<'static>,
    ) -> Result<Self, Box<dyn Error>> {
        let tls = listening.tls().await?;
        let (listener, site) = listening.bind()?;
        let session = Arc::new(Session::to_serve(settings, workspace).await?);
        let access = session.access().await?;
        access.set_address(&site.address)?;
        let token = new_token();
        let url = sign_in_url(&site.address, &token);
        let served = Served {
            session,
            access,
            site,
            owners_hash: token_hash(&token),
            interface,
            people: people::People::default(),
            strangers: limits::RateLimit::new(limits::STRANGERS),
            pusher: push::Pusher::default(),
            pictures: images::Pictures::default(),
        };
        Ok(Self { url, served: Arc::new(served), listener, tls })
    }

    pub fn access(&self) -> &Access {
        &self.served.access
    }

    /// Answers requests until `stop` ends, and then closes the workspace.
    pub async fn run(self, stop: impl Future<Output = ()>) -> std::io::Result<()> {
        let Self { served, listener, tls, .. } = self;
        let handle = axum_server::Handle::new();
        let service = router(served.clone()).into_make_service();
        let mut server = axum_server::from_tcp(listener)?.handle(handle.clone());
        server.http_builder().http1().timer(TokioTimer::new()).header_read_timeout(HEADERS_WITHIN);
        let quick = axum_server::accept::NoDelayAcceptor::new();
        let serving = async {
            match tls {
                Some(tls) => server.acceptor(RustlsAcceptor::new(tls).acceptor(quick)).serve(service).await,
                None => server.acceptor(quick).serve(service).await,
            }
        };
        let stopping = async {
            tokio::select! {
                () = stop => handle.graceful_shutdown(Some(STOPS_WITHIN)),
                () = served.pusher.follow(&served.session, &served.people) => {}
            }
            std::future::pending().await
        };
        let outcome = tokio::select! {
            outcome = serving => outcome,
            never = stopping => never,
        };
        served.session.close().await;
        outcome
    }
}

fn router(served: Arc<Served>) -> Router {
    let is_worth_it = DefaultPredicate::new().and(SizeAbove::new(1400)).and(NotForContentType::new("application/zip"));
    Router::new()
        .route("/sign-in", post(sign_in::set_cookie))
        .route("/sign-out", post(sign_in::remove_cookie))
        .route("/api/{operation}", post(operations::call))
        .route("/image/{sample}", get(images::picture))
        .route("/download", get(downloads::zipped))
        .route("/changes", get(push::connect))
        .fallback(get(site::interface_file))
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest).compress_when(is_worth_it))
        .layer(axum::middleware::from_fn_with_state(served.clone(), site::guard))
        .with_state(served)
}
