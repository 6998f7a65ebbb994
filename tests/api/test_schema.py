import re

from drf_spectacular.validation import validate_schema


def test_the_schema_is_valid_openapi_with_one_plain_name_for_each_model(http):
    response = http.get("schema")
    schema = response.json()
    validate_schema(schema)
    names = set(schema["components"]["schemas"])
    assert schema["openapi"] == "3.1.0"
    assert set(re.findall(r'#/components/schemas/([^"]+)', response.text)) <= names
    assert {"AllocateFighters", "SquadronLost", "ArcticView"} <= names
    # pydantic tells two models of one name apart by their modules, which would make a module's name public.
    assert [name for name in names if not name.isalnum()] == []
