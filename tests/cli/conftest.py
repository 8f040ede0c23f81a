import pytest

from pymoo_fuzzy.cli import main


@pytest.fixture
def table(loans, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = loans[0].assign(loan=loans[1])
    table.to_csv("loans.csv", index=False)
    return table


@pytest.fixture
def run(capsys):
    def run(line, code=0):
        assert main(line.split(" ")) == code
        out, err = capsys.readouterr()
        if code:
            assert (out, err.count("\n")) == ("", 1)
        return err if code else out

    return run
