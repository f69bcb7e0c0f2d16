//! What the optimal and the greedy plan reach at budgets other than the one asked for.

use std::time::Duration;

use crate::language::model::Number;
use crate::plan::{self, Method, Request};
use crate::report::page::{CurvePoint, Planning};
use crate::report::plan::Setting;
use crate::report::{PlanBaseline, PlanReport};

/// The budgets divide the cost of all tests into this many equal steps.
const STEPS: usize = 8;
/// The time limit for planning each extra budget.
const PATIENCE: Duration = Duration::from_secs(1);

/// `plan` is the result for `request`. Budgets too small for the tests that must run are left out.
pub(crate) fn with_curve(plan: PlanReport, request: &Request, setting: &Setting) -> Planning {
    let total = plan::total(request.tests.iter().map(|test| &test.cost));
    let step = total / Number::from(STEPS * request.workers);
    let mut budgets: Vec<Number> = (0..=STEPS).map(|at| &step * Number::from(at)).collect();
    budgets.push(request.budget.clone());
    budgets.sort();
    budgets.dedup();
    let point_at = |budget: Number| {
        if budget == request.budget && request.method == Method::Optimal {
            return point(&plan);
        }
        let time_limit = request.time_limit.min(PATIENCE);
        let request = Request { budget, method: Method::Optimal, time_limit, ..*request };
        point(&PlanReport::new(&request, &plan::choose(&request).ok()?, setting))
    };
    Planning { curve: budgets.into_iter().filter_map(point_at).collect(), plan }
}

fn point(plan: &PlanReport) -> Option<CurvePoint> {
    let best = PlanBaseline {
        tests: plan.selected.len(),
        worth: plan.worth.clone(),
        cost: plan.cost.clone(),
        reached: plan.coverage.as_ref().map(|coverage| coverage.reached),
    };
    let greedy = plan.greedy.clone()?;
    Some(CurvePoint { budget: plan.budget.clone(), status: plan.status, best, greedy })
}
