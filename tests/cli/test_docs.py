"""The manual's examples are run as they are written."""

import re
import shlex
import shutil

from cotton.checkout.config import read_config
from tests.support.processes import ROOT


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (ROOT / "docs" / page).read_text(encoding="utf-8"))


def pattern(text):
    return ".*".join(map(re.escape, text.split("...")))


def patch(game, diff):
    for name, changes in re.findall(r"(?m)^--- (.+)\n((?:-(?!-- ).*\n\+.*\n)+)", diff):
        for old, new in re.findall(r"(?m)^-(.*)\n\+(.*)", changes):
            [found] = re.findall(pattern(old), game.read(name))
            game.replace(name, found, new)


def run(game, transcript):
    for command, shown in re.findall(r"(?m)^\$ cotton (.*)\n((?:[^$].*\n)*)", transcript):
        status = re.search(r"# exits (\d)", command)
        output = game(*shlex.split(command, comments=True), expect=int(status[1]) if status else 0).stdout
        for line in shown.splitlines():
            assert re.search(f"(?m)^{pattern(line)}$", output), (command, output)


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
