//! The server of `bonduc gui`. The board itself is tested in browsers, by web/tests.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
};

use crate::home::{Home, assert_has};

const LOOK: &str = r#"{"request":"look","game":{"rules":"abapa","moves":"F"}}"#;

struct Server {
    process: Child,
    /// Such as `127.0.0.1:4825`.
    host: String,
}

impl Server {
    fn start(home: &Home, game: &str) -> Self {
        let mut command = home.command(&format!("gui {game} --port 0 --no-open"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let address = address.unwrap().unwrap();
        assert!(address.starts_with("http://127.0.0.1:"), "{address}");
        Self { process, host: address.split('/').nth(2).unwrap().to_owned() }
    }

    /// The whole response. `start` is the method and the path.
    fn send(&self, start: &str, headers: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let request =
            format!("{start} HTTP/1.0\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn ask(&self, start: &str, body: &str) -> String {
        self.send(start, &format!("Host: {}", self.host), body)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

#[test]
fn it_serves_the_app_the_engine_and_the_given_game_and_no_file() {
    let home = Home::new();
    home.write("game", "FfB");
    let server = Server::start(&home, "game");
    assert_has(&server.ask("GET /", ""), "<title>Bonduc</title>");
    assert_has(&server.ask("GET /api/given", ""), "1. F f 2. B");
    assert_has(&server.ask("POST /api/quick", LOOK), "4-4-4-4-4-0-5-5-5-5-4-4-0-0-N");
    assert_has(&server.ask("POST /api/quick", "{"), r#"{"error":"#);
    for path in ["/game", "/../game", &format!("/{}", home.path("game").display())] {
        assert_has(&server.ask(&format!("GET {path}"), ""), "404 Not Found");
    }
}

#[test]
fn it_refuses_other_host_names_and_other_sites() {
    let home = Home::new();
    let server = Server::start(&home, "");
    let (host, port) = (&server.host, server.host.split_once(':').unwrap().1);
    for (headers, status) in [
        (format!("Host: {host}\r\nOrigin: http://{host}"), "200 OK"),
        (format!("Host: localhost:{port}"), "200 OK"),
        (format!("Host: other.test:{port}"), "403 Forbidden"),
        (format!("Host: {host}\r\nOrigin: http://other.test"), "403 Forbidden"),
        (format!("Host: {host}\r\nOrigin: null"), "403 Forbidden"),
        (format!("Host: {host}\r\nSec-Fetch-Site: same-site"), "403 Forbidden"),
    ] {
        assert_has(&server.send("POST /api/quick", &headers, LOOK), status);
    }
    let link = format!("Host: {host}\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document");
    assert_has(&server.send("GET /", &link, ""), "200 OK");
    assert_has(&server.send("GET /api/pulse", &link, ""), "403 Forbidden");
}

#[test]
fn it_names_a_bad_game_and_a_port_that_is_taken() {
    let home = Home::new();
    home.refuses("gui FfF --port 0 --no-open", "the pit is empty");
    let server = Server::start(&home, "");
    let port = server.host.split_once(':').unwrap().1;
    home.refuses(&format!("gui --port {port} --no-open"), "choose another port");
}
