"""Small files that ask for a great deal of work or memory, though each is under every single limit."""

import gzip
import json
from collections.abc import Callable

HEAD = {"apiVersion": "machine.openshift.io/v1beta1", "kind": "Machine"}


def empty_objects(megabytes: int) -> bytes:
    """Lines of `{}`. A numbered line now and then keeps gzip at about 400 to 1, under the limit on expansion."""
    blocks = (b"{}\n" * 800 + b'{"n":%d}\n' % number for number in range(megabytes * 10**6 // 2400))
    return gzip.compress(b"".join(blocks))


def packed_thrice() -> bytes:
    return gzip.compress(gzip.compress(empty_objects(4) * 4000))


def one_wide_machine() -> bytes:
    machine = HEAD | {"metadata": {"name": "wide"}, "spec": {"list": [{"a": 0}] * 2_000_000}}
    return gzip.compress(json.dumps(machine, separators=(",", ":")).encode())


def kindless_items() -> bytes:
    items = b",".join([b'{"metadata":{}}'] * 3_600_000)
    return gzip.compress(b'{"apiVersion":"machine.openshift.io/v1beta1","items":[%s],"kind":"MachineList"}' % items)


def aliased_machines(count: int) -> bytes:
    """In each, aliases copy about 600,000 nodes."""
    levels = ["  l0: &l0 [a, a, a, a, a, a, a, a, a, a]"]
    levels += [f"  l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * (10 if n < 4 else 7))}]" for n in range(1, 5)]
    levels.append(f"  l5: [{', '.join(['*l4'] * 7)}]")
    head = "".join(f"{key}: {value}\n" for key, value in HEAD.items())
    spec = "\n".join(levels)
    return "".join(f"---\n{head}metadata:\n  name: m{n}\nspec:\n{spec}\n" for n in range(count)).encode()


# By the file's name: what it is, and how it is made.
FILES: dict[str, tuple[str, Callable[[], bytes]]] = {
    "lines.gz": ("320 MB of `{}` lines, gzipped", lambda: empty_objects(320)),
    "thrice.gz": ("16 GB of them, gzipped three times", packed_thrice),
    "wide.json.gz": ("one Machine with a list of 2 million maps", one_wide_machine),
    "kindless.json.gz": ("a List of 3.6 million items with no kind", kindless_items),
    "aliases-40.yaml": ("40 Machines whose aliases each copy 600,000 nodes", lambda: aliased_machines(40)),
    "aliases-400.yaml": ("400 of those", lambda: aliased_machines(400)),
}
