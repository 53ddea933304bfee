//! `serve` and `invite`, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use reqwest::{Client, RequestBuilder, Response};
use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;

use crate::shell::{DEMO, Shell};

struct Served {
    process: Child,
    address: String,
    /// The token in the address that it printed.
    owner: String,
    client: Client,
}

impl Served {
    fn start(shell: &Shell, flags: &[&str]) -> Self {
        #[expect(deprecated, reason = "the program uses ring too")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut process =
            shell.command(&[&["serve", "w.errata", "--port", "0", "--json"], flags].concat()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let printed: Value = serde_json::from_str(&line).unwrap();
        let (address, owner) = printed["url"].as_str().unwrap().split_once("/#token=").unwrap();
        Self {
            process,
            address: address.into(),
            owner: owner.into(),
            client: Client::builder().no_proxy().build().unwrap(),
        }
    }

    fn get(&self, path: &str) -> RequestBuilder {
        self.client.get(format!("{}{path}", self.address))
    }

    fn post(&self, path: &str, request: Value) -> RequestBuilder {
        self.client.post(format!("{}{path}", self.address)).body(request.to_string())
    }

    async fn call(&self, token: &str, operation: &str, request: Value) -> (u16, Value) {
        let response = sent(self.post(&format!("/api/{operation}"), request).bearer_auth(token)).await;
        (response.status().as_u16(), serde_json::from_slice(&response.bytes().await.unwrap()).unwrap())
    }

    fn host(&self) -> &str {
        self.address.split_once("://").unwrap().1
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

async fn sent(request: RequestBuilder) -> Response {
    request.send().await.unwrap()
}

async fn status(request: RequestBuilder) -> u16 {
    sent(request).await.status().as_u16()
}

fn invite(shell: &Shell, name: &str) -> String {
    shell.json(&["invite", "w.errata", name])["token"].as_str().unwrap().into()
}

fn header<'a>(response: &'a Response, name: &str) -> &'a str {
    response.headers()[name].to_str().unwrap()
}

#[tokio::test]
async fn nothing_but_the_interface_is_given_without_a_token_or_to_another_site() {
    let shell = Shell::with_demo();
    let served = Served::start(&shell, &[]);
    let page = sent(served.get("/")).await;
    assert!(header(&page, "content-security-policy").starts_with("default-src 'none'; script-src 'self';"));
    assert!(page.text().await.unwrap().contains("<div id=\"root\">"));
    assert_eq!(status(served.get("/%2e%2e/w.errata")).await, 404);

    let requests = || {
        let reads = ["/image/s001", "/download?path=x", "/changes"].map(|path| served.get(path));
        reads.into_iter().chain(["/api/overview", "/sign-in", "/sign-out"].map(|path| served.post(path, Value::Null)))
    };
    for request in requests() {
        assert_eq!(status(request).await, 401);
    }
    for (name, value) in [("host", "other.example"), ("origin", "http://127.0.0.1:1"), ("sec-fetch-site", "same-site")]
    {
        for request in requests() {
            assert_eq!(status(request.bearer_auth(&served.owner).header(name, value)).await, 403, "{name}");
        }
    }
}

#[tokio::test]
async fn the_owners_cookie_outlasts_a_restart_and_the_printed_address_does_not() {
    let shell = Shell::with_demo();
    let first = Served::start(&shell, &[]);
    let signed_in = sent(first.post("/sign-in", Value::Null).bearer_auth(&first.owner)).await;
    let (cookie, attributes) = header(&signed_in, "set-cookie").split_once(';').unwrap();
    assert!(
        attributes.contains("HttpOnly") && attributes.contains("SameSite=Strict") && !cookie.contains(&first.owner)
    );

    let second = Served::start(&shell, &[]);
    assert_eq!(second.call(&first.owner, "overview", Value::Null).await.0, 401);
    assert_eq!(status(second.post("/api/invitations", Value::Null).header("cookie", cookie)).await, 200);
    let third = Served::start(&shell, &["--sign-out"]);
    assert_eq!(status(third.post("/api/overview", Value::Null).header("cookie", cookie)).await, 401);
}

#[tokio::test]
async fn a_copy_of_the_owners_cookie_is_useless_after_signing_out() {
    let shell = Shell::with_demo();
    let served = Served::start(&shell, &[]);
    let signed_in = sent(served.post("/sign-in", Value::Null).bearer_auth(&served.owner)).await;
    let (cookie, _) = header(&signed_in, "set-cookie").split_once(';').unwrap();
    assert_eq!(status(served.post("/sign-out", Value::Null).header("cookie", cookie)).await, 204);
    assert_eq!(status(served.post("/api/overview", Value::Null).header("cookie", cookie)).await, 401);
}

#[tokio::test]
async fn a_link_is_for_one_workspace_and_no_file_holds_its_token() {
    let shell = Shell::with_demo();
    let [earlier, token] = ["Bob", "bob "].map(|name| invite(&shell, name));
    let served = Served::start(&shell, &[]);
    assert_eq!(served.call(&earlier, "overview", Value::Null).await.0, 401);
    assert_eq!(served.call(&token, "session", Value::Null).await.1["preferences"]["author"], "Bob");
    let owner = served.call(&served.owner, "session", Value::Null).await.1["preferences"]["author"].take();
    assert!(!shell.run(&["invite", "w.errata", owner.as_str().unwrap()], "").status.success());
    for file in std::fs::read_dir(shell.path("errata/access")).unwrap() {
        assert!(!std::fs::read_to_string(file.unwrap().path()).unwrap().contains(&token));
    }

    shell.json(&["import", "other.errata", DEMO]);
    for (operation, request) in
        [("open", json!({"path": "other.errata"})), ("close", Value::Null), ("open_demo", json!({"fresh": false}))]
    {
        assert_eq!(served.call(&served.owner, operation, request).await.0, 400, "{operation}");
    }
    drop(served);
    for ending in ["-wal", "-shm"] {
        _ = std::fs::remove_file(shell.path(&format!("w.errata{ending}")));
    }
    std::fs::rename(shell.path("other.errata"), shell.path("w.errata")).unwrap();
    assert_eq!(Served::start(&shell, &[]).call(&token, "overview", Value::Null).await.0, 401);
}

#[tokio::test]
async fn changes_are_pushed_until_the_person_is_revoked() {
    let shell = Shell::with_demo();
    let token = invite(&shell, "bob");
    let served = Served::start(&shell, &[]);
    let mut request = format!("ws://{}/changes", served.host()).into_client_request().unwrap();
    request.headers_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
    let (mut socket, _) = tungstenite::connect(request).unwrap();
    let mut messages = std::iter::from_fn(|| socket.read().ok())
        .filter_map(|message| serde_json::from_slice::<Value>(&message.into_data()).ok());
    assert_eq!(messages.next().unwrap()["edited"], Value::Null);

    shell.text(&["edit", "w.errata"], r#"{"sample": "s002", "note": "from a script"}"#);
    assert!(messages.any(|message| message["edited"] == json!(["s002"])));
    shell.json(&["invite", "w.errata", "bob", "--revoke"]);
    shell.text(&["edit", "w.errata"], r#"{"sample": "s003", "note": "later"}"#);
    assert!(messages.all(|message| message["edited"] != json!(["s003"])));
}

#[tokio::test]
async fn a_request_past_a_limit_is_refused_before_its_body_comes() {
    let shell = Shell::with_demo();
    let served = Served::start(&shell, &[]);
    let mut stream = TcpStream::connect(served.host()).unwrap();
    let Served { owner, .. } = &served;
    write!(stream, "POST /api/edit HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {owner}\r\nContent-Length: 99999999\r\n\r\n").unwrap();
    let mut start = [0; 12];
    stream.read_exact(&mut start).unwrap();
    assert_eq!(&start, b"HTTP/1.1 413");

    let mut guesses = 0;
    while served.call("wrong", "overview", Value::Null).await.0 != 429 {
        guesses += 1;
        assert!(guesses < 5000);
    }
    assert_eq!(served.call(owner, "overview", Value::Null).await.0, 200);
}

#[tokio::test]
async fn a_large_image_goes_out_smaller_unless_its_original_is_asked_for() {
    let shell = Shell::new();
    shell.write("set/scan.txt", "label");
    let shade = |x: u32, y: u32| image::Luma([((x / 9 + y / 7) % 50 + (x * y) % 5) as u8]);
    image::GrayImage::from_fn(1600, 2000, shade).save(shell.path("set/scan.png")).unwrap();
    shell.json(&["import", "w.errata", "set"]);
    let served = Served::start(&shell, &[]);
    let light = sent(served.get("/image/scan?v=1").bearer_auth(&served.owner)).await;
    assert!(header(&light, "cache-control").starts_with("private, max-age"));
    let light = image::load_from_memory(&light.bytes().await.unwrap()).unwrap();
    assert_eq!((light.width(), light.height()), (1400, 1750));
    let original = sent(served.get("/image/scan?v=1&original").bearer_auth(&served.owner)).await;
    assert_eq!(original.bytes().await.unwrap(), std::fs::read(shell.path("set/scan.png")).unwrap());
}

#[tokio::test]
async fn only_the_owner_downloads_and_only_what_was_just_written() {
    let shell = Shell::with_demo();
    let guest = invite(&shell, "bob");
    let served = Served::start(&shell, &[]);
    assert_eq!(served.call(&served.owner, "export", json!({"folder": "out"})).await.0, 200);
    assert_eq!(status(served.get("/download?path=out").bearer_auth(&guest)).await, 403);
    assert_eq!(status(served.get("/download?path=errata").bearer_auth(&served.owner)).await, 400);
    let zipped = sent(served.get("/download?path=out").bearer_auth(&served.owner)).await.bytes().await.unwrap();
    zip::ZipArchive::new(std::io::Cursor::new(zipped)).unwrap().extract(shell.path("unpacked")).unwrap();
    let [back, exported] =
        ["unpacked/out", "out"].map(|folder| std::fs::read(shell.path(folder).join("test.jsonl")).unwrap());
    assert_eq!(back, exported);
}

#[tokio::test]
async fn with_a_certificate_it_speaks_tls_and_without_one_it_keeps_to_loopback() {
    let shell = Shell::with_demo();
    let refused = shell.run(&["serve", "w.errata", "--host", "0.0.0.0"], "");
    assert!(String::from_utf8_lossy(&refused.stderr).contains("needs TLS"));

    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    shell.write("certificate.pem", made.cert.pem());
    shell.write("key.pem", made.signing_key.serialize_pem());
    let mut served = Served::start(&shell, &["--certificate", "certificate.pem", "--key", "key.pem"]);
    let trusted = reqwest::Certificate::from_der(made.cert.der()).unwrap();
    served.client = Client::builder().no_proxy().tls_certs_only([trusted]).build().unwrap();
    assert!(served.address.starts_with("https://"));
    let signed_in = sent(served.post("/sign-in", Value::Null).bearer_auth(&served.owner)).await;
    assert!(header(&signed_in, "set-cookie").contains("Secure"));
}
