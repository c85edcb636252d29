import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inboxos import Installation, MailError, Reporter, import_mail, process_backlog, search_mail
from inboxos.search import catching_up, index, indexer, reading
from inboxos.search.folding import tokens
from inboxos.search.query import Phrase
from inboxos.search.snippets import locate
from inboxos.settings import parse_settings
from tests.support.documents import make_pdf
from tests.support.mails import make_mail, make_mbox


def subjects(installation, words):
    return [hit["Subject"] for hit in search_mail(installation, words)]


@pytest.fixture
def parsed(monkeypatch):
    """Grows by one for each mail that is parsed for the index."""
    jobs, read = [], reading._read
    monkeypatch.setattr(reading, "_read", lambda job, whole: jobs.append(job) or read(job, whole))
    return jobs


def test_words_match_whatever_their_case_accents_or_script(installation, add):
    cases = {
        "Café Zürich": ["cafe", "ZÜRICH", "cafe\u0301", '"cafe zurich"', "zur*"],
        "Straße in Łódź, København": ["strasse", "lodz", "kobenhavn"],
        "Τιμολόγιο счёт İstanbul": ["τιμολογιο", "СЧЕТ", "istanbul"],
        "今月の請求書をお送りしますABC123号": ["請求書", "請求", "書", "abc123"],
        "ｶﾞｲﾄﾞ ＩＮＶ４２": ["ガイド", "inv42"],
        "청구서를 보냅니다": ["청구서"],
        "ส่งใบแจ้งหนี้แล้ว": ["ใบแจ้งหนี้"],
        "Acme™ order INV-2025-17 for €1,299.00 isn’t paid": ["acme", "INV-2025-17", "1,299.00", "isn't"],
    }
    add(*(make_mail(f"case{number}", body) for number, body in enumerate(cases)))
    for number, queries in enumerate(cases.values()):
        for query in queries:
            assert subjects(installation, query) == [f"case{number}"], query
    for query in ("求請", '"zurich cafe"', "zur", "cafe lodz", "INV-2025-18"):
        assert subjects(installation, query) == [], query


def test_a_word_in_the_subject_outranks_one_in_the_body(installation, add):
    others = [make_mail(f"other {number}") for number in range(4)]
    add(make_mail("Lunch", "The boiler can wait."), make_mail("Boiler", "It is broken again."), *others)
    assert subjects(installation, "boiler") == ["Boiler", "Lunch"]


def test_too_many_hits_to_rank_come_newest_first(installation, add, monkeypatch):
    monkeypatch.setattr(index, "MOST_RANKED", 1)
    add(make_mail("Boiler"), make_mail("Lunch", "The boiler can wait.", Date="Wed, 05 Mar 2025 09:30:00 +0000"))
    assert subjects(installation, "boiler") == ["Lunch", "Boiler"]


def test_filters_narrow_a_search_or_stand_alone(installation, add):
    old = make_mail("old", "quote", Date="Tue, 31 Dec 2024 23:59:59 +0000", X_Gmail_Labels="Work/Tax 2024")
    new = make_mail("new", "quote, says Ada", Date="Wed, 01 Jan 2025 00:00:00 +0000", From="Émile <e@fernleaf.example>")
    add(old, new, make_mail("file", files={"plan.txt": b"A plan."}))
    expected = {
        "after:2025": ["file", "new"],
        "quote AFTER:2025-01-01": ["new"],
        "before:2025/1/1": ["old"],
        "from:ada": ["file", "old"],
        "from:emile from:fern": ["new"],
        "from:e@fernleaf.example": ["new"],
        'label:"tax 2024"': ["old"],
        "label:work": ["old"],
        "label:tax": [],
        "has:attachment": ["file"],
        "plan.txt": ["file"],
        "module:finance": [],
    }
    assert {query: subjects(installation, query) for query in expected} == expected


def test_no_typed_text_is_an_error(installation, add):
    add(make_mail("plain", "this OR that, after lunch"), make_mail("other", "this"))
    assert subjects(installation, "this OR that") == subjects(installation, 'after:lunch "that') == ["plain"]
    assert subjects(installation, "") == subjects(installation, "* () after:2025-13-45") == []
    pieces = st.sampled_from([*'"*():^-+{}\0\udc80 ', "NEAR", "NOT", "from:", "label:", "after:", "module:", "this"])

    @settings(max_examples=150)
    @given(st.lists(pieces | st.text(max_size=3)).map("".join))
    def check(text):
        assert len(list(search_mail(installation, text, snippets=True))) <= 2

    check()


def test_attachments_and_modules_are_found_once_processed(installation, add, rows_from):
    add(make_mail("bill", "See the file.", files={"bill.pdf": make_pdf(["Twelve marzipan pigs"])}))
    assert subjects(installation, "marzipan") == subjects(installation, "module:finance") == []
    rows_from("body")
    process_backlog(installation)
    (hit,) = search_mail(installation, "marzipan file module:finance", snippets=True)
    assert hit["Outcome"] == "rows"
    assert subjects(installation, "file") == ["bill"]
    assert next(search_mail(installation, "marzipan", snippets=True))["Snippet"] == "bill.pdf: Twelve marzipan pigs"


