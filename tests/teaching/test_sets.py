"""What must hold for every set as a notebook: the cells around its tasks."""

import re
import symtable

import nbformat
import pytest

from ensemble_lib.teaching.sets import course_set, course_sets
from ensemble_lib.teaching.worked import functions_in, learners_notebook

every_set = pytest.mark.parametrize("exercises", course_sets().values(), ids=course_sets())
INVITATION = re.compile(r"\b(?:[Cc]hange|[Rr]aise|[Ll]ower|[Tt]ry|Set) (?:`|the \d|\d|False)")
# Each invitation to change something, by the words in which a test below follows it.
FOLLOWED = ["Change False to True", "try 100 rows", "change `k=4` to `k=16`"]


def cells_of(exercises):
    return nbformat.read(exercises.notebook, as_version=4).cells


def tags(cell):
    return set(cell.metadata.get("tags", []))


def provided_code(exercises):
    """Return the code cells that are neither the set-up nor an answer."""
    cells = cells_of(exercises)
    return [cell.source for cell in cells if cell.cell_type == "code" and not tags(cell)]


def closing_work(exercises):
    """Return the last statement, the cells that follow it, and the written answer."""
    *cells, answer, progress, _ = cells_of(exercises)
    assert progress.source == "## Your progress"
    start = max(i for i, cell in enumerate(cells) if cell.source.startswith("## "))
    return cells[start], cells[start + 1 :], answer


def worked_names(exercises):
    return dict(functions_in(exercises.notebook, "solution"))


@every_set
def test_the_learners_notebook_does_not_look_already_run(exercises):
    saved = nbformat.read(exercises.notebook.parents[1] / exercises.notebook.name, as_version=4)
    code = [cell for cell in saved.cells if cell.cell_type == "code"]
    assert all(cell.execution_count is None and not cell.outputs for cell in code)


def test_the_first_introduction_works_when_followed_to_the_letter(capsys):
    introduction, first_code, _, stub, check, *_ = learners_notebook(course_set(1).notebook).cells
    steps = "First run the code cell below.*Replace the line.*run that cell.*run the `check`"
    assert re.search(steps, introduction.source, re.DOTALL)
    answer = "return np.sign(votes.sum(axis=0)) * (abs(votes.sum(axis=0)) >= lead)"
    names = {}
    for source in first_code.source, re.sub("raise .*", answer, stub.source), check.source:
        exec(source, names)
    assert capsys.readouterr().out.startswith("PASSED")


@every_set
def test_the_provided_cells_leave_the_learners_names_alone(exercises):
    for source in provided_code(exercises):
        symbols = symtable.symtable(source, "cell", "exec").get_symbols()
        bound = [each.get_name() for each in symbols if each.is_assigned() or each.is_imported()]
        taken = [name for name in bound if not name.startswith(("course_", "check_all"))]
        assert not taken, "these would overwrite a helper: move them into a course_ function"


@every_set
def test_a_set_ends_with_real_data_and_a_written_question(exercises):
    statement, code, answer = closing_work(exercises)
    assert not re.match(r"## \d", statement.source)
    assert not re.search(r"\d points?\*", statement.source)
    assert {cell.cell_type for cell in code} == {"code"}
    assert any(re.search(r"\b(load|complete_rows)\(", cell.source) for cell in code)
    assert tags(answer) == {"answer"}
    title = re.fullmatch(
        r"(\*\*Your answer: \S+(?: \S+){,2}\.\*\*)\n\n.{200,}", answer.source, re.S
    )
    assert learners_notebook(exercises.notebook).cells[-3].source == f"{title[1]}\n\n*Write here.*"


@every_set
def test_the_model_answer_quotes_the_output(exercises):
    statement, code, answer = closing_work(exercises)
    printed = " ".join(output.get("text", "") for cell in code for output in cell.outputs)
    figures = re.compile(r"\d+\.\d+%?|\d+%")
    quoted = set(figures.findall(answer.source))
    shown = set(figures.findall(f"{statement.source} {printed}"))
    shares = {f"{float(figure):.0%}" for figure in shown if not figure.endswith("%")}
    assert quoted <= shown | shares


@every_set
def test_the_examples_run_when_pasted(exercises):
    for cell in cells_of(exercises):
        for example in re.findall(r"```python\n(.*?)```", cell.source, re.DOTALL):
            exec(example, worked_names(exercises))


@every_set
def test_every_invitation_is_followed_here(exercises):
    for cell in learners_notebook(exercises.notebook).cells:
        for sentence in re.split(r"(?<=[.?]) ", cell.source):
            if INVITATION.search(sentence):
                assert any(words in sentence for words in FOLLOWED), sentence


@every_set
def test_changing_false_to_true_shows_the_hint(exercises, capsys):
    faulty = dict(functions_in(exercises.notebook, "buggy"))
    for cell in learners_notebook(exercises.notebook).cells:
        if "Change False to True" in cell.source:
            exec(cell.source, faulty)
            assert "Hint:" not in capsys.readouterr().out
            exec(cell.source.replace("False", "True"), faulty)
            assert "Hint:" in capsys.readouterr().out


def test_with_100_rows_the_closest_is_outvoted_at_68_draws():
    chances = worked_names(course_set(6))["neighbour_chances"]
    assert chances(100, 68)[0] < 0.5 < chances(100, 69)[0]


def test_changing_k_changes_both_forests(monkeypatch, capsys):
    exercises = course_set(9)
    monkeypatch.chdir(exercises.notebook.parent)
    names = worked_names(exercises)
    *glue, experiment, _, _ = (s for s in provided_code(exercises) if not s.startswith("check("))
    exec("\n".join(glue), names)
    errors = {}
    for k in 1, 16:
        exec(experiment.replace("n_trees=30, k=4", f"n_trees=1, k={k}"), names)
        errors[k] = [int(each) for each in re.findall(r"(\d+)% wrong", capsys.readouterr().out)]
    assert len(errors[1]) == 4
    assert all(few > every for few, every in zip(errors[1], errors[16], strict=True))


@every_set
def test_the_last_cell_by_itself_after_a_restart_says_to_run_the_others(exercises, capsys):
    exec(learners_notebook(exercises.notebook).cells[-1].source, {})
    assert "choose Run All Cells" in capsys.readouterr().out
