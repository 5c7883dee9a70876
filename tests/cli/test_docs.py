"""The manual's examples are run as they are written."""

import re
import shlex
import shutil
import signal
import subprocess

from cotton.checkout.config import read_config
from tests.support.processes import ROOT, Cotton, eventually


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (ROOT / "docs" / page).read_text(encoding="utf-8"))


def pattern(text):
    return ".*".join(map(re.escape, text.split("...")))


def patch(game, diff):
    for name, changes in re.findall(r"(?m)^--- (.+)\n((?:-(?!-- ).*\n\+.*\n)+)", diff):
        for old, new in re.findall(r"(?m)^-(.*)\n\+(.*)", changes):
            [found] = re.findall(pattern(old), game.read(name))
            game.replace(name, found, new)


def serve_until_ctrl_c(game):
    with Cotton(game.folder, {}, forks=True) as cotton:
        server = cotton.spawn("serve", "--port", 0)
        eventually(lambda: "Ctrl-C" in server.stdout or server.process.poll() is not None)
        server.send_signal(signal.SIGINT)
        result = server.wait()
    assert result.exit_code == 0, result.stderr
    return result.stdout


def run(game, transcript):
    for command, shown in re.findall(r"(?m)^\$ cotton (.*)\n((?:[^$].*\n)*)", transcript):
        status = re.search(r"# exits (\d)", command)
        arguments = shlex.split(command, comments=True)
        if arguments == ["serve"]:
            output = serve_until_ctrl_c(game)
        else:
            result = game(*arguments, expect=int(status[1]) if status else 0)
            output = result.stdout + result.stderr
        for line in shown.splitlines():
            assert re.search(f"(?m)^{pattern(line)}$", output), (command, output)


def test_the_tutorial(live_game, standin, tmp_path):
    checkout = tmp_path / "cotton"
    shutil.copytree(ROOT / "examples", checkout / "examples")
    (_, set_up), *without_claude, (_, with_claude) = blocks("tutorial.md")
    subprocess.run(["sh", "-ec", set_up], cwd=checkout, check=True)

    for kind, text in without_claude:
        {"diff": patch, "console": run}[kind](live_game, text)
    assert standin.requests == []

    run(live_game, with_claude)
    assert sum(len(request.lines) for request in standin.asked("translate")) == 28
    shipped = live_game.table()
    assert "drei Boote" in shipped["harbor_08"]["de"]
    assert shipped["tower_wait"]["de"] == "Auf den Morgen warten"


def test_the_three_weekly_patches(live_game, standin):
    ignored = shutil.ignore_patterns("translations")
    shutil.copytree(ROOT / "examples/lantern", live_game.folder, ignore=ignored, dirs_exist_ok=True)
    paid = []
    for kind, text in blocks("updates.md"):
        if kind == "diff":
            patch(live_game, text)
        else:
            run(live_game, text)
            paid.append(sum(len(request.lines) for request in standin.asked("translate")) - sum(paid))
    assert paid == [30, 2, 4, 2]


def test_the_sample_configuration_is_valid(tmp_path):
    [sample] = [text for kind, text in blocks("commands.md") if kind == "toml"]
    (tmp_path / "cotton.toml").write_text(sample, encoding="utf-8")
    assert read_config(tmp_path / "cotton.toml").files["ui/*"].markup == "i18next"
