//! The backend that calls an OpenAI-compatible chat/completions endpoint.

use std::sync::Mutex;
use std::time::Duration;

use reqwest::header::LOCATION;
use reqwest::{Client, Url};
use serde_json::{Map, Value, json};

use super::defaults::{self, IMAGE_DETAIL, Names};
use super::faults::{ErrorBody, Fault, RetryPolicy, refusal};
use super::headers::Headers;
use super::task::{Question, Reply};
use super::{Parameters, ReplyFormat, Server, completion, http, non_blank, retry_after, truncation};
use crate::base::error::{Result, input_error};
use crate::base::limits::REPLY_BYTES;
use crate::files::credentials::drop_credentials;

const COMPLETIONS: &str = "/chat/completions";

pub(super) struct Connection {
    client: Client,
    url: Url,
    headers: Headers,
    model: String,
    parameters: Map<String, Value>,
    /// The defaults that the model has refused, and has answered without.
    refused_defaults: Mutex<Names>,
}

enum Response {
    Completion(Value),
    Refusal { status: u16, error_body: ErrorBody, wait: Option<Duration> },
}

/// The address of chat/completions. A bare host gets `/v1`, and any other base is taken as it is.
pub(super) fn endpoint(written: &str) -> Result<Url> {
    let url = Url::parse(written.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or_else(|| {
        input_error!(
            "the server's address must begin with http:// or https://, as in http://localhost:8000/v1.",
            "服务器地址必须以 http:// 或 https:// 开头，例如 http://localhost:8000/v1。"
        )
    })?;
    let is_secret = |name: &str| ["key", "token", "secret"].iter().any(|word| name.to_lowercase().contains(word));
    if !url.username().is_empty() || url.password().is_some() || url.query_pairs().any(|(name, _)| is_secret(&name)) {
        return Err(input_error!(
            "the address holds a password or a key. Take it out, and give it through the environment or the keychain.",
            "地址中含有密码或密钥。请将其移除，改用环境变量或钥匙串提供。"
        ));
    }
    let base = url.path().trim_end_matches('/').trim_end_matches(COMPLETIONS);
    let is_bare = base.is_empty() && !url.path().contains(COMPLETIONS);
    url.set_path(&format!("{}{COMPLETIONS}", if is_bare { "/v1" } else { base }));
    Ok(url)
}

impl Parameters {
    /// The fields of the request that the person gave. A null leaves that field out.
    fn fields(&self) -> Result<Map<String, Value>> {
        if let Some(name) = ["model", "messages", "stream", "n"].iter().find(|name| self.extra.contains_key(**name)) {
            return Err(input_error!(
                "Errata sets `{name}` itself. Leave it out.",
                "`{name}` 由 Errata 设置，请去掉它。"
            ));
        }
        let mut public = self.extra.clone();
        if !drop_credentials(&mut public).is_empty() {
            return Err(input_error!(
                "a parameter holds a key, and parameters are stored. Give it through the environment or the keychain.",
                "参数中含有密钥，而参数会被保存。请改用环境变量或钥匙串提供。"
            ));
        }
        let listed = [
            ("temperature", json!(self.temperature)),
            ("max_tokens", json!(self.max_tokens)),
            ("top_p", json!(self.top_p)),
            ("top_k", json!(self.top_k)),
            ("repetition_penalty", json!(self.repetition_penalty)),
            ("reasoning_effort", json!(non_blank(self.reasoning_effort.as_deref()))),
        ];
        let mut fields: Map<String, Value> = listed.into_iter().map(|(name, value)| (name.into(), value)).collect();
        fields.retain(|_, value| !value.is_null());
        // Both name the same limit, and the models that want the newer name refuse the older one.
        if public.contains_key("max_completion_tokens") {
            fields.insert("max_tokens".into(), Value::Null);
        }
        fields.extend(public);
        Ok(fields)
    }
}

impl Connection {
    pub fn new(server: &Server, model: &str) -> Result<Self> {
        let url = endpoint(&server.url)?;
        let parameters = server.parameters.fields()?;
        Ok(Self {
            client: crate::base::http::client_for(&url)?,
            headers: Headers::new(server)?,
            url,
            model: model.to_owned(),
            parameters,
            refused_defaults: Mutex::default(),
        })
    }

    /// Sends a question. If the server refuses one of Errata's defaults, the question is sent again without it. Later
    /// questions leave that default out only if this helped, since an error can name a field by chance.
    pub async fn ask(&self, question: &Question) -> Result<Reply, Fault> {
        let refused = || self.refused_defaults.lock().expect("names are only copied under the lock");
        let mut left_out = refused().clone();
        loop {
            match self.post(self.body(question, &left_out)).await? {
                Response::Completion(json) => {
                    refused().extend(left_out.iter().cloned());
                    return Ok(self.reply(question, left_out, &json));
                }
                Response::Refusal { status, error_body, wait } => {
                    let named = defaults::named_in(&error_body, self.defaults_sent(question, &left_out));
                    if named.is_empty() || !error_body.is_about_the_request(status) {
                        return Err(refusal(status, &error_body, wait));
                    }
                    left_out.extend(named);
                }
            }
        }
    }

    async fn post(&self, body: Value) -> Result<Response, Fault> {
        let request = self.client.post(self.url.clone()).headers(self.headers.map.clone()).body(body.to_string());
        let lost = |error| http::failure(&self.url, &error);
        let mut response = request.send().await.map_err(lost)?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(lost)? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > REPLY_BYTES {
                let megabytes = REPLY_BYTES >> 20;
                let error = input_error!("the reply is longer than {megabytes} MB.", "回复超过了 {megabytes} MB。");
                return Err(RetryPolicy::Skip.for_error(error));
            }
        }
        // A redirect is not followed. Its target stands in for the body, so that the error shows it.
        let body = match response.headers().get(LOCATION) {
            Some(target) if response.status().is_redirection() => target.as_bytes(),
            _ => &bytes,
        };
        let body = String::from_utf8_lossy(body).into_owned();
        let body = self.headers.without_secrets(body);
        let refused = |status, body: &str| {
            let wait = retry_after::requested(response.headers(), body);
            Ok(Response::Refusal { status, error_body: ErrorBody::read(body), wait })
        };
        if !response.status().is_success() {
            return refused(response.status().as_u16(), &body);
        }
        let json: Value = serde_json::from_str(&body).unwrap_or_default();
        // A relay that has already sent 200 can only report a failure in the body.
        let choice = &json["choices"][0];
        let error = [&json["error"], &choice["error"]].into_iter().find(|error| !error.is_null());
        if error.is_some() || !choice["message"].is_object() || choice["finish_reason"] == "error" {
            let code = error.and_then(|error| error["code"].as_u64()).filter(|code| (400..600).contains(code));
            let body = error.map_or(body, |error| json!({"error": error}).to_string());
            return refused(code.unwrap_or(200) as u16, &body);
        }
        Ok(Response::Completion(json))
    }

    fn parameters_of(&self, question: &Question, left_out: &Names) -> Map<String, Value> {
        let mut fields = defaults::for_question(question);
        fields.retain(|name, _| !left_out.contains(name));
        fields.extend(self.parameters.clone());
        fields.retain(|_, value| !value.is_null());
        fields
    }

    /// The fields of the request that the person did not give.
    fn defaults_sent(&self, question: &Question, left_out: &Names) -> Names {
        let sent = self.parameters_of(question, left_out).into_iter().map(|(name, _)| name);
        let detail = (!question.pictures.is_empty()).then(|| IMAGE_DETAIL.to_owned());
        sent.chain(detail).filter(|name| !self.parameters.contains_key(name) && !left_out.contains(name)).collect()
    }

    fn body(&self, question: &Question, left_out: &Names) -> Value {
        let mut content = json!(question.text);
        if !question.pictures.is_empty() {
            let part = |url| {
                let mut image = json!({"url": url});
                if !left_out.contains(IMAGE_DETAIL) {
                    image[IMAGE_DETAIL] = json!("high");
                }
                json!({"type": "image_url", "image_url": image})
            };
            let mut parts: Vec<Value> = question.pictures.iter().map(part).collect();
            if !question.text.is_empty() {
                let place = if question.image.is_none_or(|options| options.first) { parts.len() } else { 0 };
                parts.insert(place, json!({"type": "text", "text": question.text}));
            }
            content = parts.into();
        }
        let system = question.system.iter().map(|system| json!({"role": "system", "content": system}));
        let messages: Vec<Value> = system.chain([json!({"role": "user", "content": content})]).collect();
        let mut body = json!({"model": self.model, "messages": messages});
        match &question.format {
            (ReplyFormat::Text, _) => {}
            (ReplyFormat::JsonObject, _) => body["response_format"] = json!({"type": "json_object"}),
            (ReplyFormat::JsonSchema, schema) => {
                let schema = json!({"name": "answer", "strict": true, "schema": schema});
                body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
            }
        }
        for (name, value) in self.parameters_of(question, left_out) {
            body[name] = value;
        }
        body
    }

    fn reply(&self, question: &Question, left_out: Names, json: &Value) -> Reply {
        let mut asked_with = self.parameters_of(question, &left_out);
        if let Some(options) = question.image {
            if let Some(max_pixels) = options.max_pixels {
                asked_with.insert("max_pixels".into(), max_pixels.into());
            }
            if options.first {
                asked_with.insert("image_first".into(), true.into());
            }
        }
        let (format, _) = question.format;
        if format != ReplyFormat::Text {
            asked_with.insert("reply_format".into(), json!(format));
        }
        let mut reply = completion::read(json);
        reply.record.shift_insert(0, "request_parameters".into(), asked_with.into());
        reply.is_prompt_cut = truncation::is_prompt_cut(question, reply.tokens.prompt);
        reply.left_out = left_out.into_iter().collect();
        reply
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endpoint_is_given_as_a_base_or_in_full() {
        for (written, full) in [
            (" http://h:8000 ", "http://h:8000/v1/chat/completions"),
            ("http://h/v1/", "http://h/v1/chat/completions"),
            ("https://h/api/paas/v4", "https://h/api/paas/v4/chat/completions"),
            ("https://h/chat/completions", "https://h/chat/completions"),
            ("https://h/d/chat/completions/?api-version=1", "https://h/d/chat/completions?api-version=1"),
        ] {
            assert_eq!(endpoint(written).unwrap().as_str(), full);
        }
    }

    #[test]
    fn an_endpoint_that_is_not_http_or_holds_a_secret_is_refused() {
        for refused in ["", "localhost:8000", "file:///v1", "https://me:pw@h/v1", "https://h/v1?api_key=1"] {
            assert!(endpoint(refused).is_err(), "{refused}");
        }
    }
}
