//! The HTML report as a reader meets it, in headless Chromium and Firefox.

#![cfg(unix)]
// A helper that fails should fail its test.
#![allow(clippy::unwrap_used)]

mod browser;
mod common;

use std::process::Command;
use std::sync::LazyLock;

use browser::{Browser, Chromium, Firefox, installed};
use common::{Folder, Run, spec};
use regex::Regex;
use serde_json::{Value, json};

const FOCAL_LENGTH: &str =
    "report specs/focal_length.pdt V0 V1 --tests specs/focal_length.csv --budget 30 -o r.html";

const VALVE: &str = "report specs/valve/valve.pdt --tests specs/valve/tests.csv --mutants --strength 1 \
    --justifications specs/valve/justifications.csv --requirements specs/valve/requirements.csv -o r.html";

static LOAN: LazyLock<String> = LazyLock::new(|| {
    common::pdt("report specs/loan.pdt --tests specs/loan.csv --history specs/loan.history.csv --budget 22%").exits(0).stdout
});

fn loan() -> Folder {
    Folder::new().with("r.html", &*LOAN)
}

/// The text of what the last link led to, which must be in view.
fn arrival(browser: &mut impl Browser) -> String {
    assert!(browser.is_in_view(":target"));
    browser.text(":target")
}

/// The addresses of the heat maps' squares that have a frame.
fn framed(browser: &mut impl Browser) -> Value {
    browser.evaluate(
        "[...document.querySelectorAll('.heat td:has(a)')]
        .filter(it => getComputedStyle(it).outlineWidth != '0px').map(it => it.firstChild.hash)",
    )
}

#[track_caller]
fn assert_sound(browser: &mut Chromium) {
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

/// From the heat map to a matrix, a subdomain, the source and a test, and back by the same way.
fn follow_links(browser: &mut impl Browser) {
    let folder = Folder::new();
    folder.pdt(FOCAL_LENGTH).exits(0);
    browser.open(&folder.path("r.html"));
    assert!(browser.text(".panel:not(.optional)").starts_with("From V0 to V1 C/DC"));
    assert_eq!(framed(browser), json!(["#c0-v0-v1"]));

    // Branch coverage from V2 to V3: its matrix, subdomains and source all start hidden.
    browser.click(".maps > :nth-child(2) tbody tr:nth-child(3) td:nth-of-type(4) a");
    assert!(arrival(browser).starts_with("From V2 to V3 branch"));
    assert_eq!(framed(browser), json!(["#c1-v2-v3"]));
    browser.click(":target thead a[href$=P1]");
    let subdomain = arrival(browser);
    assert!(subdomain.starts_with("P1") && subdomain.contains("98T"), "{subdomain}");
    browser.click(":target .path a");
    assert!(arrival(browser).contains("if r1 <= 0✓ || r2 <= 0✓"));
    browser.click(":target .mark");
    let goal = arrival(browser);
    assert!(goal.contains("r1 <= 0") && goal.contains("✓ T1"), "{goal}");
    browser.click(":target td:nth-child(3) a");
    assert!(arrival(browser).starts_with("T1\tkept"));
    browser.click(":target a");
    assert!(arrival(browser).ends_with("T1"));
    for earlier in ["T1", "r1 <= 0", "if r1 <= 0", "98T"] {
        browser.back();
        assert!(arrival(browser).contains(earlier), "{earlier}");
    }

    browser.click(".flow a");
    assert!(arrival(browser).starts_with("P1\tline"));
}

/// Back must find the very row whose link was followed, far down a long table.
fn return_to_rows(browser: &mut impl Browser) {
    let folder = loan();
    browser.open(&folder.path("r.html"));
    for (link, target) in [
        ("#source .fold[open] + div .goals tr:nth-child(70) td:nth-child(3) a", "L"),
        (".suite tr:nth-child(60) [data-name=Subdomain] a", "P"),
        ("#plan h3 + p + .scroll tr:last-child a", "L"),
    ] {
        browser.click(link);
        assert!(arrival(browser).starts_with(target) && !browser.is_in_view(link), "{link}");
        browser.back();
        assert!(browser.is_in_view(link), "{link}");
    }
}

/// The printout's words, after a check that none is set under 8 pt.
fn printout(browser: &mut impl Browser, folder: &Folder) -> String {
    browser.open(&folder.path("r.html"));
    browser.save_printout(&folder.path("r.pdf"));
    let read = |program: &str, flags: &str| {
        Run::of(Command::new(program).args(flags.split(' ')).current_dir(folder.path("")))
            .exits(0)
            .stdout
    };
    let fonts = read("pdftohtml", "-xml -stdout -i -zoom 3 r.pdf");
    let size = Regex::new(r#"<fontspec id="\d+" size="(\d+)""#).unwrap();
    let least = size
        .captures_iter(&fonts)
        .map(|it| it[1].parse::<f64>().unwrap() / 3.0)
        .reduce(f64::min)
        .unwrap();
    assert!(least >= 8.0, "{least} pt");
    read("pdftotext", "-layout r.pdf -").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn print_everything(browser: &mut impl Browser) {
    if installed(&["pdftohtml"]).is_none() {
        return;
    }
    let words = printout(browser, &loan());
    // Each of these starts folded away on a screen, or is the last row of its table.
    for phrase in [
        "P77 line",
        "version v1 {",
        "input guarantor",
        "39 conditions cut cells",
        "L70 added",
        "L32 kept",
    ] {
        assert!(words.contains(phrase), "no {phrase:?} in:\n{words}");
    }
    assert_eq!(words.matches(" goals in ").count(), 3);
    let folder = Folder::new();
    folder.pdt(VALVE).exits(0);
    let words = printout(browser, &folder);
    for phrase in [
        "11 surviving mutants",
        "40 killed mutants",
        "body.415ee1.true",
        "Close within two seconds",
        "2 of 2 choices",
    ] {
        assert!(words.contains(phrase), "no {phrase:?} in:\n{words}");
    }
}

#[test]
fn links_work_in_chromium() {
    let Some(mut browser) = Chromium::start() else { return };
    follow_links(&mut browser);
    assert_sound(&mut browser);
    return_to_rows(&mut browser);
}

#[test]
fn links_work_in_firefox() {
    let Some(mut browser) = Firefox::start() else { return };
    follow_links(&mut browser);
    return_to_rows(&mut browser);
}

#[test]
fn chromium_prints_all_the_evidence_at_8_pt_or_more() {
    Chromium::start().iter_mut().for_each(print_everything);
}

#[test]
fn firefox_prints_all_the_evidence_at_8_pt_or_more() {
    Firefox::start().iter_mut().for_each(print_everything);
}

#[test]
fn the_page_suits_a_dark_screen_a_narrow_one_and_paper() {
    let Some(mut browser) = Chromium::start() else { return };
    let folder = loan();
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
    let hidden = "[...document.querySelectorAll('.suite .expected')].filter(it => it.getBoundingClientRect().right > innerWidth).length";
    assert_eq!(browser.evaluate(hidden), 0);
    assert_eq!(browser.text(".suite .expected"), "6.90, review=false");
    assert_sound(&mut browser);
}

#[test]
fn markup_in_names_messages_and_ids_stays_text() {
    let Some(mut browser) = Chromium::start() else { return };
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
    for place in ["#changes", "#source"] {
        let text = browser.text(place);
        assert!(text.contains(name) && text.contains(message), "{text}");
    }
    assert_eq!(browser.text(".suite tbody th"), "\"><iframe>");
    assert_sound(&mut browser);
}
