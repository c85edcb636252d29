import orjson
from hypothesis import given, settings
from hypothesis import strategies as st

from inboxos.sources.files import Entry
from inboxos.sources.seen import Seen


def entry(path, changed):
    return Entry(path, 1, changed, "", None)


def read(entries, cursor, most=None, failing=()):
    seen, paths = Seen(entries, orjson.loads(cursor)), []
    for file in seen.walk():
        if len(paths) == most:
            break
        paths.append(file.entry.path)
        if file.entry.path not in failing:
            seen.add(file)
    return paths, orjson.dumps(seen.cursor())


def test_cursor_stays_small_and_changes_cost_little_more_than_what_is_new():
    entries = [entry(f"cur/{n}", n) for n in range(20_000)]
    _, cursor = read(entries, b"{}")
    assert len(cursor) < 10_000
    moved_in = [entry(f"moved/{n}", n) for n in range(3000)]
    assert sorted(read(entries + moved_in, cursor)[0]) == sorted(each.path for each in moved_in)
    assert len(read(entries[10:], cursor)[0]) < 60


def test_short_runs_finish_a_large_folder_that_was_moved_in():
    entries = [entry(f"a/{n}", n) for n in range(1000)]
    _, cursor = read(entries, b"{}")
    entries += [entry(f"b/{n}", n) for n in range(1000)]
    paths = []
    for _ in range(10):
        some, cursor = read(entries, cursor, most=100)
        paths += some
    assert sorted(paths) == sorted(f"b/{n}" for n in range(1000))


files = st.builds(entry, st.sampled_from([f"{folder}/{n}" for folder in "ab" for n in range(6)]), st.integers(0, 5))
runs = st.tuples(st.sets(files, max_size=8), st.integers(0, 8), st.sets(files, max_size=2))


@settings(max_examples=80)
@given(st.lists(runs, max_size=4), st.sets(files))
def test_no_file_is_missed_whatever_came_went_failed_or_stopped(history, last):
    cursor, done = b"{}", set()
    for listing, most, failing in history:
        listing = {each.path: each for each in listing}
        failing = {each.path for each in failing}
        paths, cursor = read(listing.values(), cursor, most, failing)
        done |= {listing[path] for path in paths if path not in failing}
    paths, cursor = read(last, cursor)
    assert {each.path for each in last - done} <= set(paths)
    assert read(last, cursor)[0] == []
