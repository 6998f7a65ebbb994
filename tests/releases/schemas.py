"""What one OpenAPI document has removed or narrowed of another. Shapes count, and their names do not."""

from tests.releases.fixtures import lost

LEAST = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
MOST = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
EXACT = ("pattern", "format", "multipleOf")


class Comparison:
    """What was valid to send still is, and what was answered, or always answered, still is."""

    def __init__(self, released, today):
        self.released, self.today, self.compared = released, today, {}

    def breaks(self):
        for path, methods in self.released["paths"].items():
            for method, was in methods.items():
                where = f"{method.upper()} {path}"
                if now := self.today["paths"].get(path, {}).get(method):
                    yield from (f"{where}: {fault}" for fault in self._operation(was, now))
                else:
                    yield f"{where} is gone"

    def _operation(self, was, now):
        for key in ("operationId", "security"):
            if was.get(key) != now.get(key):
                yield f"its {key} has changed"
        yield from self._shape(_parameters(was), _parameters(now), sent=True)
        yield from self._content(
            "the body", was.get("requestBody", {}), now.get("requestBody", {}), sent=True
        )
        for status, answer in was["responses"].items():
            if (today := now["responses"].get(status)) is None:
                yield f"{status} is gone"
                continue
            answer, today = _answer(self.released, answer), _answer(self.today, today)
            yield from (
                f"{name} is gone" for name in answer.get("headers", {}).keys() - today.get("headers", {})
            )
            yield from self._content(status, answer, today, sent=False)

    def _content(self, what, was, now, sent):
        for media, body in was.get("content", {}).items():
            if today := now.get("content", {}).get(media):
                yield from (what + fault for fault in self._shape(body["schema"], today["schema"], sent))
            else:
                yield f"{what} is no longer {media}"

    def _shape(self, was, now, sent):
        key = (id(was), id(now), sent)
        if key not in self.compared:
            self.compared[key] = (was, now), []  # A shape may hold itself.
            self.compared[key] = (was, now), list(self._union(was, now, sent))
        return self.compared[key][1]

    def _union(self, was, now, sent):
        before, after = _choices(self.released, was), _choices(self.today, now)
        for choice in before:
            alike = [each for each in after if _kind(each) in (_kind(choice), ())]
            if not alike and not sent and (tagged := [e for e in after if _kind(e)[:-1] == _kind(choice)]):
                alike = [_as_one(tagged)]
            faults = (list(self._choice(choice, each, sent)) for each in alike)
            name = " ".join(map(str, _kind(choice)))
            fewest = min(faults, key=len, default=[" is gone"])
            yield from (f"({name}){fault}" if len(before) > 1 or not alike else fault for fault in fewest)
        types = {choice.get("type") for choice in before}
        if not sent and None not in types:
            for new in {choice.get("type") for choice in after} - types:
                yield f" may now be {new or 'anything'}"

    def _choice(self, was, now, sent):
        if "enum" in was and "enum" in now:
            yield from (f" has lost {value!r}" for value in was["enum"] if value not in now["enum"])
        if sent:
            yield from _narrowed(was, now)
        required = set(now.get("required", ())) - set(was.get("required", ()))
        optional = set(was.get("required", ())) - set(now.get("required", ()))
        yield from (
            f".{name} is now {'required' if sent else 'optional'}"
            for name in (required if sent else optional)
        )
        for name, shape in was.get("properties", {}).items():
            if name in now.get("properties", {}):
                yield from (f".{name}{fault}" for fault in self._shape(shape, now["properties"][name], sent))
            else:
                yield f".{name} is gone"
        for before, after in zip(_parts(was), _parts(now), strict=True):
            if before and after:
                yield from (f".*{fault}" for fault in self._shape(before, after, sent))


def _answer(document, answer):
    return (
        document["components"]["responses"][answer["$ref"].rpartition("/")[2]] if "$ref" in answer else answer
    )


def _narrowed(was, now):
    for key, value in now.items():
        if (
            (key in LEAST and value > was.get(key, value - 1))
            or (key in MOST and value < was.get(key, value + 1))
            or (key in EXACT and value != was.get(key))
            or (key == "default" and lost(was.get(key, value), value))
            or (key == "enum" and key not in was)
            or (key == "additionalProperties" and value is False and was.get(key) is not False)
            or (key == "patternProperties" and value.keys() != was.get(key, {}).keys())
        ):
            yield f" has a narrower or other {key}"


def _parts(shape):
    """The shapes of a list's items and of a mapping's keys and values."""
    values = [*shape.get("patternProperties", {}).values(), shape.get("additionalProperties")][0]
    items = shape.get("items") or ({"anyOf": shape["prefixItems"]} if "prefixItems" in shape else None)
    return [part if isinstance(part, dict) else None for part in (items, shape.get("propertyNames"), values)]


def _choices(document, shape):
    """With references followed, unions flattened and `allOf` merged."""
    own = {key: value for key, value in shape.items() if key not in ("$ref", "anyOf", "oneOf", "allOf")}
    found = [own | ({"enum": [own["const"]]} if "const" in own else {})]
    referred = (
        [document["components"]["schemas"][shape["$ref"].rpartition("/")[2]]] if "$ref" in shape else []
    )
    groups = [[part] for part in (*referred, *shape.get("allOf", ()))]
    for group in filter(None, (*groups, shape.get("anyOf"), shape.get("oneOf"))):
        found = [_merged(one, other) for one in found for part in group for other in _choices(document, part)]
    return found


def _merged(one, other):
    both = {
        "properties": one.get("properties", {}) | other.get("properties", {}),
        "required": [*one.get("required", ()), *other.get("required", ())],
    }
    return other | one | both


def _as_one(variants):
    """An answer that is now told apart by a tag, as a client that knows of no tag reads it."""
    shared = set.intersection(*(set(each["properties"]) for each in variants))
    return {
        "properties": {name: {"anyOf": [each["properties"][name] for each in variants]} for name in shared},
        "required": set.intersection(*(set(each["required"]) for each in variants)),
    }


def _kind(choice):
    """Its type and, for an action, an event or a campaign, the tag that tells it from the others."""
    tags = (choice.get("properties", {}).get(name, {}).get("const") for name in ("type", "ruleset"))
    return tuple(filter(None, (choice.get("type"), *tags)))


def _parameters(operation):
    parameters = {f"{each['in']}:{each['name']}": each for each in operation.get("parameters", ())}
    return {
        "properties": {name: each["schema"] for name, each in parameters.items()},
        "required": [name for name, each in parameters.items() if each.get("required")],
    }
