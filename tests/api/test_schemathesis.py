"""A short run that is the same each time. No worker runs, so no generated URL is fetched."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.specs.openapi import checks

CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def test_generated_requests_meet_no_server_error_and_no_mismatch(app, script):
    headers = script("Olu").headers

    def try_out(operation):
        @settings(
            max_examples=4,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy())
        def send(case):
            case.path_parameters |= {name: 1 for name in ("project_id", "page_id") if name in case.path}
            case.call_and_validate(headers=headers, checks=CHECKS, buffered=True)

        send()

    for found in schemathesis.openapi.from_wsgi("/api/openapi.json", app).get_all_operations():
        try_out(found.ok())
