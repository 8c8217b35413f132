"""Hold recorded exchanges with the server against the OpenAPI file that it serves.

usage: check_openapi.py DESCRIPTION FOLDER [--all]

FOLDER has, for each exchange, N.request (method, route, status, content type and request body, one
a line) and N.reply. A reply may have no key that the description lacks. With --all, every operation
must have succeeded in every content type that it describes.
"""
import csv
import json
import pathlib
import re
import sys
import urllib.parse

import jsonschema
import yaml

DESCRIPTION = yaml.load(pathlib.Path(sys.argv[1]).read_text(), Loader=yaml.CSafeLoader)


def resolved(node):
    """With references followed, allOf merged, and objects closed."""
    if isinstance(node, list):
        return [resolved(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        return resolved(DESCRIPTION["components"][kind][name])
    node = {key: resolved(value) for key, value in node.items()}
    for base in node.pop("allOf", []):
        node["properties"] = base["properties"] | node["properties"]
        node["required"] = base.get("required", []) + node.get("required", [])
    if node.get("type") == "object":
        node.setdefault("additionalProperties", False)
    return node


OPERATIONS = {
    (method.upper(), path): resolved(operation)
    for path, methods in DESCRIPTION["paths"].items()
    for method, operation in methods.items()
}


def validate(text, schema):
    for error in jsonschema.Draft202012Validator(schema).iter_errors(json.loads(text)):
        error = jsonschema.exceptions.best_match([error])
        raise AssertionError(f"at {list(error.absolute_path)}: {error.message[:300]}")


def check(method, route, status, content_type, body, reply):
    """Returns what the exchange covers."""
    target = urllib.parse.urlsplit("/" + route)
    found = [
        (path, operation)
        for (known, path), operation in OPERATIONS.items()
        if known == method and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", path), target.path)
    ]
    assert len(found) == 1, "it is not described"
    path, operation = found[0]
    assert status in operation["responses"] or int(status) >= 400, f"the status is {status}"
    contents = operation["responses"].get(status, operation["responses"]["default"])["content"]
    assert content_type in contents, f"the type is {content_type}"
    if content_type == "application/json":
        validate(reply, contents[content_type]["schema"])
    if content_type == "text/csv":
        rows = list(csv.reader(reply.splitlines(keepends=True)))
        assert len({len(row) for row in rows}) == 1, "its rows differ in length"
    if int(status) < 400:
        described = {parameter["name"] for parameter in operation.get("parameters", [])}
        used = set(urllib.parse.parse_qs(target.query))
        assert used <= described, f"{used - described} is not described"
        if body:
            validate(body, operation["requestBody"]["content"]["application/json"]["schema"])
    return method, path, status, content_type


def main():
    covered, problems = set(), []
    for file in sorted(pathlib.Path(sys.argv[2]).glob("*.request")):
        method, route, status, content_type, body = file.read_text().split("\n", 4)
        reply = file.with_suffix(".reply").read_text()
        try:
            covered.add(
                check(method, route, status, content_type.split(";")[0], body.strip(), reply)
            )
        except AssertionError as error:
            problems.append(f"{method} {route}: {error}")
    if not covered:
        problems.append("there was no exchange")
    if "--all" in sys.argv:
        for (method, path), operation in OPERATIONS.items():
            for status, response in operation["responses"].items():
                for content_type in response["content"] if status != "default" else []:
                    if (method, path, status, content_type) not in covered:
                        problems.append(f"{method} {path} never gave {content_type}")
    return "\n".join(problems) or None


if __name__ == "__main__":
    sys.exit(main())
