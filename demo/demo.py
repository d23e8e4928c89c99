"""Signs in to a shop, exports its orders with a plugin, and shows a second plugin being held in its sandbox.

Usage: demo.py TABWRIGHT TABLES.wasm ROGUE.wasm
"""

import json
import os
import subprocess
import sys
import tempfile
import textwrap

from shop import EMAIL, Shop


def step(host: "subprocess.Popen[str]", action: str, fails_as: str = "", **params: object) -> None:
    """Sends one step and prints its result. Ends the demo if that is not the expected one."""
    assert host.stdin and host.stdout
    line = json.dumps({action: params})
    print(f"> {line}")
    print(line, file=host.stdin, flush=True)
    result = json.loads(host.stdout.readline() or sys.exit("tabwright ended early"))
    code = result.get("code", "")
    shown = [f"{code}: {result['error']}" if code else result.get("extracted_content"), result.get("snapshot")]
    print(textwrap.indent("\n".join(filter(None, shown)), "    "))
    if code != fails_as:
        sys.exit(f"The demo expected {fails_as or 'success'} here.")


def main(tabwright: str, tables: str, rogue: str, home: str) -> None:
    shop, elsewhere = Shop(), Shop()
    env = {**os.environ, "TABWRIGHT_HOME": home}
    store = [tabwright, "secret", "set", "password", "--origin", shop.url]
    subprocess.run(store, input=shop.password, text=True, env=env, check=True)

    run = [tabwright, "run", "--plugin", tables, "--plugin", rogue, "--approve"]
    with subprocess.Popen(run, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", env=env) as host:
        print("\n1. Sign in. The steps name the password, and never hold it.\n")
        step(host, "navigate", url=shop.url)
        step(host, "input", target="label=Email", text=EMAIL)
        step(host, "input", target="label=Password", text="<secret>password</secret>")
        step(host, "click", target="text=Sign in")

        print("\n2. Export the orders with an action from a .wasm file.\n")
        step(host, "tables_export")

        print("\n3. A plugin that was granted this site tries another, then loops for ever.\n")
        step(host, "rogue_leak", fails_as="denied", to=elsewhere.url)
        step(host, "rogue_spin", fails_as="timeout")
        print(f"\nRequests that reached the other origin: {len(elsewhere.requests)}")

        print("\n4. The host carries on, still signed in.\n")
        step(host, "tables_list")
    sys.exit(1 if elsewhere.requests else 0)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(prefix="tabwright-demo-") as folder:
        main(sys.argv[1], sys.argv[2], sys.argv[3], folder)
