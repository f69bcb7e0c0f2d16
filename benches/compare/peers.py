"""Solves a plan with HiGHS or CP-SAT, and prints the worth, the proof and the time as JSON.

Usage: peers.py highs|cp-sat SUITE.csv BUDGET SECONDS
"""

import csv
import json
import sys
import time
from dataclasses import dataclass


@dataclass
class Problem:
    worths: list[int]
    costs: list[int]
    requires: list[tuple[int, int]]
    budget: int


@dataclass
class Answer:
    chosen: list[bool]
    proved: bool
    seconds: float


def read(path: str, budget: int) -> Problem:
    with open(path, newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    position = {row["id"]: at for at, row in enumerate(rows)}
    requires = [
        (at, position[needed])
        for at, row in enumerate(rows)
        for needed in row.get("requires", "").split()
    ]
    worths = [int(row["worth"]) for row in rows]
    return Problem(worths, [int(row["cost"]) for row in rows], requires, budget)


# Each solver is imported where it is used: the two bundle libraries that clash in one process.
def highs(problem: Problem, limit: float) -> Answer:
    import highspy

    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("mip_rel_gap", 0.0)
    solver.setOptionValue("time_limit", limit)
    tests = list(range(len(problem.worths)))
    for test in tests:
        solver.addCol(-problem.worths[test], 0, 1, 0, [], [])
        solver.changeColIntegrality(test, highspy.HighsVarType.kInteger)
    costs = [float(cost) for cost in problem.costs]
    solver.addRow(-highspy.kHighsInf, problem.budget, len(tests), tests, costs)
    for test, needed in problem.requires:
        solver.addRow(-highspy.kHighsInf, 0, 2, [test, needed], [1, -1])
    start = time.perf_counter()
    solver.run()
    seconds = time.perf_counter() - start
    solution = solver.getSolution()
    chosen = [value > 0.5 for value in solution.col_value] if solution.value_valid else []
    return Answer(chosen, solver.getModelStatus() == highspy.HighsModelStatus.kOptimal, seconds)


def cp_sat(problem: Problem, limit: float) -> Answer:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    tests = [model.new_bool_var("") for _ in problem.worths]
    model.add(cp_model.LinearExpr.weighted_sum(tests, problem.costs) <= problem.budget)
    for test, needed in problem.requires:
        model.add_implication(tests[test], tests[needed])
    model.maximize(cp_model.LinearExpr.weighted_sum(tests, problem.worths))
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = limit
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2
    start = time.perf_counter()
    status = solver.solve(model)
    seconds = time.perf_counter() - start
    found = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    chosen = [solver.boolean_value(test) for test in tests] if found else []
    return Answer(chosen, status == cp_model.OPTIMAL, seconds)


def main() -> None:
    peer, path, budget, limit = sys.argv[1:]
    problem = read(path, int(budget))
    answer = {"highs": highs, "cp-sat": cp_sat}[peer](problem, float(limit))
    worth = sum(worth for worth, taken in zip(problem.worths, answer.chosen) if taken)
    print(json.dumps({"worth": worth, "proved": answer.proved, "seconds": answer.seconds}))


if __name__ == "__main__":
    main()
