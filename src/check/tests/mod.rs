#[test]
fn focal() {
    let spec = super::spec(include_str!("../../../specs/focal_length.pdt"));
    let counts: Vec<_> = spec
        .versions
        .iter()
        .map(|v| {
            (
                v.program.decisions.len(),
                v.program.decisions.iter().map(|d| d.conditions.len()).sum::<usize>(),
            )
        })
        .collect();
    assert_eq!(counts, [(10, 12), (10, 15), (8, 11), (8, 11)]);
}
