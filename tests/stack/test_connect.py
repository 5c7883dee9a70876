from temporalio.api.operatorservice.v1 import ListSearchAttributesRequest

from cotton.temporal import SEARCH_ATTRIBUTES
from db.connection import fetch_one


async def test_search_attributes_are_registered(temporal):
    request = ListSearchAttributesRequest(namespace="default")
    found = await temporal.operator_service.list_search_attributes(request)
    assert set(found.custom_attributes) >= set(SEARCH_ATTRIBUTES)


async def test_case_is_folded_beyond_ascii(database):
    async with database.connect() as conn:
        row = await fetch_one(
            conn,
            """SELECT lower('ÄРЫЦАРЬ') AS lowered, 'Épée' ILIKE 'éPÉE' AS alike,
                      to_tsvector('simple', '«МЕЧ»') @@ to_tsquery('simple', 'меч') AS found""",
        )
    assert tuple(row) == ("äрыцарь", True, True)
