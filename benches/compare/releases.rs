//! Plain `analyze` on the shapes that real programs have.

use std::path::Path;

use anyhow::{Result, ensure};
use fastrand::Rng;

use crate::bench::{Bench, heading};
use crate::workloads::lines;

const SPECS: [&str; 4] = ["focal_length", "loan", "door_controller", "meter_frame"];

/// Each alarm has an input of its own. The new version moves one limit.
fn alarms(count: usize) -> String {
    let inputs = lines(count, |at| format!("input x{at}: int in 0..=100"));
    let code = lines(count, |at| match at == count / 2 {
        true => format!("if x{at} > LIMIT {{ n += 1 }}"),
        false => format!("if x{at} > 50 {{ n += 1 }}"),
    });
    format!(
        "{inputs}const LIMIT = 50\nversion old {{ let n = 0\n{code} return n }}\n\
         version new like old {{ const LIMIT = 60 }}"
    )
}

/// The first rule that fits gives the price. The new version changes one price.
fn rule_table(count: usize) -> String {
    let mut rng = Rng::with_seed(1);
    let rules = lines(count, |at| {
        let (zone, class, kg) = (rng.u8(..20), rng.u8(..5), rng.u16(1..900));
        let price = if at == count / 4 { "PRICE".to_owned() } else { at.to_string() };
        format!("if zone == {zone} && class == {class} && kg <= {kg} {{ return {price} }}")
    });
    format!(
        "input zone: int in 0..20\ninput class: int in 0..5\ninput kg: int in 1..=1000\n\
         const PRICE = 5000\nversion old {{\n{rules} return -1 }}\n\
         version new like old {{ const PRICE = 6000 }}"
    )
}

/// Each reading earns points by its band, and the total decides. The new version moves one band.
fn score(count: usize) -> String {
    let inputs = lines(count, |at| format!("input x{at}: int in 0..=200"));
    let points = lines(count, |at| {
        let high = if at == 0 { "HIGH" } else { "130" };
        format!(
            "if x{at} <= 40 {{ n += 3 }} else if x{at} <= 50 {{ n += 1 }} \
             else if x{at} > {high} {{ n += 3 }} else if x{at} > 110 {{ n += 2 }}"
        )
    });
    format!(
        "{inputs}const HIGH = 130\nversion old {{ let n = 0\n{points}\
         if n >= 7 {{ return 2 }} if n >= 5 {{ return 1 }} return 0 }}\n\
         version new like old {{ const HIGH = 135 }}"
    )
}

/// A price list whose every product multiplies and rounds. The new version changes the tax.
fn invoices(count: usize) -> String {
    let products = lines(count, |at| {
        format!(
            "if product == {at} {{
                let net = round(price * count * (1 - rebate), 2)
                if net > {} {{ net = round(net * 0.9{}, 2) }}
                if net / count > {} {{ error \"too dear\" }}
                return round(net * (1 + TAX), 2)
            }}",
            100 * (1 + at % 7),
            at % 10,
            50 * (1 + at % 9)
        )
    });
    format!(
        "input product: int in 0..={count}\ninput count: int in 1..=500\n\
         input price: decimal(2) in 0.01..=999.99\ninput rebate: decimal(2) in 0..=0.5\n\
         const TAX = 0.19\nversion old {{\n{products} return 0 }}\n\
         version new like old {{ const TAX = 0.2 }}"
    )
}

const CONTROLLER: &str = "
input wanted, seen: f32 in 0..=200
input stored: f32 in -50..=50
input step: f32 in 0.001..=0.1
const CAP: f32 = 50
version old {
    let sum = stored + (wanted - seen) * step
    if sum > CAP { sum = CAP } else if sum < -CAP { sum = -CAP }
    let drive = 2 * (wanted - seen) + sum / 2
    if drive > 100 { drive = 100 } else if drive < 0 { drive = 0 }
    return drive
}
version new like old { const CAP: f32 = 40 }";

pub fn analyzed(bench: &Bench) -> Result<()> {
    let columns = ["Spec", "Time, memory", "Subdomains", "Tests added", "With `--minimal`"];
    heading("Plain `analyze`", &columns);
    let specs = Path::new(env!("CARGO_MANIFEST_DIR")).join("specs");
    let mut rows = SPECS.map(|name| (format!("`specs/{name}.pdt`"), None, name)).to_vec();
    let made_up = [
        ("100 `if`s in a row", alarms(100)),
        ("1,000 `if`s in a row", alarms(1_000)),
        ("A score of 7 readings", score(7)),
        ("A table of 300 rules", rule_table(300)),
        ("100 products priced in decimals", invoices(100)),
        ("A controller in floats", CONTROLLER.to_owned()),
    ];
    rows.extend(made_up.map(|(name, text)| (name.to_owned(), Some(text), "s")));
    bench.write("calendar.pdt", std::fs::read(specs.join("calendar.pdt"))?)?;
    for (name, text, file) in
        rows.into_iter().filter(|row| bench.wants(&format!("analyze {}", row.0)))
    {
        let read = || std::fs::read_to_string(specs.join(format!("{file}.pdt")));
        bench.write("s.pdt", text.map_or_else(read, Ok)?)?;
        let minimal = bench.pdt("analyze s.pdt --minimal")?.field("refine")?;
        let measure = bench.pdt("analyze s.pdt")?;
        let refine = measure.field("refine")?;
        ensure!(
            refine["after"]["min"] == 1.0 && refine["goals"]["missed"] == 0,
            "{name} falls short"
        );
        let [added, least] = [&refine, &minimal].map(|it| &it["impact"]["added"]);
        println!("| {name} | {measure} | {} | {added} | {least} |", refine["before"]["subdomains"]);
    }
    Ok(())
}
