"""How an audit and its findings look on a terminal."""

from graphsvc.cli.listings import fact_in_brief
from graphsvc.cli.terminal import cell, counted, excerpt, say, tell
from graphsvc.client.audit import Audit, Finding
from graphsvc.client.records import Fact


def show_audit(report: Audit) -> None:
    checks = {"merge": report.merge, "contradiction": report.contradiction, "staleness": report.staleness}
    waiting = 0
    for check, found in checks.items():
        if found is None:
            continue
        cut = f", the first {len(found.candidates):,} shown" if found.total > len(found.candidates) else ""
        dismissed = f" ({found.dismissed:,} more dismissed)" if found.dismissed else ""
        say(f"{check}: {counted(found.total, 'finding')}{cut}{dismissed}\n")
        for finding in found.candidates:
            show_finding(finding)
            say(f"  graphsvc review approve|reject {finding.review_id}\n" if finding.review_id else "")
            waiting += finding.review_id is not None
    if waiting:
        tell(f"Waiting for review: {waiting:,}, of which this audit filed {report.filed:,}.")
    elif any(found and found.total for found in checks.values()):
        tell("Nothing was filed. That takes `write` or `review`, and no --dry-run, --as-of or --known-at.")


def show_finding(finding: Finding) -> None:
    say(" ".join(finding.summary.split()))
    for row in finding.rows:
        say(f"  {_dated(row)}")
    for row in finding.context:
        say(f"  {_dated(row)}  (for comparison)", faint=True)
    first, *others = finding.remedies
    say(f"  Approving will {excerpt(first.effect, 400)}.")
    if others:
        say(f"  Other remedies: {', '.join(remedy.name for remedy in others)}.", faint=True)
    if finding.verdict:
        say(f"  The model's verdict is {finding.verdict.decision}: {excerpt(finding.verdict.reason, 400)}")


def _dated(row: Fact) -> str:
    return "  ".join([cell(row.valid_at), excerpt(fact_in_brief(row)), excerpt(row.source_id or "")]).rstrip()
