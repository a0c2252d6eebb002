"""The graph page in a real browser."""

import itertools
import math

import pytest

from mnemo_tui.core.model.choices import Status
from mnemo_tui.services.graph.page import write
from tests.external import chromium
from tests.support import eventually

pytestmark = [
    pytest.mark.external,
    pytest.mark.skipif(not chromium.find(), reason="Chromium is not installed"),
]

MARKUP = '</script><img src=x onerror="window.ran = 1"> <!-- 缓存 & "quotes"'
FIRST = '[data-id="memory:1"]'


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    started = chromium.Chromium(tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


@pytest.fixture
def page(browser, mnemo, add):
    newer = add(MARKUP, scope="<b>api", category="case", tags=("<i>tag",))
    add("The old way", scope="global", status=Status.SUPERSEDED, successor=newer.uuid)
    for number in range(30):
        add(f"Rule number {number}", scope="global", category="workflow")
    browser.open(write(mnemo))
    yield browser
    assert browser.seen("Runtime.exceptionThrown") == []


def count(page, selector):
    return page.evaluate(f"document.querySelectorAll({selector!r}).length")


def test_it_loads_nothing_and_lays_nodes_apart_within_the_view(page):
    assert len(page.seen("Network.requestWillBeSent")) == 1
    places = [page.middle_of(f'[data-id="memory:{number}"]') for number in range(1, 33)]
    assert all(250 < x < 1400 and 0 < y < 900 for x, y in places)
    assert min(math.dist(a, b) for a, b in itertools.combinations(places, 2)) > 15


def test_a_click_shows_the_details_as_text(page):
    page.click(FIRST)
    assert page.evaluate("document.querySelector('#details .text').textContent") == MARKUP
    assert (count(page, "img, b, i"), page.evaluate("window.ran")) == (0, None)
    page.click("#details .close")
    assert count(page, "#details[hidden]") == 1


def test_search_lights_the_matches(page):
    page.click("#search")
    page.call("Input.insertText", text="缓存")
    assert count(page, ".node:not(.dim)") == count(page, "#results .row") == 1
    page.click("#results .row")
    assert count(page, f"{FIRST}.selected") == 1


def test_the_legend_and_the_scope_filter_hide_nodes(page):
    page.click('[data-value="workflow"]')
    assert count(page, ".node.workflow.hidden") == 30
    page.evaluate(
        "byId('scope').value = '<b>api'; byId('scope').dispatchEvent(new Event('change'))"
    )
    assert count(page, ".node:not(.hidden)") == 2


def test_zooming_and_dragging(page):
    def gap():
        return math.dist(page.middle_of(FIRST), page.middle_of('[data-id="memory:9"]'))

    before = gap()
    page.mouse("Wheel", 800, 450, deltaX=0, deltaY=200)
    eventually(lambda: gap() < 0.8 * before)
    page.drag(page.middle_of(FIRST), (400, 100))
    assert page.middle_of(FIRST) == pytest.approx((400, 100), abs=2)
    page.drag((1390, 890), (1390, 840))
    assert page.middle_of(FIRST) == pytest.approx((400, 50), abs=2)


def test_an_empty_store_says_so(browser, mnemo):
    browser.open(write(mnemo))
    assert count(browser, "#empty:not([hidden])") == 1
    assert browser.seen("Runtime.exceptionThrown") == []
