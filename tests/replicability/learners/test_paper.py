"""The scripts of the replicability paper."""

from pathlib import Path

from exactstab import check


def test_the_paper_checks_with_honest_statuses():
    checks = check(Path(__file__).parents[3] / "proofs" / "replicability", time_limit=60)
    assert checks
    assert not any(entry.trusts for entry in checks.statements)
    assert checks["Theorem 14"].counterexample == {"k": "1", "s": "4"}
    severe = [entry.name for entry in checks.statements if entry.severity == "result"]
    assert severe == ["Theorem 14", "Theorem 14, the printed witness"]
    for name in ("Theorem 1", "Theorem 3", "Lemma 4", "Theorem 5", "Theorem 6", "Lemma 12", "Theorem 13"):
        assert checks[name].status == "tested"
    assert "Theorem 10 (Poincaré–Miranda)" in checks["Theorem 6"].assumes
    assert checks["Theorem 2"].status == checks["Theorem 7"].status == "assumed"
