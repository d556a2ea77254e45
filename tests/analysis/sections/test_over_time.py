"""Trust across sittings, and around a first error."""

import pytest

from app.usecases.results.analysis import analyse_export
from tests.support.made_up import Analysed


@pytest.mark.parametrize(("recoveries", "change"), [((0, 0, 0, 0, 1, 1), -5 / 6), ((0,) * 6, None)])
@pytest.mark.slow
def test_the_change_after_a_first_error_is_after_less_before(tmp_path, recoveries, change):
    people, trials = ["participant,first_error"], ["participant,task,position,sitting,acc_e,trust_e"]
    for person, recovers in enumerate(recoveries):
        people.append(f"p{person},early")
        for position, trusts in enumerate((1, 1, 0, recovers), 1):
            trials.append(
                f"p{person},t{position},{position},{1 + position // 3},{int(position != 2)},{trusts}"
            )
    for name, lines in (("participants", people), ("trials", trials)):
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))
    analyse_export(tmp_path, tmp_path / "out", "longitudinal")
    found = Analysed(tmp_path / "out").numbers
    assert found.get(("after_first_error", "trust_e", "all", "all", "difference")) == pytest.approx(change)
    assert found["by_sitting", "trust_e", "1", "early", "mean"] == 1
    assert found["around_first_error", "trust_e", "1", "early", "mean"] == 0
