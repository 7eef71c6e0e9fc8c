"""The table and the checkpoint: which files they replace, and concurrent runs."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from exactstab import InputError, run_census
from exactstab.census import checkpoint
from exactstab.census.table import is_census_table
from exactstab.runtime import output_paths


@pytest.fixture
def table(tmp_path):
    return tmp_path / "table.csv"


@pytest.mark.parametrize("options", [{}, {"where": "vc > 1"}, {"keep_labels": True}, {"max_concepts": 3}])
def test_a_table_is_recognized_until_it_is_edited(options, table):
    run_census(3, "vc,extremal", output=table, **options)
    assert is_census_table(table)
    header, *rows = table.read_text().splitlines(keepends=True)
    for lines in (
        [header],
        [header, *rows[1:]],
        [header, *rows, "a note\n"],
        [header.replace("vc", "score"), *rows],
        ["class,vc\n", "0,1\n", "1,1\n", "1,0\n"],
    ):
        table.write_text("".join(lines))
        assert not is_census_table(table)


def test_concurrent_runs_leave_one_complete_table(table):
    expected = run_census(4, "vc", output=table).summary(), table.read_text()
    with ThreadPoolExecutor(3) as executor:
        runs = [*executor.map(lambda _: run_census(4, "vc", output=table, checkpoint=table.parent), range(3))]
    assert [(run.summary(), table.read_text()) for run in runs] == [expected] * 3
    assert [*table.parent.iterdir()] == [table]


@pytest.mark.parametrize("option", ["output", "checkpoint"])
def test_a_second_run_is_refused_after_the_timeout(option, table, monkeypatch):
    monkeypatch.setattr(output_paths, "LOCK_TIMEOUT_SECONDS", 0)

    def start_second_run(*_):
        with pytest.raises(InputError, match="Another run"):
            run_census(3, "vc", force=True, **{option: table})

    assert run_census(2, "vc", progress=start_second_run, **{option: table}).classes == 5


def test_a_file_that_appears_during_the_run_is_kept_and_the_run_resumes(table):
    options = {"output": table, "checkpoint": table.parent}
    with pytest.raises(InputError, match="Refusing to overwrite"):
        run_census(3, "vc", progress=lambda *_: table.write_text("data"), **options)
    assert table.read_text() == "data"
    done_counts = []
    run_census(3, "vc", force=True, progress=lambda done, _: done_counts.append(done), **options)
    assert (done_counts, is_census_table(table)) == ([21], True)


def test_a_removed_partial_table_is_not_padded(table, monkeypatch):
    monkeypatch.setattr(checkpoint, "_SAVE_INTERVAL_SECONDS", 0)
    with pytest.raises(InputError, match="removed or truncated"):
        run_census(3, "vc", output=table, progress=lambda *_: next(table.parent.glob("*.partial")).unlink())
    assert not table.exists()
