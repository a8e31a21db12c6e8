"""Makes a request that fails smaller. A request is sbatch's options, and "then" before each update."""

import re
import time

SECONDS = 30


def split(words):
    """The options, and a list of updates."""
    parts = [[]]
    for word in words:
        if word == "then":
            parts.append([])
        else:
            parts[-1].append(word)
    return parts[0], [update for update in parts[1:] if update]


def join(options, updates):
    return [*options, *(word for update in updates for word in ["then", *update])]


def simpler_forms(word):
    """Lists of words to put in its place: none, a shorter list of partitions, or a smaller number."""
    yield []
    if word.startswith("-p") and "," in word:
        yield from (["-p" + name] for name in word[2:].split(","))
    if amount := re.fullmatch(r"(-[a-zA-Z]|.*[=:])(\d+)(M?)", word):
        before, number, unit = amount[1], int(amount[2]), amount[3]
        yield from ([f"{before}{less}{unit}"] for less in sorted({1, number // 2}) if 0 < less < number)


def shrink(words, fails):
    """The smallest form found that still fails, or None if the request does not fail again."""
    if not fails(words):
        return None
    deadline = time.monotonic() + SECONDS
    index = len(words) - 1
    while index >= 0 and time.monotonic() < deadline:
        forms = [] if words[index] == "then" else simpler_forms(words[index])
        form = next((form for form in forms if fails(words[:index] + form + words[index + 1:])), None)
        if form is not None:
            words = words[:index] + form + words[index + 1:]
        # A number that was halved may bear halving again.
        if not form:
            index -= 1
    return join(*split(words))
