"""Telling one database from another."""

from db.connection import Connection, fetch_one


async def database_mark(conn: Connection) -> str:
    """It is not stored, so that a restored dump, or a database that was made anew, has one of its own."""
    row = await fetch_one(
        conn,
        """SELECT left(encode(sha256(convert_to(
                      concat_ws('/', system_identifier, d.oid, CAST(to_regclass('batches') AS oid)), 'UTF8')),
                  'hex'), 8)
           FROM pg_control_system(), pg_database d WHERE d.datname = current_database()""",
    )
    return str(row[0])


async def rename_batch_workflow(conn: Connection, batch_id: int, workflow_id: str) -> None:
    statement = "UPDATE batches SET workflow_id = :workflow WHERE id = :id RETURNING id"
    await fetch_one(conn, statement, id=batch_id, workflow=workflow_id)
