"""Checks a script against the host's Python policy, then runs the prelude and the script.

Started as: python3 -c THIS POLICY_JSON ARGUMENT...
It guides a careless caller. It is no boundary: Python has many ways round it.
"""

import ast
import json
import os
import runpy
import sys
import traceback
import types
from typing import Any, NoReturn

REFUSED = 77


def refuse(reason: str) -> NoReturn:
    print(f"quire-policy: {reason}", file=sys.stderr)
    sys.exit(REFUSED)


def check_import(policy: dict[str, Any], module: str, where: str) -> None:
    def among(names: list[str]) -> bool:
        return any(module == name or module.startswith(name + ".") for name in names)

    allowed = policy.get("allowed_imports")
    if among(policy.get("denied_imports", [])):
        refuse(f"{where}the host does not allow importing {module}")
    if allowed is not None and not among(allowed):
        refuse(f"{where}the host does not allow importing {module}; it allows {', '.join(allowed) or 'no imports'}")


def check(policy: dict[str, Any], tree: ast.AST) -> None:
    for node in ast.walk(tree):
        where = f"line {getattr(node, 'lineno', 0)}: "
        names = [getattr(node, "id", ""), getattr(node, "attr", "")]
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) and node.module else ""
            for alias in node.names:
                check_import(policy, package + alias.name, where)
                names.append(alias.name)
        for name in set(names) & set(policy.get("denied_names", [])):
            refuse(f"{where}the host does not allow the name {name}")


def main() -> None:
    policy = json.loads(sys.argv[1])
    words = sys.argv[2:] or ["-"]
    while words[0] in ("-u", "-B"):
        words = words[1:] or ["-"]
    script = types.ModuleType("__main__")
    if words[0] == "-m" and len(words) > 1:
        check_import(policy, words[1], "")
        sys.argv = words[1:]
        runpy.run_module(words[1], run_name="__main__", alter_sys=True)
        return
    if words[0] == "-c" and len(words) > 1:
        name, source, sys.argv = "<string>", words[1].encode(), ["-c", *words[2:]]
    elif words[0] == "-":
        name, source, sys.argv = "<stdin>", sys.stdin.buffer.read(), words
    elif words[0].startswith("-"):
        refuse(f"under the host's policy, Python takes a script, -c or -m, and not {words[0]}")
    else:
        with open(words[0], "rb") as file:
            name, source, sys.argv = words[0], file.read(), words
        script.__file__ = name
        sys.path[0] = os.path.dirname(os.path.abspath(name))
    try:
        tree = ast.parse(source, name)
        check(policy, tree)
        sys.modules["__guard__"], sys.modules["__main__"] = sys.modules["__main__"], script
        exec(compile(policy.get("prelude", ""), "<prelude>", "exec"), vars(script))
        exec(compile(tree, name, "exec"), vars(script))
    except Exception as error:
        traceback.print_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
        sys.exit(1)


main()
