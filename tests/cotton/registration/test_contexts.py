"""A context is an input. Release c463156 did not count it, and its lines are not stale for that."""

import importlib

import pytest
import sqlalchemy as sa
from alembic.migration import MigrationContext
from alembic.operations import Operations

from cotton.checkout.record import HEADER
from cotton.entries import Entry
from cotton.registration.fingerprints import of_entry

SCRIPT = "key,text,speaker,context\na,Open,,door\nb,Close,Odo,door\n"
# The digests of source and note that the release gave these lines.
RELEASED = {"a": "a4840b41.00000000", "b": "d954983d.14e2bee7"}
REST = ".00000000" * 3


@pytest.fixture
def released(game):
    """The files as the release leaves them."""
    game.configure()
    game.write("script.csv", SCRIPT)
    game.write(
        "translations/script.csv", "key,text,speaker,context,de\na,Open,,door,Auf\nb,Close,Odo,door,Zu\n"
    )
    rows = [
        HEADER,
        "script.csv\t\tdestination\tscript.csv",
        f"script.csv\ta\ttranslated\tmachine\t{RELEASED['a']}{REST}\t98ad04f2",
        f"script.csv\tb\ttranslated\tmachine\t{RELEASED['b']}{REST}\t7bb85784",
    ]
    game.write("translations/.cotton/de.tsv", "\n".join(rows) + "\n")
    return game


def test_the_releases_record_is_fresh_until_a_context_changes(released):
    released("translate")
    assert released.asked == []
    for old, new, key in (
        ("a,Open,,door", "a,Open,,", "a"),
        ("a,Open,,", "a,Open,,shop", "a"),
        ("Odo,door", "Odo,map", "b"),
    ):
        released.lose_database()
        released.replace("script.csv", old, new)
        released("translate")
        assert released.asked == [key]


def test_the_migration_gives_stored_digests_their_context(released):
    released("translate", "--redo")
    released("approve", "b", "--text", "Schließen")

    def stored():
        return released.sql(
            """SELECT l.inputs, l.made_from, r.inputs, d.earlier ->> 'made_from'
               FROM lines l JOIN runs r ON r.line_id = l.id LEFT JOIN decisions d ON d.line_id = l.id
               ORDER BY l.id, d.id"""
        )

    today = stored()
    for key, inputs in RELEASED.items():
        of_key = f"IN (SELECT l.id FROM lines l JOIN segments s ON s.id = l.segment_id WHERE s.key = '{key}')"
        old = f"'{inputs}{REST}'"
        released.sql(f"UPDATE lines SET inputs = {old}, made_from = {old} WHERE id {of_key}")
        released.sql(f"UPDATE runs SET inputs = {old} WHERE line_id {of_key}")
        released.sql(
            f"UPDATE decisions SET earlier = earlier || jsonb_build_object('made_from', {old}) "
            f"WHERE line_id {of_key}"
        )
    assert stored() != today
    engine = sa.create_engine(
        sa.make_url(released.database_url).set(drivername="postgresql+psycopg"), poolclass=sa.NullPool
    )
    with engine.begin() as conn, Operations.context(MigrationContext.configure(conn)):
        importlib.import_module("db.migrations.versions.0006_context_inputs").upgrade()
    assert stored() == today
    released("translate")
    assert released.asked == []
    released.write("script.csv", SCRIPT.replace("Odo,door", "Odo,"))
    released("translate", expect=3)
    assert (released.asked, released.lines()["b"]["stale_causes"]) == (["b"], ["note"])


def test_a_generated_key_in_a_msgctxt_is_no_context():
    def inputs(context):
        return of_entry(Entry(f"{context}|Open", "Open", context=context))

    assert inputs("Dlg,OLD") == inputs("Dlg,NEW") != inputs("Menu,NEW")
    assert inputs("line_12") == inputs("line_13")
    assert inputs("verb") != inputs("adjective")
