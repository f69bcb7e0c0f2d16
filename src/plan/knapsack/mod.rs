//! The 0-1 knapsack with prerequisites. It sees only numbers.
