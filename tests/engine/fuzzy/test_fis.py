import shutil
import subprocess

import numpy as np
import pytest

from roadjury.engine.fuzzy.fis import fis_text
from roadjury.engine.fuzzy.rules import RULE_INDEX, RuleBase, published_rule_base
from roadjury.engine.fuzzy.type1 import infer_type1
from roadjury.engine.style.profile import load_profile


def test_a_rule_is_written_by_its_terms_and_an_unrated_one_is_left_out():
    values = np.full(135, np.nan)
    values[RULE_INDEX["fast", "small", "large", "medium"]] = 0.9
    text = fis_text(RuleBase("Zoë's 'rules'\n[x]", values), load_profile("published").variables)
    assert text.endswith("[Rules]\n4 1 3 2, 3 (1) : 1\n") and "NumRules=1\n" in text
    assert "MF2='slow':'trapmf',[15 25 35 45]" in text
    assert text.isascii() and text.splitlines()[1].startswith("Name='RoadJury_Zo_s_rules_x_")


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Debian's octave-fuzzy-logic-toolkit")
def test_octave_reads_the_file_and_gives_our_type_1_scores(tmp_path):
    variables, rules = load_profile("road").variables, published_rule_base()
    tops = np.array([variable.top for variable in variables])
    inputs = np.vstack([0 * tops, tops, np.random.default_rng(0).random((3, 4)) * tops])
    (tmp_path / "rules.fis").write_text(fis_text(rules, variables))
    np.savetxt(tmp_path / "inputs.txt", inputs)
    script = "pkg load fuzzy-logic-toolkit; "
    script += "printf('%f ', evalfis(load('inputs.txt'), readfis('rules.fis'), 1001))"
    run = subprocess.run(["octave-cli", "--eval", script], cwd=tmp_path, capture_output=True, text=True)
    if "package fuzzy-logic-toolkit is not installed" in run.stderr:
        pytest.skip("needs Debian's octave-fuzzy-logic-toolkit")
    theirs = np.array(run.stdout.split(), float)
    assert theirs == pytest.approx(infer_type1(inputs, variables, rules.styles), abs=1e-4)
