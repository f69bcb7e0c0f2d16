//! Made-up specs, suites and histories of any size.

use fastrand::Rng;

pub fn lines(count: usize, line: impl FnMut(usize) -> String) -> String {
    (0..count).map(line).map(|line| line + "\n").collect()
}

fn joined(count: usize, separator: &str, part: impl FnMut(usize) -> String) -> String {
    (0..count).map(part).collect::<Vec<_>>().join(separator)
}

fn inputs(count: usize, ty: &str) -> String {
    lines(count, |at| format!("input x{at}: {ty}"))
}

fn or_of_pairs(pairs: usize) -> String {
    joined(pairs, " || ", |at| format!("(x{} && x{})", 2 * at, 2 * at + 1))
}

pub fn one_decision(conditions: usize) -> String {
    format!("{}version v {{ return {} }}", inputs(conditions, "bool"), or_of_pairs(conditions / 2))
}

pub fn one_decision_in_c(conditions: usize) -> String {
    let parameters = joined(conditions, ", ", |at| format!("_Bool x{at}"));
    format!("int f({parameters}) {{ if ({}) return 1; return 0; }}\n", or_of_pairs(conditions / 2))
}

pub fn ifs_in_a_row(count: usize) -> String {
    let code = lines(count, |at| {
        format!("if x{} > 0 && (x{} < 5 || x{} == 7) {{ n += 1 }}", 3 * at, 3 * at + 1, 3 * at + 2)
    });
    format!("{}version v {{ let n = 0\n{code} return n }}", inputs(3 * count, "int"))
}

fn three_way(at: usize, right: &str) -> String {
    format!(
        "category c{at} {{ less: x{at} < {right}, equal: x{at} == {right}, more: x{at} > {right} }}"
    )
}

/// How many inputs the versions of [`categories`] read, spread over all.
const READ: usize = 10;

/// The old version leaves at the first negative input, the new one at the last that is zero.
pub fn categories(count: usize) -> String {
    let read = |at: usize| at * count / READ;
    let old = lines(READ, |at| format!("if x{} < 0 {{ return }}", read(at)));
    let new = lines(READ, |at| format!("if x{} == 0 {{ return }}", read(READ - 1 - at)));
    format!(
        "{}{}version old {{ {old} }} version new {{ {new} }}",
        inputs(count, "int"),
        lines(count, |at| three_way(at, "0"))
    )
}

/// What the versions of [`categories`] do, for at most [`READ`] inputs.
pub fn subdomain_of(values: &[i64], is_new: bool) -> usize {
    let found = if is_new {
        values.iter().rposition(|&x| x == 0)
    } else {
        values.iter().position(|&x| x < 0)
    };
    found.unwrap_or(READ)
}

/// Each version leaves at the first input over a threshold. The new threshold is no category's.
pub fn cut_categories(count: usize) -> String {
    let [old, new] =
        [0, 5].map(|limit| lines(count, |at| format!("if x{at} > {limit} {{ return }}")));
    let categories = lines(count, |at| three_way(at, "0"));
    format!("{}{categories}version old {{ {old} }} version new {{ {new} }}", inputs(count, "int"))
}

/// One input of type `int` or `string`, held against each of some values.
pub fn equalities(ty: &str, count: usize) -> String {
    let quote = if ty == "string" { "\"" } else { "" };
    let code = lines(count, |at| format!("if x0 == {quote}{}{quote} {{ return {at} }}", 3 * at));
    format!("{}version v {{ {code} return -1 }}", inputs(1, ty))
}

pub fn chain(links: usize, ty: &str) -> String {
    inputs(links + 1, ty) + &lines(links, |at| three_way(at, &format!("x{}", at + 1)))
}

