//! Where the server listens, and the names under which it may be reached.

use std::io::Error;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::path::PathBuf;

use axum_server::tls_rustls::RustlsConfig;
use url::{Host, Url};

#[derive(Clone, Debug)]
pub struct Listening {
    pub host: IpAddr,
    /// 0 takes any free one.
    pub port: u16,
    /// The PEM files of a certificate and of its key.
    pub certificate: Option<[PathBuf; 2]>,
    /// The owner's word that a proxy in front speaks TLS.
    pub behind_tls_proxy: bool,
    /// The address that people use, if it is not that of `host` and `port`.
    pub url: Option<String>,
}

/// The server as browsers see it.
pub(crate) struct Site {
    /// An origin, such as `https://errata.example`.
    pub address: String,
    url: Url,
}

impl Listening {
    pub(crate) async fn tls(&self) -> Result<Option<RustlsConfig>, Error> {
        let Some([certificate, key]) = &self.certificate else { return Ok(None) };
        let config = RustlsConfig::from_pem_file(certificate, key).await.map_err(|cause| {
            let [certificate, key] = [certificate, key].map(|file| file.display());
            Error::other(format!("{certificate} and {key} are not a certificate and its key in PEM ({cause})."))
        })?;
        Ok(Some(config))
    }

    /// The site for a server on this port. Fails if tokens would cross a network in the clear.
    fn site(&self, port: u16) -> Result<Site, &'static str> {
        let is_encrypted = self.certificate.is_some() || self.behind_tls_proxy;
        if !self.host.is_loopback() && !is_encrypted {
            return Err("any address but loopback needs TLS. Give --certificate and --key, or --behind-tls-proxy.");
        }
        if self.url.is_none() && (self.behind_tls_proxy || self.host.is_unspecified()) {
            return Err("give the address that people will use, as in --url https://errata.example.");
        }
        let scheme = if is_encrypted { "https" } else { "http" };
        let written = self.url.clone().unwrap_or(format!("{scheme}://{}", SocketAddr::new(self.host, port)));
        let url = Url::parse(&written).ok().filter(|url| url.path() == "/" && url.scheme() == scheme);
        let url = url.filter(|url| is_encrypted || is_loopback(url)).ok_or(match is_encrypted {
            true => "--url must be an https address with no path, as in https://errata.example.",
            false => "without TLS, --url must be on loopback, as in http://localhost:9000. Or add --behind-tls-proxy.",
        })?;
        Ok(Site { address: url.origin().ascii_serialization(), url })
    }

    pub(crate) fn bind(&self) -> Result<(TcpListener, Site), Error> {
        self.site(self.port).map_err(Error::other)?;
        let address = SocketAddr::new(self.host, self.port);
        let listener = TcpListener::bind(address)
            .map_err(|cause| Error::other(format!("cannot listen on {address} ({cause}). Try another --port.")))?;
        listener.set_nonblocking(true)?;
        let site = self.site(listener.local_addr()?.port()).map_err(Error::other)?;
        Ok((listener, site))
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

impl Site {
    pub fn is_https(&self) -> bool {
        self.url.scheme() == "https"
    }

    /// Whether a `Host` names this server. Any port will do, since a tunnel may have another. Another name that leads
    /// here is someone else's, who could otherwise read the answers as their own site's.
    pub fn has_host(&self, host: &str) -> bool {
        Url::parse(&format!("http://{host}")).is_ok_and(|url| is_loopback(&url) || url.host() == self.url.host())
    }

    /// Whether an `Origin` is that of a page which this server gave out under `host`.
    pub fn has_origin(&self, origin: &str, host: &str) -> bool {
        origin == self.address || origin == format!("{}://{host}", self.url.scheme())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site(host: &str, behind_tls_proxy: bool, url: Option<&str>) -> Result<Site, &'static str> {
        let url = url.map(str::to_owned);
        Listening { host: host.parse().unwrap(), port: 0, certificate: None, behind_tls_proxy, url }.site(80)
    }

    #[test]
    fn no_address_lets_a_token_cross_a_network_in_the_clear() {
        for (host, is_proxied, url) in [
            ("0.0.0.0", false, None),
            ("192.0.2.1", false, Some("https://errata.example")),
            ("127.0.0.1", false, Some("http://errata.example")),
            ("127.0.0.1", true, Some("http://errata.example")),
            ("127.0.0.1", true, Some("https://errata.example/path")),
            ("127.0.0.1", true, None),
        ] {
            assert!(site(host, is_proxied, url).is_err(), "{host} {url:?}");
        }
        assert_eq!(site("::1", false, None).unwrap().address, "http://[::1]");
        assert_eq!(site("0.0.0.0", true, Some("https://Errata.example/")).unwrap().address, "https://errata.example");
    }

    #[test]
    fn only_its_own_names_and_pages_count() {
        let site = site("127.0.0.1", false, None).unwrap();
        assert!(["localhost:9000", "127.0.0.1", "[::1]:1"].iter().all(|host| site.has_host(host)));
        assert!(!["other.example", "localhost.other.example", ""].iter().any(|host| site.has_host(host)));
        assert!(site.has_origin("http://localhost:9000", "localhost:9000"));
        assert!(!["http://localhost:9001", "null"].iter().any(|origin| site.has_origin(origin, "localhost:9000")));
    }
}
