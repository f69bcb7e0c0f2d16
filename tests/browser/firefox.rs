//! Headless Firefox, driven through Marionette.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Browser, PATIENCE, installed};

/// With port 0, Firefox takes a free one, and writes its number into the profile.
const PREFERENCES: &str =
    r#"user_pref("marionette.port", 0); user_pref("network.dns.disabled", true);"#;

pub struct Firefox {
    process: Child,
    stream: BufReader<TcpStream>,
    _profile: TempDir,
}

impl Firefox {
    pub fn start() -> Option<Self> {
        let (program, profile) = (installed(&["firefox-esr", "firefox"])?, TempDir::new().unwrap());
        std::fs::write(profile.path().join("user.js"), PREFERENCES).unwrap();
        let mut command = Command::new(program);
        command
            .args(["--headless", "--marionette", "--no-remote", "--profile"])
            .arg(profile.path());
        let process = command
            .env("HOME", profile.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (started, port_file) = (Instant::now(), profile.path().join("MarionetteActivePort"));
        let port: u16 = loop {
            if let Some(port) =
                std::fs::read_to_string(&port_file).ok().and_then(|it| it.trim().parse().ok())
            {
                break port;
            }
            assert!(started.elapsed() < PATIENCE, "Firefox did not start");
            std::thread::sleep(Duration::from_millis(50));
        };
        let stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut browser = Self { process, stream: BufReader::new(stream), _profile: profile };
        let _greeting = browser.receive();
        browser.call("NewSession", json!({}));
        browser.call("SetWindowRect", json!({"width": 1200, "height": 900}));
        Some(browser)
    }

    /// A message is its length, a colon and its JSON.
    fn receive(&mut self) -> Value {
        let mut length = Vec::new();
        self.stream.read_until(b':', &mut length).unwrap();
        let mut message =
            vec![0; String::from_utf8(length).unwrap().trim_end_matches(':').parse().unwrap()];
        self.stream.read_exact(&mut message).unwrap();
        serde_json::from_slice(&message).unwrap()
    }

    fn call(&mut self, command: &str, parameters: Value) -> Value {
        let message = json!([0, 1, format!("WebDriver:{command}"), parameters]).to_string();
        self.stream.get_mut().write_all(format!("{}:{message}", message.len()).as_bytes()).unwrap();
        let mut answer = self.receive();
        assert!(answer[2].is_null(), "{message}: {}", answer[2]);
        answer[3]["value"].take()
    }
}

impl Browser for Firefox {
    fn open(&mut self, file: &Path) {
        self.call("Navigate", json!({"url": format!("file://{}", file.display())}));
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        self.call("ExecuteScript", json!({"script": format!("return ({expression})"), "args": []}))
    }

    fn press(&mut self, point: &Value) {
        let [x, y] = [0, 1].map(|axis| point[axis].as_f64().unwrap() as i64);
        let steps = json!([{"type": "pointerMove", "x": x, "y": y}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]);
        self.call(
            "PerformActions",
            json!({"actions": [{"type": "pointer", "id": "mouse", "actions": steps}]}),
        );
    }

    fn print(&mut self) -> Value {
        self.call("Print", json!({"page": {"width": 21.0, "height": 29.7}}))
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
