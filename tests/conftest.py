import pytest
from hypothesis import HealthCheck, settings

from tests import shared

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that skips, but for want of outside answers")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return refusing_skips((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return refusing_skips((yield), collector.config)


def refusing_skips(report, config):
    if report.skipped and config.getoption("--no-skips") and shared.ABSENT not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"no test may skip here: {report.longrepr}"
    return report
