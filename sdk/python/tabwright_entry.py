"""The module that componentize-py turns into a component: the exports, over the author's plugin.py."""

import ast
import importlib
import json
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from componentize_py_types import Err
from tabwright_plugin import Failure, Plugin
from tabwright_plugin._lower import text
from wit_world import exports
from wit_world.exports import actions
from wit_world.imports import types


def import_ahead(folder: Path) -> None:
    """A component holds only the modules that were imported while it was built, so nothing can be lazy."""
    encodings = ("ascii", "cp1252", "idna", "latin_1", "utf_8_sig", "utf_16")
    names = ["_strptime", "unicodedata", *(f"encodings.{name}" for name in encodings)]
    for module in list(sys.modules.values()):
        file = Path(getattr(module, "__file__", None) or "")
        for node in ast.walk(ast.parse(file.read_bytes())) if file.is_relative_to(folder) else ():
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names += [f"{node.module}.{alias.name}" for alias in node.names]
    for name in names:
        with suppress(ImportError):
            importlib.import_module(name)


def annotate_ahead() -> None:
    """Annotations are evaluated at their first use, which every call would otherwise pay for."""
    for name, module in list(sys.modules.items()):
        for member in vars(module).values() if name.startswith("wit_world.imports.") else ():
            getattr(member, "__annotations__", None)


def failed(code: object, message: object, needs: str | None = None) -> Exception:
    return Err(types.Failure(text(str(code)), text(str(message)), json.dumps({"needs": needs})))


source = importlib.import_module("plugin")
import_ahead(Path(source.__file__ or "").parent)
annotate_ahead()
declared = getattr(source, "plugin", None)
if not isinstance(declared, Plugin):
    raise TypeError('plugin.py must declare `plugin = Plugin("name", ...)`')
plugin: Plugin = declared


class Actions(exports.Actions):
    def describe(self) -> actions.Manifest:
        return plugin._manifest

    def run(self, action: str, params: str) -> actions.Outcome:
        try:
            return plugin._run(action, params)
        except Failure as failure:
            raise failed(failure.code, failure.message, failure.needs) from None
        except Exception as error:
            traceback.print_exc()
            raise failed("failed", f"{type(error).__name__}: {error}") from None
        finally:
            # The instance is dropped without an exit, which would lose what is buffered.
            sys.stdout.flush()
            sys.stderr.flush()