/// Each input goes through ten bands, so there are 10 to the power of `count` subdomains. The new
/// version moves every threshold of the first input, and one of the last.
pub fn bands(count: usize) -> String {
    let version = |name: &str, moved: usize| {
        let ladder = |input: usize| {
            let threshold = |band: usize| {
                10 * band + if input == 0 || input + 1 == count && band == 4 { moved } else { 0 }
            };
            joined(9, " else ", |band| {
                format!("if x{input} < {} {{ fee += {} }}", threshold(band), band + 1)
            })
        };
        format!("version {name} {{ let fee = 0\n{} return fee }}\n", lines(count, ladder))
    };
    let category = |at: usize| {
        format!("category c{at} {{ low: x{at} < 20, middle: x{at} in 20..60, high: otherwise }}")
    };
    inputs(count, "int") + &lines(count, category) + &version("old", 0) + &version("new", 3)
}

/// One ladder of thresholds for the sum of the inputs. The new version moves them all.
pub fn ladder(count: usize, subdomains: usize) -> String {
    let sum = joined(count, " + ", |at| format!("x{at}"));
    let version = |name: &str, moved: usize| {
        let rung = |at: usize| format!("if {sum} < {} {{ return {at} }}", 10 * at + moved);
        format!("version {name} {{ {} return -1 }}\n", lines(subdomains - 1, rung))
    };
    inputs(count, "int") + &version("old", 0) + &version("new", 3)
}

/// The thresholds of [`ladder`] for one input, searched by halves.
pub fn tree(subdomains: usize) -> String {
    fn search(range: std::ops::Range<usize>, moved: usize) -> String {
        if range.len() == 1 {
            return format!("return {}", range.start);
        }
        let middle = range.start.midpoint(range.end);
        let [below, above] = [range.start..middle, middle..range.end].map(|it| search(it, moved));
        format!("if x0 < {} {{ {below} }} else {{ {above} }}", 10 * middle + moved)
    }
    let [old, new] = [0, 3].map(|moved| search(0..subdomains, moved));
    format!("{}version old {{ {old} }} version new {{ {new} }}", inputs(1, "int"))
}

/// Each decision compares an input with the next, so all are tied, in 2 to the power of `count`
/// subdomains.
pub fn tied(count: usize) -> String {
    let version = |name: &str, moved: usize| {
        let code = lines(count, |at| {
            format!(
                "if x{at} + {} < x{} {{ n += 1 }}",
                if at == count / 2 { moved } else { 0 },
                at + 1
            )
        });
        format!("version {name} {{ let n = 0\n{code} return n }}\n")
    };
    inputs(count + 1, "int") + &version("old", 0) + &version("new", 3)
}

/// Tests for `ifs_in_a_row(4)`.
pub fn suite(tests: usize) -> String {
    let mut rng = Rng::with_seed(1);
    let rows =
        lines(tests, |at| format!("T{at},{}", joined(12, ",", |_| rng.i32(-5..15).to_string())));
    format!("id,{}\n{rows}", joined(12, ",", |at| format!("x{at}")))
}

/// A suite to plan, and a budget of a quarter of its cost.
pub fn plan(tests: usize, prerequisites: usize) -> (String, u64) {
    let mut rng = Rng::with_seed((tests + prerequisites) as u64);
    let mut requires = vec![Vec::new(); tests];
    for _ in 0..prerequisites {
        let test = rng.usize(1..tests);
        requires[test].push(format!("t{}", rng.usize(..test)));
    }
    let costs: Vec<u64> = (0..tests).map(|_| rng.u64(1..=1000)).collect();
    let rows = lines(tests, |at| {
        format!("t{at},{},{},{}", rng.u32(1..=1000), costs[at], requires[at].join(" "))
    });
    (format!("id,worth,cost,requires\n{rows}"), costs.iter().sum::<u64>() / 4)
}

/// 5,000 tests in each build.
pub fn log(runs: usize) -> String {
    let mut rng = Rng::with_seed(2);
    let run = |at: usize| {
        let verdict = if rng.u8(..50) == 0 { "fail" } else { "pass" };
        format!(
            "suite{}::test_{},{},{verdict},{}.{:03}",
            at % 50,
            at % 5_000,
            at / 5_000,
            rng.u8(..20),
            rng.u16(..1000)
        )
    };
    "test,build,verdict,duration (s)\n".to_owned() + &lines(runs, run)
}
