//! A chat/completions server on loopback that answers as a test tells it to.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use errata_core::inference::{Backend, CallRequest, Pace, Server, Task};
use serde_json::{Value, json};
use tiny_http::{Header, Response};

#[derive(Clone)]
pub struct ReceivedRequest {
    pub path: String,
    pub authorization: Option<String>,
    /// By name, in lower case.
    pub headers: HashMap<String, String>,
    pub body: Value,
}

impl ReceivedRequest {
    pub fn content(&self) -> &Value {
        &self.body["messages"].as_array().unwrap().last().unwrap()["content"]
    }
}

pub fn says(content: impl Into<Value>) -> (u16, Value) {
    let choice = json!({"message": {"content": content.into()}, "finish_reason": "stop"});
    (200, json!({"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 2}}))
}

pub fn refuses(status: u16, message: &str) -> (u16, Value) {
    (status, json!({"error": {"message": message}}))
}

pub struct MockServer {
    server: Arc<tiny_http::Server>,
    seen: Arc<Mutex<Vec<ReceivedRequest>>>,
}

impl MockServer {
    /// `answer` is given each request with its number, from 0.
    pub fn start(answer: impl Fn(usize, &ReceivedRequest) -> (u16, Value) + Send + 'static) -> Self {
        let mock = Self { server: tiny_http::Server::http("127.0.0.1:0").unwrap().into(), seen: Arc::default() };
        let (server, all) = (mock.server.clone(), mock.seen.clone());
        std::thread::spawn(move || {
            for (number, mut request) in server.incoming_requests().enumerate() {
                let key = request.headers().iter().find(|header| header.field.equiv("Authorization"));
                let authorization = key.map(|header| header.value.to_string());
                let header = |header: &Header| (header.field.to_string().to_lowercase(), header.value.to_string());
                let headers = request.headers().iter().map(header).collect();
                let body = serde_json::from_reader(request.as_reader()).unwrap_or_default();
                let seen = ReceivedRequest { path: request.url().into(), authorization, headers, body };
                all.lock().unwrap().push(seen.clone());
                let (status, body) = answer(number, &seen);
                let response = Response::from_string(body.to_string()).with_status_code(status);
                let _ = request.respond(response);
            }
        });
        mock
    }

    pub fn seen(&self) -> Vec<ReceivedRequest> {
        self.seen.lock().unwrap().clone()
    }

    pub fn server(&self, model: &str) -> Server {
        Server { url: format!("http://{}", self.server.server_addr()), model: model.into(), ..Server::default() }
    }

    pub fn request(&self, model: &str, task: Task) -> CallRequest {
        request(self.server(model), task)
    }
}

/// One worker, so that requests come in the samples' order.
pub fn request(server: Server, task: Task) -> CallRequest {
    let (engine, pace) = (Backend::Server(server.into()), Pace { workers: 1, ..Pace::default() });
    CallRequest { task, engine, filter: Default::default(), again: false, pace }
}

impl Drop for MockServer {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
