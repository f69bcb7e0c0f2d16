//! What to run in the time there is.

mod knapsack;
