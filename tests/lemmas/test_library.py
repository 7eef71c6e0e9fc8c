"""The standard library, and the appendices that start from it."""

from pathlib import Path

import pytest

from exactstab import check

LIBRARY = Path(__file__).parents[2] / "proofs" / "library"
EXAMPLES = Path(__file__).parents[2] / "examples"


def test_every_lemma_is_proved_and_only_concentration_is_assumed():
    statements = check(LIBRARY, time_limit=120).statements
    assert {entry.status for entry in statements} == {"proved", "assumed"}
    assert not any(entry.trusts for entry in statements)
    resting = {entry.script for entry in statements if entry.assumes or entry.status == "assumed"}
    assert resting == {"concentration.py"}


@pytest.mark.parametrize(
    ("script", "assumes"),
    [("vc_sample_complexity.py", ("Double sampling",)), ("hedge_doubling.py", ("One period", "Restarts"))],
)
def test_appendix(script, assumes, tmp_path):
    result = check(EXAMPLES / script, time_limit=120)
    assert (result["Theorem 3"].status, result["Theorem 3"].assumes) == ("proved", assumes)
    assert "Theorem 3" in result.save(tmp_path / "appendix.tex")[1].read_text()
