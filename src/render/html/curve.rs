//! The plan, and what other budgets would buy.

use maud::{Markup, html};

use super::links::Links;
use super::prose;
use crate::diagnostic::counted;
use crate::report::page::{CurvePoint, Page, Planning};
use crate::report::{Amount, PlanBaseline, PlanStatus};

const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 260.0;
const LEFT: f64 = 56.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = HEIGHT - 42.0;

pub(super) fn section(page: &Page, links: &Links) -> Markup {
    let Some(planning) = &page.planning else {
        return prose::absent(
            "No budget was given, so run every test that applies. `--budget` makes a plan.",
        );
    };
    let Planning { plan, curve } = planning;
    let target = plan.coverage.as_ref().map(|coverage| format!("{}s reached", coverage.target));
    let is_proved = curve.iter().all(|point| point.status == PlanStatus::Optimal);
    let best = if is_proved { "optimal" } else { "best found" };
    html! {
        (prose::described(links, |document| plan.describe_under(document, "Plan")))
        @if !curve.is_empty() {
            h3 { "Worth against budget" }
            figure {
                .charts {
                    (chart(planning, "worth", |choice| choice.worth.to_f64()))
                    @if let Some(target) = &target {
                        (chart(planning, target, |choice| choice.reached.unwrap_or(0) as f64))
                    }
                }
                figcaption {
                    "Solid with dots: the " (best) " plan. Dashed with squares: the greedy plan."
                    @if !is_proved { " A hollow dot is not proved optimal." }
                    " Only the marked budgets were planned. Coverage comes before worth, so the \
                    greedy plan can be worth more where it covers less."
                }
            }
            p { "The best plan and the greedy one for " (counted(curve.len(), "budget")) ". This report's is in bold." }
            (table(curve, &plan.budget, &plan.unit))
        }
    }
}

fn table(curve: &[CurvePoint], asked: &Amount, unit: &str) -> Markup {
    html! {
        .scroll { table {
            thead { tr {
                th.number { "Budget (" (unit) ")" } th { "Plan" }
                @for name in ["Worth", "Reached", "Greedy worth", "Greedy reached"] {
                    th.number { (name) }
                }
            } }
            tbody { @for point in curve { tr.asked[point.budget == *asked] {
                td.number { (point.budget.short()) }
                td { (if point.status == PlanStatus::Optimal { "optimal" } else { "best found" }) }
                @for choice in [&point.best, &point.greedy] {
                    td.number { (choice.worth.short()) }
                    td.number { @if let Some(reached) = choice.reached { (reached) } }
                }
            } } }
        } }
    }
}

/// Evenly spaced round values from 0 to at least `most`, in about five steps.
fn ticks(most: f64) -> Vec<f64> {
    let most = if most.is_normal() { most } else { 1.0 };
    let magnitude = 10f64.powf((most / 5.0).log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|step| step * magnitude);
    let step = steps.into_iter().find(|step| step * 5.0 >= most).unwrap_or(10.0 * magnitude);
    (0..=((most / step).ceil() as usize).clamp(1, 6)).map(|at| at as f64 * step).collect()
}

fn label(value: f64) -> String {
    if value != 0.0 && !(1e-3..1e7).contains(&value) {
        return format!("{value:.1e}");
    }
    format!("{value:.4}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn chart(planning: &Planning, name: &str, measure: fn(&PlanBaseline) -> f64) -> Markup {
    let Planning { plan, curve } = planning;
    let heights = curve.iter().flat_map(|point| [measure(&point.best), measure(&point.greedy)]);
    let budgets = ticks(curve.iter().map(|point| point.budget.to_f64()).fold(0.0, f64::max));
    let values = ticks(heights.fold(0.0, f64::max));
    let share = |value: f64, ticks: &[f64]| value / ticks.last().copied().unwrap_or(1.0);
    let x = |budget: f64| (LEFT + (RIGHT - LEFT) * share(budget, &budgets)).round();
    let y = |value: f64| (BOTTOM - (BOTTOM - TOP) * share(value, &values)).round();
    let at = |point: &CurvePoint, choice| (x(point.budget.to_f64()), y(measure(choice)));
    let best: Vec<(f64, f64)> = curve.iter().map(|point| at(point, &point.best)).collect();
    let greedy: Vec<(f64, f64)> = curve.iter().map(|point| at(point, &point.greedy)).collect();
    let line = |points: &[(f64, f64)]| {
        points.iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
    };
    let asked = x(plan.budget.to_f64());
    html! {
        svg.chart viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img"
            aria-label={ (name) " against budget" } {
            text.heading x="0" y="14" { (name) }
            @for &value in &values {
                path.rule d={ "M" (LEFT) " " (y(value)) "H" (RIGHT) } {}
                text.note x=(LEFT - 8.0) y=(y(value) + 4.0) text-anchor="end" { (label(value)) }
            }
            @for &budget in &budgets {
                text.note x=(x(budget)) y=(BOTTOM + 18.0) text-anchor="middle" { (label(budget)) }
            }
            text.note x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 4.0) text-anchor="middle" {
                "budget (" (plan.unit) ")"
            }
            @if asked <= RIGHT {
                path.asked d={ "M" (asked) " " (TOP - 6.0) "V" (BOTTOM) } {}
                text.note x=(asked.min(RIGHT - 16.0)) y=(TOP - 10.0) text-anchor="middle" {
                    "this budget"
                }
            }
            polyline.greedy points=(line(&greedy)) {}
            polyline.best points=(line(&best)) {}
            @for (x, y) in &greedy { rect.greedy x=(x - 5.0) y=(y - 5.0) width="10" height="10" {} }
            @for ((x, y), point) in best.iter().zip(curve) {
                circle.best.unproved[point.status != PlanStatus::Optimal] cx=(x) cy=(y) r="3.5" {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Amount, CurvePoint, PlanBaseline, PlanStatus, table, ticks};

    #[test]
    fn an_unproved_point_is_not_called_optimal() {
        let one = Amount::new(&1.into());
        let best = PlanBaseline { tests: 1, worth: one.clone(), cost: one.clone(), reached: None };
        let status = PlanStatus::BestFound;
        let point = CurvePoint { budget: one.clone(), status, greedy: best.clone(), best };
        let text = table(&[point], &one, "min").0;
        assert!(text.contains("best found") && !text.contains("optimal"), "{text}");
    }

    #[test]
    fn an_axis_ends_on_a_round_value() {
        assert_eq!(ticks(42.0), [0.0, 10.0, 20.0, 30.0, 40.0, 50.0]);
        assert_eq!(ticks(0.0).last(), Some(&1.0));
    }
}
