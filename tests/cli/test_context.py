"""The synopsis and `--reference`, from the checkout to the request."""

SCRIPT = "key,scene,text,fr\na,Dock,I am ready.,Je suis prête.\nb,Inn,Sit down.,\n"
SYNOPSIS = "# Ferry\n\nA smuggler comes home.\n\n## dock\n\nMira leaves.\n\n## Cellar\n\nRats.\n"


def test_both_reach_generator_and_judge_and_make_no_line_stale(live_game, standin, project):
    game = live_game
    game.write("script.csv", SCRIPT)
    game.write("synopsis.md", SYNOPSIS)
    game.configure(project=project, to=["it"], synopsis="synopsis.md")

    result = game.json("translate", "--reference", "en,fr,es")

    assert (result["unused_references"], result["unused_headings"]) == (["es"], ["cellar"])
    assert [request.kind for request in standin.requests] == ["translate", "judge"]
    for request in standin.requests:
        assert "A smuggler comes home." in request.system
        assert [(line.get("synopsis"), line.get("reference")) for line in request.lines] == [
            ("Mira leaves.", {"fr": "Je suis prête."}),
            (None, None),
        ]
    assert game.table()["a"]["fr"] == "Je suis prête."

    game.replace("synopsis.md", "smuggler", "thief")
    game.configure(project=project, to=["it"], reference="fr")
    game("translate")
    assert len(standin.requests) == 2

    game("translate", "--redo", "--key", "a")
    assert "A thief comes home." in standin.requests[-1].system
    assert standin.requests[-1].lines[0]["reference"] == {"fr": "Je suis prête."}


def test_a_reference_is_read_from_its_own_file_which_is_left_alone(game):
    game.write("en.json", '{"a": "I am ready.", "b": "Sit down."}')
    game.write("fr.json", '{"a": "Je suis prête."}')
    game.configure(sources=["en.json"], to=["it"], in_place=True, reference=["fr"])

    assert game.json("translate")["unused_references"] == []

    assert game.lines("fr")["a"]["state"] == "approved"
    assert game.read("fr.json") == '{"a": "Je suis prête."}'
    assert {run.locale for run in game.paid} == {"it"}


def test_a_reference_column_keeps_its_cells_and_holds_up_no_release(game):
    game.write(
        "script.csv", "key,text,fr\na,I am ready.,Je suis prête.\nb,OK,OK\nc,Sit down.,\nd,Go {x}.,Va.\n"
    )
    game.configure(to=["it"], in_place=True)

    game("translate", "--reference", "fr")
    game("translate")

    assert "Fit to ship" in game("export", "--strict").stdout
    assert "not translated yet" not in game("status").stdout
    assert [row["fr"] for row in game.table("script.csv").values()] == ["Je suis prête.", "OK", "", "Va."]
    assert game.json("export", "--strict", "--locale", "fr", expect=3)["problems"]


def test_a_reviewers_edit_to_a_reference_is_exported(game):
    game.write("en.json", '{"a": "I am ready."}')
    game.write("fr.json", '{"a": "Je suis prête."}')
    game.configure(sources=["en.json"], to=["it"], in_place=True, reference=["fr"])
    game("translate")

    game("approve", "a", "--locale", "fr", "--text", "Je suis prêt.")
    game("export")

    assert "Je suis prêt." in game.read("fr.json")


def test_a_missing_synopsis_and_an_unknown_reference_are_refused(game):
    game.script(a="Hello")
    game.configure(synopsis="story.md")
    assert "story.md" in game("translate", expect=2).stderr
    game.configure()
    assert "frenchish" in game("translate", "--reference", "frenchish", expect=2).stderr
