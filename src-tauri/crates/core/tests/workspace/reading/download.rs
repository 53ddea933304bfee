//! Fetching the models, from a stand-in for the hub on loopback.

use std::sync::Arc;

use errata_core::reading::{fetch_models, has_models};
use sha2::{Digest, Sha256};
use tiny_http::{Header, Response, Server};

use super::tiny_models::{CONFIG, detector, recogniser};
use super::*;

/// Like the hub, it answers for a large file with its hash and a redirect. `deliver` may spoil a file on its way.
struct Hub {
    server: Arc<Server>,
    address: String,
}

impl Hub {
    fn start(deliver: fn(Vec<u8>) -> Option<Vec<u8>>) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let hub = Self { address: format!("http://{}", server.server_addr()), server: server.clone() };
        let header = |name: &str, value: &str| Header::from_bytes(name, value).unwrap();
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let path = request.url().to_owned();
                let model = if path.contains("_det_") { detector() } else { recogniser() };
                let response = match path.as_str() {
                    "/PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/main/inference.yml" => Response::from_string(CONFIG),
                    _ if path.starts_with("/PaddlePaddle/") => Response::from_string("")
                        .with_status_code(302)
                        .with_header(header("Location", &format!("/files{path}")))
                        .with_header(header("X-Linked-Etag", &format!("\"{:x}\"", Sha256::digest(model)))),
                    _ => deliver(model).map_or(Response::from_string("").with_status_code(404), Response::from_data),
                };
                let _ = request.respond(response);
            }
        });
        hub
    }

    async fn fetch_into(&self, folder: &Folder) -> errata_core::Result<usize> {
        Ok(fetch_models(&folder.path("models"), Some(&self.address), &Job::default()).await?.bytes)
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_models_are_fetched_once_and_again_when_they_are_damaged() {
    let (folder, hub) = (Folder::new(), Hub::start(Some));
    let size = detector().len() + recogniser().len() + CONFIG.len();
    assert_eq!(hub.fetch_into(&folder).await.unwrap(), size);
    assert_eq!(hub.fetch_into(&folder).await.unwrap(), 0);

    folder.write("models/PP-OCRv6_small_det_onnx/inference.onnx", "damaged");
    assert_eq!(hub.fetch_into(&folder).await.unwrap(), size);
    assert!(Reader::load(&folder.path("models")).is_ok());
    assert_eq!(folder.files("models").len(), 3);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_download_that_fails_says_why_and_leaves_nothing() {
    let spoiled = Hub::start(|model| Some([model, vec![0]].concat()));
    for (hub, cause) in [(spoiled, "SHA-256"), (Hub::start(|_| None), "404")] {
        let folder = Folder::new();
        let message = hub.fetch_into(&folder).await.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert!(!folder.path("models").exists());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn models_that_someone_else_put_there_are_not_joined_by_ours() {
    let folder = Folder::new();
    write_models(&folder, "models");
    folder.write("models/tiny_det/inference.onnx", "damaged");
    assert!(Hub::start(Some).fetch_into(&folder).await.is_err());
    assert!(has_models(&folder.path("models")));
    assert_eq!(folder.files("models").len(), 3);

    folder.remove("models/tiny_det/inference.onnx");
    let error = Hub::start(Some).fetch_into(&folder).await.unwrap_err();
    assert!(error.to_string().contains("Delete them"), "{error}");
    assert_eq!(folder.files("models").len(), 2);
}
