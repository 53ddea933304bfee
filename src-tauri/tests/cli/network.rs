//! Proxies and certificates, which a job takes from its environment. Every server here is a mock on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Output;
use std::thread::JoinHandle;

use serde_json::json;

use crate::shell::Shell;

/// Serves one connection on loopback, and returns the address.
fn serve_once<T: Send + 'static>(serve: impl FnOnce(TcpStream) -> T + Send + 'static) -> (String, JoinHandle<T>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    (listener.local_addr().unwrap().to_string(), std::thread::spawn(move || serve(listener.accept().unwrap().0)))
}

fn read_bytes(stream: &mut impl Read, count: usize) -> Vec<u8> {
    let mut bytes = vec![0; count];
    stream.read_exact(&mut bytes).unwrap();
    bytes
}

fn answer_chat(mut stream: TcpStream) {
    let mut reader = BufReader::new(&stream);
    let head: Vec<String> = (&mut reader).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    read_bytes(&mut reader, length.parse().unwrap());
    let body = json!({"choices": [{"message": {"content": "read"}, "finish_reason": "stop"}]}).to_string();
    write!(stream, "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
}

/// Acts as a SOCKS5 proxy and as the server behind it, and returns the host that was asked for.
fn answer_through_socks(mut stream: TcpStream) -> String {
    let methods = read_bytes(&mut stream, 2)[1];
    read_bytes(&mut stream, methods.into());
    stream.write_all(&[5, 0]).unwrap();
    let host_length = read_bytes(&mut stream, 5)[4];
    let host = read_bytes(&mut stream, host_length.into());
    let _port = read_bytes(&mut stream, 2);
    stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
    answer_chat(stream);
    String::from_utf8(host).unwrap()
}

fn predict(url: &str, environment: &[(&str, &str)]) -> Output {
    let shell = Shell::with_demo();
    let arguments = ["predict", "w.errata", "new", "--model", "m", "--filter", "id:s001", "--url", url];
    let mut command = shell.command(&arguments);
    for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
        command.env_remove(name).env_remove(name.to_uppercase());
    }
    command.envs(environment.iter().copied()).output().unwrap()
}

const NO_CERTIFICATES: [(&str, &str); 2] = [("SSL_CERT_FILE", "/dev/null"), ("SSL_CERT_DIR", "none")];

#[test]
fn a_socks_proxy_carries_the_request() {
    let (proxy, asked_for) = serve_once(answer_through_socks);
    let output = predict("http://model.invalid/v1", &[("ALL_PROXY", &format!("socks5h://{proxy}"))]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(asked_for.join().unwrap(), "model.invalid");
}

#[test]
fn plain_http_needs_no_certificates() {
    let (server, _) = serve_once(answer_chat);
    let output = predict(&format!("http://{server}"), &NO_CERTIFICATES);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn https_with_no_certificates_names_the_variable() {
    let (server, _) = serve_once(drop);
    let output = predict(&format!("https://{server}"), &NO_CERTIFICATES);
    assert!(String::from_utf8_lossy(&output.stderr).contains("SSL_CERT_FILE"));
}
