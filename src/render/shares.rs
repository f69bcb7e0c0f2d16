//! Formats shares and probabilities as percentages.

/// Up to three significant digits. Only exactly 1 is shown as 100%, and only exactly 0 as 0%.
pub(crate) fn percent(share: f64) -> String {
    let value = share * 100.0;
    match value {
        _ if share == 0.0 || share == 1.0 => format!("{value}%"),
        ..0.01 => "<0.01%".into(),
        99.9.. => ">99.9%".into(),
        _ => {
            let text = if value < 10.0 { format!("{value:.2}") } else { format!("{value:.1}") };
            format!("{}%", text.trim_end_matches('0').trim_end_matches('.'))
        }
    }
}

/// A probability, marked as an estimate if it has an `interval`. An estimate very near 0 or 1 is
/// shown as a bound from that interval.
pub(crate) fn chance(probability: f64, interval: Option<[f64; 2]>) -> String {
    let bound = |sign: char, share: f64| {
        format!("{sign}{}", percent(share.min(0.9999)).trim_start_matches(['<', '>']))
    };
    match interval {
        None => percent(probability),
        Some([0.0, 1.0]) => "?".into(),
        Some([_, high]) if probability < 1e-4 => bound('<', high),
        Some([low, _]) if probability >= 0.999 => bound('>', low),
        Some(_) => format!("≈{}", percent(probability)),
    }
}

#[cfg(test)]
mod tests {
    use super::{chance, percent};

    #[test]
    fn an_estimate_says_no_more_than_is_known() {
        let known = [
            (0.25, [0.2, 0.3]),
            (1e-9, [0.0, 0.04]),
            (0.9999, [0.96, 1.0]),
            (0.5, [0.0, 1.0]),
            (0.9999, [1.0, 1.0]),
        ];
        let shown = known.map(|(probability, interval)| chance(probability, Some(interval)));
        assert_eq!(shown, ["≈25%", "<4%", ">96%", "?", ">99.9%"]);
    }

    #[test]
    fn only_certainty_reads_as_all_or_nothing() {
        let shares = [0.0, 1e-300, 0.0625, 1.0 / 6.0, 0.1, 0.5, 0.9996, 1f64.next_down(), 1.0];
        assert_eq!(
            shares.map(percent),
            ["0%", "<0.01%", "6.25%", "16.7%", "10%", "50%", ">99.9%", ">99.9%", "100%"]
        );
    }
}
