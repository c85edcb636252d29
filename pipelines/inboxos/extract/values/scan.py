"""Places of values that need hold no digit."""

import re
from collections.abc import Iterator
from itertools import islice

from inboxos.extract.values.candidate import Passage
from inboxos.extract.values.layout import MOST_VALUES, Spot, lines_of


def all_spots(passage: Passage, pattern: re.Pattern[str]) -> Iterator[Spot]:
    lines = enumerate(lines_of(passage.text))
    return islice((Spot(match, number, 0) for number, line in lines for match in pattern.finditer(line)), MOST_VALUES)
