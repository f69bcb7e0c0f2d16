//! Completes a two-test suite to MC/DC, and prints it as CSV.

const SPEC: &str = "
input armed, door_open, motion: bool
version v1 { return armed && (door_open || motion) }
";

const SUITE: &str = "\
id,armed,door_open,motion,expected
quiet,true,false,false,false
burglar,true,true,false,true
";

fn main() -> Result<(), pdt::Error> {
    let mut options = pdt::Options::default();
    options.criterion = Some(pdt::Criterion::Mcdc);
    options.minimal = true;
    let spec = pdt::Spec::parse("alarm.pdt", SPEC)?;
    let suite = pdt::Suite::new("alarm.csv", SUITE);
    print!("{}", spec.analysis(options)?.generate("v1", Some(&suite))?.to_csv());
    Ok(())
}
