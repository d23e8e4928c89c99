"""The module that componentize-py turns into a component: the exports, over the author's plugin.py."""

import importlib
import json
import sys
import traceback

from componentize_py_types import Err
from tabwright_plugin import Failure, Plugin
from wit_world import exports
from wit_world.exports import actions
from wit_world.imports import types

# A component holds only the modules that were imported while it was built, and these load on first use.
ENCODINGS = ("ascii", "cp1252", "idna", "latin_1", "utf_8_sig", "utf_16")
for module in ("_strptime", "unicodedata", *(f"encodings.{name}" for name in ENCODINGS)):
    importlib.import_module(module)

declared = getattr(importlib.import_module("plugin"), "plugin", None)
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
            raise Err(types.Failure(failure.code, failure.message, json.dumps({"needs": failure.needs}))) from None
        except Exception as error:
            traceback.print_exc()
            raise Err(types.Failure("failed", f"{type(error).__name__}: {error}", None)) from None
        finally:
            # The instance is dropped without an exit, which would lose what is buffered.
            sys.stdout.flush()
            sys.stderr.flush()
