from exactstab import best_constant


def test_the_failing_formula_is_printed_if_the_constant_swaps_its_sides(tmp_path):
    result = best_constant("c <= x^2 + 1", "c", integers="c", time_limit=60)
    assert "it fails (x^2 + 1 >= 2) at x = 0, where the left side is 1 and the right 2" in str(result)
    assert "the left side of " in result.save(tmp_path / "constant.tex")[1].read_text()
