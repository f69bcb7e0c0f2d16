//! What the tests do in a browser, whichever it is.

#![allow(clippy::unwrap_used, clippy::expect_used)]

mod chromium;
mod firefox;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::Engine;
use serde_json::{Value, json};

pub use chromium::Chromium;
pub use firefox::Firefox;

/// Set where a missing program must fail the test.
const REQUIRED: &str = "PDT_REQUIRE_BROWSER";
/// Only so that a browser that hangs fails the test.
const PATIENCE: Duration = Duration::from_secs(120);

/// The first of these programs on the path. `None`, after saying so, if there is none.
pub fn installed(names: &[&str]) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut candidates =
        names.iter().flat_map(|name| std::env::split_paths(&path).map(move |it| it.join(name)));
    let found = candidates.find(|file| file.is_file());
    if found.is_none() {
        assert!(
            std::env::var_os(REQUIRED).is_none(),
            "{REQUIRED} is set, and PATH has no {}",
            names[0]
        );
        // Unlike `eprintln!`, this gets past the test harness.
        let _ =
            writeln!(std::io::stderr(), "SKIPPED a test of the report: no {} on PATH", names[0]);
    }
    found
}

pub trait Browser {
    fn open(&mut self, file: &Path);

    /// The value of an expression of JavaScript, or of the promise that it gives.
    fn evaluate(&mut self, expression: &str) -> Value;

    /// Clicks at `[x, y]` in the window.
    fn press(&mut self, point: &Value);

    /// The page as a PDF on A4, in base 64.
    fn print(&mut self) -> Value;

    /// The value of an expression about `it`, the first element that matches.
    fn about(&mut self, selector: &str, expression: &str) -> Value {
        self.evaluate(&format!(
            "(it => ({expression}))(document.querySelector({}))",
            json!(selector)
        ))
    }

    /// The text of the first element that matches, which must be visible.
    fn text(&mut self, selector: &str) -> String {
        assert_eq!(self.about(selector, "it.checkVisibility()"), true, "{selector}");
        self.about(selector, "it.innerText").as_str().unwrap().to_owned()
    }

    fn is_in_view(&mut self, selector: &str) -> bool {
        let is_within = "box => box.height > 0 && box.top >= 0 && box.top < innerHeight";
        self.about(selector, &format!("({is_within})(it.getBoundingClientRect())")) == true
    }

    /// Clicks with the mouse, so a link that is hidden or covered does not work.
    fn click(&mut self, selector: &str) {
        self.about(selector, "it.scrollIntoView({block: 'center', inline: 'center'}), 0");
        self.settle();
        let point = self.about(
            selector,
            "(box => [box.x + box.width / 2, box.y + box.height / 2])(it.getClientRects()[0])",
        );
        self.press(&point);
        self.settle();
    }

    fn back(&mut self) {
        self.evaluate("new Promise(done => { window.addEventListener('hashchange', () => done(0), {once: true}); history.back() })");
        self.settle();
    }

    fn settle(&mut self) {
        self.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(0))))");
    }

    fn save_printout(&mut self, file: &Path) {
        let pdf = base64::prelude::BASE64_STANDARD.decode(self.print().as_str().unwrap());
        std::fs::write(file, pdf.unwrap()).unwrap();
    }
}
