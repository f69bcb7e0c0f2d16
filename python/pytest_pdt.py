"""Runs the tests that `pdt plan` chooses, and keeps the history that it plans from."""

from __future__ import annotations

import csv
import hashlib
import json
import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
import time
from collections import defaultdict
from collections.abc import Generator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest

KEPT_REPORTS = 50
NAMED_TESTS = 5
FIRST_RUN = "There is no history yet, so every test runs."
NO_CHANGE = "git does not know the last run's commit, so the change is ignored; see --pdt-since."
SHARING_SCOPES = (pytest.Package, pytest.Module, pytest.Class)
# What XML cannot hold, and what would break a line.
UNWRITABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("pdt", "planning with pdt")
    group.addoption(
        "--pdt",
        metavar="BUDGET",
        help="run the tests most likely to fail within a time such as 90s, or a share such as 22%%",
    )
    group.addoption(
        "--pdt-since",
        metavar="REVISION",
        help="favour tests near what changed since this git revision (default: the last run's)",
    )
    group.addoption(
        "--pdt-history",
        metavar="FOLDER",
        help="where earlier runs are kept (default: .pdt-history in the root folder)",
    )
    group.addoption(
        "--pdt-strict",
        action="store_true",
        help="keep to the budget even if that leaves out a failing or a new test",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("pdt") is not None:
        chosen = config.getoption("pdt_history")
        history = History(Path(chosen).absolute() if chosen else config.rootpath / ".pdt-history")
        selector = Selector(config, history)
        config.pluginmanager.register(selector)
        config.pluginmanager.register(SetUpTimer())
        if not hasattr(config, "workerinput"):
            config.pluginmanager.register(Recorder(config, history, selector))


def git_commit(folder: Path, revision: str) -> str | None:
    command = ["git", "rev-parse", "--verify", "--end-of-options", revision + "^{commit}"]
    if shutil.which("git") is None:
        return None
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return run.stdout.strip() if run.returncode == 0 else None


class History:
    """A folder of numbered JUnit reports, and what the last run knew of the checkout."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.reports = sorted(folder.glob("[0-9]" * 8 + ".xml"))
        try:
            self.state: dict[str, Any] = json.loads((folder / "state.json").read_bytes())
        except (OSError, ValueError):
            self.state = {}

    def add(self, report: ElementTree.Element, state: dict[str, Any]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        number = int(self.reports[-1].stem) + 1 if self.reports else 1
        self.write(f"{number:08}.xml", ElementTree.tostring(report, encoding="utf-8"))
        self.write("state.json", json.dumps(state).encode())
        if not self.reports and not (self.folder / ".gitignore").exists():
            self.write(".gitignore", b"/[0-9]*.xml\n/state.json\n/.gitignore\n")
        for old in self.reports[: max(0, len(self.reports) + 1 - KEPT_REPORTS)]:
            old.unlink(missing_ok=True)

    def write(self, name: str, content: bytes) -> None:
        partial = self.folder / f"{name}.{os.getpid()}.partial"
        partial.write_bytes(content)
        partial.replace(self.folder / name)


class Selector:
    """Deselects what the plan leaves out. The other tests keep their order."""

    def __init__(self, config: pytest.Config, history: History) -> None:
        self.config = config
        self.history = history
        self.names: dict[str, str] = {}
        # With pytest-xdist, the workers send this to the process that reports.
        self.outcome: dict[str, Any] = {"lines": [], "changed": [], "parameters": {}}

    def name_tests(self, items: list[pytest.Item]) -> None:
        """Names a test by its position if its function's ids change although its file does not."""
        functions: dict[str, list[pytest.Item]] = defaultdict(list)
        for item in items:
            self.names[item.nodeid] = UNWRITABLE.sub(lambda it: ascii(it[0])[1:-1], item.nodeid)
            if hasattr(item, "callspec"):
                functions[item.nodeid.partition("[")[0]].append(item)
        sources = {path: path.read_bytes() for path in {own[0].path for own in functions.values()}}
        for function, own in functions.items():
            ids = ascii(sorted(item.nodeid for item in own)).encode()
            now = [
                len(own),
                *(hashlib.sha256(it).hexdigest() for it in (sources[own[0].path], ids)),
            ]
            before = self.history.state.get("parameters", {}).get(function, now)
            self.outcome["parameters"][function] = now
            if before[:2] == now[:2] and before != now:
                for position, item in enumerate(own):
                    self.names[item.nodeid] = f"{function}[#{position}]"

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        self.name_tests(items)
        if not items or session.testsfailed:
            return
        plan = self.plan(list(dict.fromkeys(self.names[item.nodeid] for item in items)))
        left_out = {test["id"] for test in plan["left_out"]}
        deselected = [item for item in items if self.names[item.nodeid] in left_out]
        items[:] = [item for item in items if self.names[item.nodeid] not in left_out]
        self.config.hook.pytest_deselected(items=deselected)
        self.outcome["changed"] = plan.get("changed", [])
        self.outcome["lines"] += summary(plan) if self.history.reports else [FIRST_RUN]
        if hasattr(self.config, "workeroutput"):
            self.config.workeroutput["pdt"] = self.outcome

    def plan(self, names: list[str]) -> dict[str, Any]:
        search = sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", "")
        program = shutil.which("pdt", path=search)
        if program is None:
            raise pytest.UsageError("--pdt needs the program `pdt` on the path")
        with tempfile.TemporaryDirectory() as scratch:
            with open(f"{scratch}/tests.csv", "w", encoding="utf-8", newline="") as file:
                csv.writer(file, quoting=csv.QUOTE_ALL).writerows(zip(["id", *names]))
            command = [program, "plan", f"--tests={scratch}/tests.csv", "--format=json"]
            command += ["--emit=list", f"--output={scratch}/chosen.txt"]
            run = subprocess.run(
                command + self.arguments(),
                cwd=self.config.rootpath,
                capture_output=True,
                encoding="utf-8",
                check=False,
            )
        if run.returncode != 0:
            raise pytest.UsageError("pdt cannot plan this run:\n" + run.stderr)
        self.outcome["lines"] += run.stderr.strip().splitlines()
        plan: dict[str, Any] = json.loads(run.stdout)
        if not self.history.reports:
            plan["left_out"] = []
        return plan

    def arguments(self) -> list[str]:
        arguments = ["--budget=" + self.config.getoption("pdt")]
        if not self.history.reports:
            # This plan only checks the budget.
            return [*arguments, "--strict-budget"]
        root = self.config.rootpath
        last = self.history.state.get("commit") or "HEAD"
        since = self.config.getoption("pdt_since") or git_commit(root, last)
        if since is None:
            self.outcome["lines"].append(NO_CHANGE)
        else:
            arguments.append("--changed-since=" + since)
        if self.config.getoption("pdt_strict"):
            arguments.append("--strict-budget")
        reports = (os.path.join(".", os.path.relpath(it, root)) for it in self.history.reports)
        return [*arguments, "--next", "--worth=risk", "--history", *reports]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        scopes = [it.nodeid for it in item.listchain() if isinstance(it, SHARING_SCOPES)]
        vars(report).update(pdt_name=self.names.get(item.nodeid, item.nodeid), pdt_scopes=scopes)
        return report


def summary(plan: dict[str, Any]) -> list[str]:
    count = len(plan["selected"])
    cost, whole, over = (60 * plan.get(it, 0) for it in ("cost", "total_cost", "over_budget"))
    chosen = f"Chose {count} of {count + len(plan['left_out'])} tests"
    changed = f"Changed files: {len(plan.get('changed', []))}."
    lines = [f"{chosen}, which should take {cost:.1f} s of {whole:.1f} s. {changed}"]
    if over:
        lines.append(
            f"That is {over:.1f} s over the budget, because failing, new and "
            "overdue tests always run. --pdt-strict keeps to it."
        )
    for kind in ("failing", "new"):
        if names := plan[kind + "_left_out"]:
            lines.append(f"Left out {len(names)} {kind}, such as {', '.join(names[:NAMED_TESTS])}.")
    return lines


class SetUpTimer:
    """Times the fixtures that tests share, which pytest charges to the first and the last."""

    def __init__(self) -> None:
        self.spent: dict[str, float] = defaultdict(float)
        self.ending: dict[pytest.FixtureDef[Any], float] = {}
        self.is_timing = False

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(
        self, fixturedef: pytest.FixtureDef[Any], request: pytest.FixtureRequest
    ) -> Generator[None, object, object]:
        if self.is_timing or isinstance(request.node, pytest.Item):
            return (yield)
        start, self.is_timing = time.perf_counter(), True
        try:
            return (yield)
        finally:
            self.is_timing = False
            self.spent[request.node.nodeid] += time.perf_counter() - start
            # The last finalizer to be added runs first.
            fixturedef.addfinalizer(lambda: self.ending.update({fixturedef: time.perf_counter()}))

    def pytest_fixture_post_finalizer(
        self, fixturedef: pytest.FixtureDef[Any], request: pytest.FixtureRequest
    ) -> None:
        if fixturedef in self.ending:
            self.spent[request.node.nodeid] += time.perf_counter() - self.ending.pop(fixturedef)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        vars(report)["pdt_set_ups"] = dict(self.spent)
        self.spent.clear()
        return report


@dataclass
class Case:
    scopes: list[str]
    seconds: float = 0.0
    # The JUnit elements that say how it went.
    marks: list[str] = field(default_factory=list)
    has_ended: bool = False


class Recorder:
    """Adds the run to the history, and says what was chosen."""

    def __init__(self, config: pytest.Config, history: History, selector: Selector) -> None:
        self.config = config
        self.history = history
        self.outcome = selector.outcome
        self.cases: dict[str, Case] = {}
        self.set_ups: dict[str, float] = defaultdict(float)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self.outcome = getattr(node, "workeroutput", {}).get("pdt", self.outcome)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name = getattr(report, "pdt_name", report.nodeid)
        case = self.cases.setdefault(name, Case(getattr(report, "pdt_scopes", [])))
        shared: dict[str, float] = getattr(report, "pdt_set_ups", {})
        for scope, seconds in shared.items():
            self.set_ups[scope] += seconds
        case.seconds += max(0.0, report.duration - sum(shared.values()))
        case.has_ended |= report.when == "call" or not report.passed
        if report.failed:
            case.marks.append("failure")
        elif report.skipped and not hasattr(report, "wasxfail"):
            case.marks.append("skipped")
        elif str(report.outcome) == "rerun":
            case.marks.append("flakyFailure")
            case.seconds = 0.0

    def report(self) -> ElementTree.Element:
        root = ElementTree.Element("testsuites")
        properties = ElementTree.SubElement(root, "properties")
        for path in self.outcome["changed"]:
            value = UNWRITABLE.sub("?", path)
            ElementTree.SubElement(properties, "property", name="pdt.changed", value=value)
        suites: dict[str, ElementTree.Element] = {}
        times = defaultdict(float, self.set_ups)
        for name, case in self.cases.items():
            if not case.has_ended:
                continue
            parent = root
            for depth, scope in enumerate(case.scopes):
                if scope not in suites:
                    suites[scope] = ElementTree.SubElement(parent, "testsuite", name=scope)
                    for outer in case.scopes[:depth]:
                        times[outer] += self.set_ups[scope]
                parent = suites[scope]
                times[scope] += case.seconds
            seconds = f"{case.seconds:.6f}"
            element = ElementTree.SubElement(parent, "testcase", name=name, time=seconds)
            element.extend([ElementTree.Element(mark) for mark in case.marks])
        for scope, suite in suites.items():
            suite.set("time", f"{times[scope]:.6f}")
        return root

    def pytest_sessionfinish(self) -> None:
        if any(case.has_ended for case in self.cases.values()):
            parameters = self.history.state.get("parameters", {}) | self.outcome["parameters"]
            commit = git_commit(self.config.rootpath, "HEAD")
            self.history.add(self.report(), {"commit": commit, "parameters": parameters})

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.outcome["lines"]:
            terminalreporter.section("pdt")
            terminalreporter.line("\n".join(self.outcome["lines"]))
