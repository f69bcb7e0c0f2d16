//! The HTML report as a reader meets it, in headless Chromium.

#![cfg(unix)]

mod browser;
mod common;

use browser::Browser;
use common::{Folder, spec};
use serde_json::{Value, json};

const FOCAL_LENGTH: &str =
    "report specs/focal_length.pdt V0 V1 --tests specs/focal_length.csv --budget 30 -o r.html";

/// The text of what the last link led to, which must be in view.
fn arrival(browser: &mut Browser) -> String {
    let in_view = "{ const box = document.querySelector(':target').getBoundingClientRect();
        box.top >= 0 && box.top < innerHeight }";
    assert_eq!(browser.evaluate(in_view), true);
    browser.text(":target")
}

#[track_caller]
fn assert_sound(browser: &mut Browser) {
    let dead_links = "[...document.querySelectorAll('a')].map(link => link.getAttribute('href'))
        .filter(href => !document.getElementById(href.slice(1)))";
    assert_eq!(browser.evaluate(dead_links), json!([]));
    let repeated_ids = "[...document.querySelectorAll('[id]')]
        .filter(it => document.getElementById(it.id) != it).map(it => it.id)";
    assert_eq!(browser.evaluate(repeated_ids), json!([]));
    assert_eq!(browser.evaluate("document.querySelectorAll('script, img, iframe').length"), 0);
    assert_eq!(browser.complaints(), Vec::<&Value>::new());
    let requests = browser.requests();
    assert!(matches!(requests[..], [own] if own.ends_with("/r.html")), "{requests:?}");
}

#[test]
fn links_lead_from_the_heat_map_to_a_matrix_a_subdomain_the_source_and_a_test() {
    let Some(mut browser) = Browser::start("the report's links") else { return };
    let folder = Folder::new();
    folder.pdt(FOCAL_LENGTH).exits(0);
    browser.open(&folder.path("r.html"));
    assert!(browser.text(".panel:not(.optional)").starts_with("From V0 to V1 C/DC"));

    // Branch coverage from V2 to V3: its matrix, subdomains and source all start hidden.
    browser.click(".maps > :nth-child(2) tbody tr:nth-child(3) td:nth-of-type(4) a");
    assert!(arrival(&mut browser).starts_with("From V2 to V3 branch"));
    browser.click(":target thead a[href$=P1]");
    let subdomain = arrival(&mut browser);
    assert!(subdomain.starts_with("P1") && subdomain.contains("98T"), "{subdomain}");
    browser.click(":target .path a");
    assert!(arrival(&mut browser).contains("if r1 <= 0✓ || r2 <= 0✓"));
    browser.click(":target .mark");
    let goal = arrival(&mut browser);
    assert!(goal.contains("r1 <= 0") && goal.contains("✓ T1"), "{goal}");
    browser.click(":target td:nth-child(3) a");
    assert!(arrival(&mut browser).starts_with("T1\tkept"));
    browser.click(":target a");
    assert!(arrival(&mut browser).ends_with("T1"));

    browser.click(".flow a");
    assert!(arrival(&mut browser).starts_with("P1\tline"));
    assert_sound(&mut browser);
}

#[test]
fn the_page_suits_a_dark_screen_a_narrow_one_and_paper() {
    let Some(mut browser) = Browser::start("the report's layout") else { return };
    let folder = Folder::new();
    folder.pdt("report specs/loan.pdt --tests specs/loan.csv --budget 50% -o r.html").exits(0);
    browser.open(&folder.path("r.html"));
    for (media, scheme, background) in [
        ("screen", "dark", "rgb(20, 24, 29)"),
        ("print", "dark", "rgb(255, 255, 255)"),
        ("screen", "light", "rgb(255, 255, 255)"),
    ] {
        let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
        browser.call("Emulation.setEmulatedMedia", json!({"media": media, "features": features}));
        assert_eq!(browser.evaluate("getComputedStyle(document.body).backgroundColor"), background);
        let hides_source = "!document.querySelector('#source .line').checkVisibility()";
        assert_eq!(browser.evaluate(hides_source), media == "screen");
    }
    browser.resize(360);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    assert_sound(&mut browser);
}

#[test]
fn markup_in_names_messages_and_ids_stays_text() {
    let Some(mut browser) = Browser::start("the report's escaping") else { return };
    let (name, message) = ("</svg><img src=x>", "<script>console.log(1)</script> &amp;");
    let folder = spec(&format!(
        r#"spec "</title><i>it"
           input x: int in 0..9
           version "<u>old" {{ if x > 5 {{ error "{message}" }} }}
           version "{name}" {{ if x > 3 {{ error "{message}" }} }}"#
    ))
    .with("t.csv", "id,x\n\"\"\"><iframe>\",4\n");
    folder.pdt("report s.pdt --tests t.csv --budget 5 -o r.html").exits(0);
    browser.open(&folder.path("r.html"));
    assert_eq!(browser.text("h1"), format!("</title><i>it from <u>old to {name}"));
    assert_eq!(browser.evaluate("document.title"), format!("</title><i>it, from <u>old to {name}"));
    for place in ["#changes", "#source details[open]"] {
        let text = browser.text(place);
        assert!(text.contains(name) && text.contains(message), "{text}");
    }
    assert_eq!(browser.text(".suite tbody th"), "\"><iframe>");
    assert_sound(&mut browser);
}
