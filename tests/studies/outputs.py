import json

import numpy as np


def contents(folder):
    """Every file of a sweep, less the times in it."""
    found = {}
    for path in folder.rglob("[!.]*.*"):
        if path.suffix == ".npz":
            with np.load(path) as arrays:
                content = {name: values.tobytes() for name, values in arrays.items()}
        elif path.suffix == ".json":
            content = json.loads(path.read_bytes()) | {"seconds": None}
        else:
            content = path.is_file() and path.read_bytes()
        found[path.relative_to(folder)] = content
    assert len(found) > 20
    return found
