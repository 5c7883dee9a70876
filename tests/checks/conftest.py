import json
from pathlib import Path

import pytest

from cli.main import main


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Writes the files and runs the command. Gives its status, and its report or else its message."""
    monkeypatch.chdir(tmp_path)

    def run(files, *arguments):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        with pytest.raises(SystemExit) as exit_:
            main(["check", *arguments])
        out, err = capsys.readouterr()
        return exit_.value.code, json.loads(out) if out and "--json" in arguments else out + err

    return run