def test_only_new_mail_is_parsed_and_a_new_label_needs_no_parsing(installation, add, parsed):
    add(make_mail("one"))
    assert subjects(installation, "much") == ["one"]
    add(make_mail("one"), make_mail("two"), label="kept")
    assert sorted(subjects(installation, "label:kept")) == ["one", "two"]
    assert len(parsed) == 2


def test_an_interrupted_index_goes_on_where_it_stopped(installation, add, parsed, monkeypatch):
    class Interrupting(Reporter):
        def progress(self, task, done, total):
            raise KeyboardInterrupt

    add(*(make_mail(f"mail {number}") for number in range(5)))
    monkeypatch.setattr(catching_up, "COMMIT_EVERY", 2)
    installation.reporter = Interrupting()
    with pytest.raises(KeyboardInterrupt):
        subjects(installation, "mail")
    installation.reporter = Reporter()
    parsed.clear()
    assert len(subjects(installation, "mail")) == 5
    assert len(parsed) == 3


def test_searches_at_once_share_one_index(installation, add, parsed):
    def search(_):
        with Installation() as other:
            other.sandbox = installation.sandbox
            return len(subjects(other, "mail"))

    add(*(make_mail(f"mail {number}") for number in range(20)))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(search, range(4))) == [20] * 4
    assert len(parsed) == 20


def test_a_replaced_store_is_indexed_anew(installation, add, home):
    add(make_mail("former"))
    assert subjects(installation, "much") == ["former"]
    installation.close()
    shutil.rmtree(home / "store")
    add(make_mail("latter"))
    assert subjects(installation, "much") == ["latter"]


def test_a_damaged_index_is_made_again_for_its_owner_alone(installation, add):
    add(make_mail("one"))
    subjects(installation, "one")
    (path,) = installation.cache.glob("search-*.sqlite")
    path.write_bytes(b"not a database" * 100)
    assert subjects(installation, "one") == ["one"]
    assert {each.stat().st_mode & 0o077 for each in installation.cache.glob("search-*")} == {0}


def test_a_mail_that_defeats_the_parser_blocks_nothing_and_is_found_by_its_headers(installation, add, monkeypatch):
    def read_all(jobs, whole=True):
        if whole and any(b"endless" in job.load() for job in jobs):
            raise MailError("read", "timeout", "It took too long.")
        return reading.read_all(jobs, whole)

    monkeypatch.setattr(indexer, "read_all", read_all)
    add(make_mail("good"), make_mail("bad", "endless"), make_mail("fine"))
    assert sorted(subjects(installation, "much")) == ["fine", "good"]
    assert [hit["Snippet"] for hit in search_mail(installation, "bad", snippets=True)] == [""]


def test_a_missing_mail_is_found_again_once_restored(installation, add, home):
    add(make_mail("lost", "needle"))
    (eml,) = home.glob("store/eml/**/*.eml")
    eml.rename(home / "aside")
    assert subjects(installation, "needle") == []
    assert subjects(installation, "from:ada") == [None]
    (home / "aside").rename(eml)
    assert subjects(installation, "needle") == ["lost"]


def test_a_snippet_is_cut_around_the_hit(installation, add):
    add(make_mail("long", "Grüße 東京 " * 200 + "\n" + "Straße " * 50 + "the Needle is here " + "end " * 100))
    snippet = next(search_mail(installation, "needle", snippets=True))["Snippet"]
    assert snippet.startswith("…Straße") and "the Needle is here" in snippet and snippet.endswith("end…")
    assert len(snippet) < 170


@given(st.text("aß東é ﬁ\n.", max_size=30), st.integers(1, 60))
def test_a_hit_is_located_however_folding_changes_lengths(words, times):
    before = words * times
    assert locate(f"{before} Zürich 東", [Phrase(tuple(tokens("zurich")), prefix=False)]) == len(before) + 1


@pytest.mark.stack
def test_another_machine_searches_the_bucket(bucket, tmp_path):
    mails = [make_mail(f"mail {number}") for number in range(250)]
    mails.append(make_mail("bill", files={"bill.pdf": make_pdf(["Twelve marzipan pigs"])}))
    (tmp_path / "in.mbox").write_bytes(make_mbox(mails))
    with Installation(parse_settings({**bucket.env, "INBOXOS_HOME": str(tmp_path / "cron")})) as cron:
        import_mail(cron, [tmp_path / "in.mbox"])
    with Installation(parse_settings({**bucket.env, "INBOXOS_HOME": str(tmp_path / "laptop")})) as laptop:
        assert len(subjects(laptop, "much")) == 251
        assert "marzipan" in next(search_mail(laptop, "pigs", snippets=True))["Snippet"]
