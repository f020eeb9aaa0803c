"""Says at the end of a pytest run how much `refimpl.conformance` checked. Every run imports this, so it stays tiny."""

from collections import defaultdict
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest

PROPERTY = "refimpl"  # of a test's report, which xdist carries back from its workers


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter") -> None:
    counts = defaultdict(list)
    for reports in terminalreporter.stats.values():
        for report in reports:
            if getattr(report, "when", None) == "call" and (count := dict(report.user_properties).get(PROPERTY)):
                counts[report.nodeid.partition("[")[0]].append(count)
    for test, families in counts.items():
        checked, cases, values = map(sum, zip(*families, strict=True))
        terminalreporter.write_line(f"refimpl: {test} checked {values} answers on {checked} of {cases} cases")
