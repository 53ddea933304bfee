//! A mock chat/completions server on loopback, which answers as a test tells it to.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use errata_core::inference::{Backend, CallRequest, Pace, Server, Task};
use serde_json::{Value, json};
use tiny_http::{Header, Response};

#[derive(Clone)]
pub struct ReceivedRequest {
    pub path: String,
    pub authorization: Option<String>,
    /// The headers by name, in lower case.
    pub headers: HashMap<String, String>,
    pub body: Value,
}

impl ReceivedRequest {
    pub fn content(&self) -> &Value {
        &self.body["messages"].as_array().unwrap().last().unwrap()["content"]
    }
}

/// A successful completion with this content.
pub fn reply(content: impl Into<Value>) -> (u16, Value) {
    let choice = json!({"message": {"content": content.into()}, "finish_reason": "stop"});
    (200, json!({"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 2}}))
}

pub fn error_reply(status: u16, message: &str) -> (u16, Value) {
    (status, json!({"error": {"message": message}}))
}

pub struct MockServer {
    server: Arc<tiny_http::Server>,
    received: Arc<Mutex<Vec<ReceivedRequest>>>,
}

impl MockServer {
    /// `answer` is given each request with its number, from 0.
    pub fn start(answer: impl Fn(usize, &ReceivedRequest) -> (u16, Value) + Send + 'static) -> Self {
        let mock = Self { server: tiny_http::Server::http("127.0.0.1:0").unwrap().into(), received: Arc::default() };
        let server = mock.server.clone();
        let all = mock.received.clone();
        std::thread::spawn(move || {
            for (number, mut request) in server.incoming_requests().enumerate() {
                let key = request.headers().iter().find(|header| header.field.equiv("Authorization"));
                let authorization = key.map(|header| header.value.to_string());
                let header = |header: &Header| (header.field.to_string().to_lowercase(), header.value.to_string());
                let headers = request.headers().iter().map(header).collect();
                let body = serde_json::from_reader(request.as_reader()).unwrap_or_default();
                let received = ReceivedRequest { path: request.url().into(), authorization, headers, body };
                all.lock().unwrap().push(received.clone());
                let (status, body) = answer(number, &received);
                let response = Response::from_string(body.to_string()).with_status_code(status);
                let _ = request.respond(response);
            }
        });
        mock
    }

    pub fn received(&self) -> Vec<ReceivedRequest> {
        self.received.lock().unwrap().clone()
    }

    pub fn server(&self, model: &str) -> Server {
        Server { url: format!("http://{}", self.server.server_addr()), model: model.into(), ..Server::default() }
    }

    pub fn request(&self, model: &str, task: Task) -> CallRequest {
        request(self.server(model), task)
    }
}

/// A request with one worker, so that the server receives the samples in their order.
pub fn request(server: Server, task: Task) -> CallRequest {
    let engine = Backend::Server(server.into());
    let pace = Pace { workers: 1, ..Pace::default() };
    CallRequest { task, engine, filter: Default::default(), again: false, pace }
}

impl Drop for MockServer {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
