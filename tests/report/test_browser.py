"""The page in real Chromium. Every test also insists on no request and nothing in the console."""

import pytest

from tests.report.pages import add, paid, written
from tests.stack.programs import from_debian

pytestmark = pytest.mark.stack

MARKUP = "</script><img src=x onerror=\"document.title='run'\"><b>&amp;</b>"


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=from_debian("chromium", "chromium"))


@pytest.fixture
def opened(chromium, installation):
    tabs, noise = [], []

    def open_(**options):
        address, tab = written(installation).path.as_uri(), chromium.new_page(offline=True, **options)
        tab.on("request", lambda request: request.url == address or noise.append(request.url))
        tab.on("console", lambda message: noise.append(message.text))
        tab.on("pageerror", lambda error: noise.append(str(error)))
        tab.goto(address)
        tabs.append(tab)
        return tab

    yield open_
    for tab in tabs:
        tab.close()
    assert noise == []


def names(tab, section="#rows"):
    return tab.locator(f"{section} button.open").all_inner_texts()


def test_an_empty_report_opens_cleanly(opened):
    assert "There are no rows here yet." in opened().inner_text("#rows")


def test_mail_is_only_text_and_only_web_links_are_links(installation, opened):
    links = ["javascript:document.title='run'", "data:text/html,x", "//shop.example", "https://shop.example/sale"]
    for name, module in installation.prompts.modules.items():
        row = {column.name: MARKUP for column in module.columns} | {"Needs_Review": True, "Spend": "5.00"}
        add(installation, name, row)
    add(installation, "promotions", *({"Offer": link, "Link": link, "Expires": "2026-04-01"} for link in links))
    tab = opened()
    assert tab.locator("a:not([href^='#'])").evaluate_all("all => all.map(a => a.href)") == links[-1:]
    assert names(tab, "#flagged") == [MARKUP] * 4
    tab.locator("#flagged button.open").first.click()
    assert tab.inner_text("dialog h2") == MARKUP
    assert tab.locator("img, main b, dialog b, dialog a").count() == 0
    assert tab.title().startswith("InboxOS")


def test_the_policy_refuses_what_the_page_does_not_ship(chromium, installation):
    tab = chromium.new_page(offline=True)
    tab.goto(written(installation).path.as_uri())
    assert tab.evaluate("fetch('data:,x').then(() => 'fetched', () => 'refused')") == "refused"
    with pytest.raises(Exception, match="TrustedHTML"):
        tab.evaluate("document.body.innerHTML = '<p>'")
    tab.close()


def test_rows_sort_filter_and_open_by_keyboard(installation, opened):
    amounts = {"Émile": "100.00", "abacus": "9.00", "Zed": "1250.00", "Words": "some"}
    add(installation, "finance", *(paid(amount, Counterparty=name) for name, amount in amounts.items()))
    tab = opened()
    rows = tab.locator("#rows")
    rows.get_by_role("button", name="Amount").press("Enter")
    assert names(tab) == ["abacus", "Émile", "Zed", "Words"]
    tab.keyboard.press("Enter")
    assert names(tab) == ["Zed", "Émile", "abacus", "Words"]
    rows.get_by_role("button", name="Counterparty").press("Space")
    assert names(tab) == ["abacus", "Émile", "Words", "Zed"]
    for words, expected in {"(": [], "1,250.00": ["Zed"], "may EMILE": ["Émile"]}.items():
        rows.get_by_role("searchbox").fill(words)
        assert names(tab) == expected
    rows.locator("button.open").press("Enter")
    assert "inboxos show" in tab.inner_text("dialog")
    tab.keyboard.press("Escape")
    assert tab.evaluate("document.activeElement.textContent") == "Émile"


def test_charts_follow_year_and_currency_and_lead_to_their_rows(installation, opened):
    refund = paid("30.00", "2025-06-01", Spend="-30.00", Kind="refund", Direction="in")
    doubtful = paid("0.20", Counterparty="Doubtful", Needs_Review=True)
    add(installation, "finance", paid("1000.10"), doubtful, refund, paid("7.00", "2024-01-01", Currency="GBP"))
    tab = opened()
    assert tab.inner_text("#total") == "970.30 EUR in 3 rows of which 0.20 in 1 row to review"
    assert tab.locator("#times .flagged").count() == 1
    assert tab.get_by_role("button", name="Jun 2025: −30.00 EUR").count() == 1
    tab.get_by_role("button", name="May 2025: 1,000.30 EUR, of which 0.20 needs review").press("Enter")
    assert names(tab, "#behind") == ["Fernleaf", "Doubtful"]
    tab.get_by_role("button", name="GBP", exact=True).click()
    assert tab.inner_text("#total") == "Nothing in GBP in 2025."
    tab.get_by_role("button", name="2024", exact=True).click()
    assert tab.inner_text("#total").startswith("7.00 GBP")


def test_a_dark_phone_needs_no_sideways_scrolling(installation, opened):
    long = "W" * 300
    add(installation, "finance", paid("123456789.00", Counterparty=long, Needs_Review=True, Evidence=long))
    add(installation, "promotions", {"Merchant": long, "Code": long, "Expires": "2026-04-01"})
    tab = opened(viewport={"width": 360, "height": 700}, color_scheme="dark")
    wide = "[document.documentElement, ...document.querySelectorAll('.scroll')].filter(e => e.scrollWidth > 360).length"
    assert tab.evaluate(wide) == 0
    assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(17, 21, 22)"


def test_of_fifty_thousand_rows_only_a_page_is_drawn_and_all_can_be_found(installation, opened):
    rows = (paid("1.01", f"{2016 + n % 10}-{1 + n % 12:02}-01", Counterparty=f"Shop {n:05}") for n in range(50_000))
    add(installation, "finance", *rows)
    tab = opened()
    assert tab.locator("*").count() < 1500
    tab.get_by_role("button", name="All", exact=True).click()
    assert tab.inner_text("#total").startswith("50,500.00 EUR in 50,000 rows")
    tab.locator("#rows").get_by_role("button", name="Counterparty").click()
    tab.locator("#rows").get_by_role("button", name="Next").click()
    assert names(tab)[0] == "Shop 00010"
    tab.locator("#rows").get_by_role("searchbox").fill("shop 49999")
    assert names(tab) == ["Shop 49999"]
