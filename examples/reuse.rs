//! Prints how far the tests of each version of FocalLength serve the next.

fn main() -> Result<(), pdt::Error> {
    let spec = pdt::Spec::parse("focal_length.pdt", include_str!("../specs/focal_length.pdt"))?;
    let versions: Vec<&str> = spec.versions().collect();
    let mut analysis = spec.analysis(pdt::Options::default())?;
    for step in versions.windows(2) {
        for pair in analysis.reuse(step[0], step[1])?.pairs {
            let (lowest, new_tests) = (pair.min * 100.0, pair.expected_new_tests);
            println!(
                "{} to {}: at least {lowest}% reusable, {new_tests} new tests expected",
                pair.from, pair.to
            );
        }
    }
    Ok(())
}
