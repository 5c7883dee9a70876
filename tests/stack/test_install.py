"""Cotton installed outside the checkout. Building fetches the build backend, as any install does."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support.processes import ROOT

PIP = (sys.executable, "-m", "pip", "--quiet")
PACKAGES = (
    "activities",
    "cli",
    "cotton",
    "cotton_model",
    "cotton_services",
    "db",
    "review",
    "stack",
    "workflows",
)


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def wheel(source):
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", source / "dist", source)
    return next(source.glob("dist/*.whl"))


def git_url(source):
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for arguments in (["init"], ["add", "."], ["commit", "--message=Test"]):
        run(*git, *arguments, cwd=source)
    return f"git+{source.as_uri()}"


def files_of(folder):
    found = (path for package in PACKAGES for path in (folder / package).rglob("*"))
    return {path.relative_to(folder) for path in found if path.is_file() and "__pycache__" not in path.parts}


@pytest.mark.parametrize("distribute", [wheel, git_url])
def test_an_installed_copy_runs_the_main_job(cotton, game, tmp_path, distribute):
    source, target = tmp_path / "source", tmp_path / "installed"
    ignored = (".git", ".*venv", ".*_cache", ".hypothesis", "__pycache__", "dist", "tests")
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(*ignored))
    run(*PIP, "install", "--no-deps", "--no-compile", "--target", target, distribute(source))
    assert files_of(target) == files_of(source)
    shutil.rmtree(source)

    # -S keeps out the checkout, which an editable install adds through a .pth file.
    cotton.command = (sys.executable, "-S", str(target / "bin/cotton"))
    cotton.env["PYTHONPATH"] = os.pathsep.join(
        [str(target), *map(sysconfig.get_path, ("purelib", "platlib"))]
    )
    game.release()
    game.assert_finished(cotton(*game.TRANSLATE))
