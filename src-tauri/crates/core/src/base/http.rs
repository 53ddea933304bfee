//! The HTTP client for one server, with its proxy and certificates. It follows no redirect by itself.

use reqwest::{Client, Url, redirect};

use crate::base::error::{Result, input_error};

pub(crate) fn client_for(url: &Url) -> Result<Client> {
    // It fails only when an earlier job has installed it.
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds with a C compiler alone")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback());
    let builder = || {
        // A redirect would send the images and labels somewhere that nobody named.
        let builder = Client::builder().redirect(redirect::Policy::none());
        let builder = builder.user_agent(concat!("errata/", env!("CARGO_PKG_VERSION")));
        if is_local { builder.no_proxy() } else { builder }
    };
    let built = match builder().build() {
        // Plain http needs the system's certificates only for a proxy that speaks TLS, so it goes on without them.
        Err(_) if url.scheme() == "http" => builder().tls_certs_only([]).build(),
        built => built,
    };
    built.map_err(|error| {
        let cause = root_cause(&error);
        input_error!(
            "https cannot be used ({cause}). Install the system's CA certificates, or name a file of them in SSL_CERT_FILE.",
            "无法使用 https（{cause}）。请安装系统的 CA 证书，或在 SSL_CERT_FILE 中指定证书文件。"
        )
    })
}

pub(crate) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}
