//! `serve` and `invite`: the commands for reviewing from a browser.

use std::error::Error;
use std::net::IpAddr;
use std::path::PathBuf;

use clap::Args;
use errata_api::{Access, DEFAULT_PORT, Role, UserSettings};
use errata_core::Workspace;
use errata_server::{Listening, Server};
use include_dir::{Dir, include_dir};
use serde_json::json;

use super::context::{Context, Outcome};
use super::flags::{parse_enum, parse_fraction};
use super::terminal::{Output, warn};
use super::text::{row, table};

static INTERFACE: Dir = include_dir!("$CARGO_MANIFEST_DIR/../ui/dist");

/// Each running operation has a thread, and may need more. With too few, they could all wait for each other.
const MOST_THREADS: usize = 4096;

#[derive(Args)]
pub struct Serve {
    /// The workspace file
    #[arg(value_name = "WS")]
    workspace: PathBuf,
    /// The IP address to listen on; any but loopback needs --certificate or --behind-tls-proxy
    #[arg(long, value_name = "H", default_value = "127.0.0.1", value_parser = parse_host)]
    host: IpAddr,
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// A TLS certificate with its chain, in PEM
    #[arg(long, value_name = "FILE", requires = "key")]
    certificate: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, value_name = "FILE", requires = "certificate")]
    key: Option<PathBuf>,
    /// State that people reach this server only through a proxy that speaks TLS
    #[arg(long, conflicts_with = "certificate")]
    behind_tls_proxy: bool,
    /// The address that people use, as in https://errata.example [default: from --host and --port]
    #[arg(long)]
    url: Option<String>,
    /// The fraction of a queue to deal to two people, such as 10% or 0.1 [default: as it was last set, at first 0]
    #[arg(long, value_name = "FRACTION", value_parser = parse_fraction)]
    overlap: Option<f64>,
    /// Sign the owner out of every browser first
    #[arg(long)]
    sign_out: bool,
}

#[derive(Args)]
pub struct Invite {
    /// The name that their edits will carry
    name: Option<String>,
    /// What they may do: reviewer or curator
    #[arg(long, default_value = "reviewer", value_parser = parse_enum::<Role>, requires = "name")]
    role: Role,
    /// End their access
    #[arg(long, requires = "name", conflicts_with = "role")]
    revoke: bool,
}

fn parse_host(written: &str) -> Result<IpAddr, std::net::AddrParseError> {
    if written == "localhost" { "127.0.0.1" } else { written }.parse()
}

/// Serves until the program is interrupted or terminated.
pub fn serve(settings: UserSettings, flags: Serve, json: bool) -> Result<(), Box<dyn Error>> {
    let Serve { workspace, host, port, certificate, key, behind_tls_proxy, url, overlap, sign_out } = flags;
    let listening = Listening { host, port, certificate: certificate.zip(key).map(Into::into), behind_tls_proxy, url };
    let runtime =
        tokio::runtime::Builder::new_multi_thread().enable_all().max_blocking_threads(MOST_THREADS).build()?;
    runtime.block_on(async {
        let server = Server::bind(settings, &workspace, &listening, &INTERFACE).await?;
        if sign_out {
            server.access().sign_out_owner()?;
        }
        if let Some(fraction) = overlap {
            server.access().set_overlap(fraction)?;
        }
        let stop = stop_signal()?;
        if json {
            println!("{}", json!({"url": server.url}));
        } else {
            println!("{}", server.url);
            warn("That address signs you in as the owner, so keep it to yourself. Ctrl+C stops the server.");
        }
        Ok(server.run(stop).await?)
    })
}

fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut termination = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut termination = tokio::signal::windows::ctrl_close()?;
    Ok(async move {
        tokio::select! {
            _ = termination.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        }
    })
}

pub async fn invite(context: &Context<'_>, workspace: &Workspace, Invite { name, role, revoke }: Invite) -> Outcome {
    let access = Access::of(context.settings, workspace).await?;
    match name {
        Some(name) if !revoke => {
            let earlier = access.guest_named(&name);
            let invited = access.invite(&name, role)?;
            let mut text = format!("{}\nSend this link only to {name}. It cannot be shown again.", invited.url);
            text.extend(earlier.map(|guest| format!("\nThe earlier link of {} no longer works.", guest.name)));
            return Ok(Output::new(text, &invited));
        }
        Some(name) => access.revoke(&name)?,
        None => {}
    }
    let invitations = access.invitations();
    let rows = invitations
        .guests
        .iter()
        .map(|guest| row(&guest.name, [format!("{:?}", guest.role).to_lowercase(), guest.invited.clone()]));
    let text = if invitations.guests.is_empty() {
        "Nobody has a link.".into()
    } else {
        table(&["name", "role", "invited"], rows)
    };
    Ok(Output::new(text, &invitations))
}
