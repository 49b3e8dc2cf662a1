"""Random damage to plain data and to bytes."""

import copy

ODD_VALUES = [
    *(None, True, False, 0, 1, -1, 2, 3, 5, 60, 64, 100, 127, 128, 256, 10**6, 2**63, -(2**70), 10**400),
    *(0.5, 1e-320, 1e308, float("nan"), float("inf"), "", " ", "7", "1e999", "x" * 5000, "\0", "\ud800"),
    *("é", "[/red]", "{0}%s", "../x", "a.yaml", [], [[]], [None], [0, 0], {}, {"": 0}, {"value": None}),
]
ODD_BYTES = [
    *(b"\0", b"\xff", b"\xef\xbb\xbf", b"\t", b"\n", b"\r", b'"', b"'", b"[", b"{", b"}", b",", b": ", b"- "),
    *(b"&a ", b"*a ", b"? ", b"<<: ", b"#", b"|", b"\\U99999999", b"\n---\n", b"%YAML 9.9\n", b"9" * 5000),
    *(
        f"!!{tag} ".encode()
        for tag in ("int", "float", "bool", "set", "omap", "binary", "timestamp", "python/none")
    ),
]


def places(data):
    """Every container with each of its keys."""
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def mutated(data, rng, odd=0.5, donor=None):
    """With one to three changes. Those that are not `odd` look plausible, so that some get accepted."""
    data = copy.deepcopy(data)
    for _ in range(rng.choice((1, 1, 2, 3))):
        if spots := list(places(data)):
            _change(*rng.choice(spots), spots, rng, odd)
        if donor and rng.random() < 0.3:
            key = rng.choice(list(donor))
            data[key] = copy.deepcopy(donor[key])
    return data


def _change(container, key, spots, rng, odd):
    value = container[key]
    alike = [(other, at) for other, at in spots if type(other[at]) is type(value)]
    other, at = rng.choice(alike)
    if rng.random() < odd:
        container[key] = copy.deepcopy(rng.choice(ODD_VALUES))
    elif (choice := rng.randrange(5)) == 0:
        del container[key]
    elif type(value) is int:
        container[key] = rng.choice((value + 1, value - 1, value + 2, 0, 1, 2 * value, 20, 30, 60, 100))
    elif choice == 1 and isinstance(container, list):
        container.append(copy.deepcopy(value))
    elif choice == 2 and isinstance(container, dict):
        names = [each for _, each in spots if isinstance(each, str)]
        container[rng.choice(names)] = container.pop(key)
    elif choice == 3:
        container[key] = copy.deepcopy(other[at])
        other[at] = copy.deepcopy(value)
    else:
        container[key] = copy.deepcopy(other[at])


def damaged(content, rng):
    start = rng.randrange(len(content))
    rest = rng.choice((content[start:], content[start + rng.randrange(1, 9) :], b""))
    return content[:start] + rng.choice([*ODD_BYTES, rng.randbytes(1), b"7", b""]) + rest
