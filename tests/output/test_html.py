"""The page, as a person uses it in a browser."""

import shutil
from dataclasses import replace

import pytest

import ecoref
from ecoref import Document, Link, Mention, Span

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Writes documents and opens the result. No page may log an error or ask for anything else."""
    page, problems = browser.new_page(viewport={"width": 1200, "height": 700}), []
    page.on("pageerror", lambda error: problems.append(error))  # older versions refuse a built-in method
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))

    def opened(*documents, name="out.html"):
        path = tmp_path / name
        ecoref.write(documents, path, to_format=None if path.suffix else "html")
        page.goto((path if path.suffix else path / "index.html").as_uri())
        return page

    yield opened
    page.close()
    assert problems == []


def followed(page):
    return page.locator("mark.followed").all_inner_texts()


def current(page):
    return "".join(page.locator("mark.current").all_inner_texts())


def test_text_is_whole_and_triggers_are_coloured_by_event(show, story):
    page = show(story)
    assert page.inner_text(".text") == story.text
    colours = page.eval_on_selector_all("mark", "all => all.map(m => getComputedStyle(m).borderBottomColor)")
    said, exploded, blast, killed, attack = colours
    assert exploded == blast == attack
    assert len({said, exploded, killed}) == 3
    assert page.locator("summary b").all_inner_texts() == ["exploded, blast, attack", "said", "killed"]
    assert not page.get_by_text("All documents").is_visible()


def test_a_click_follows_an_event_and_shows_its_evidence(show, story):
    page = show(story)
    assert "same place" not in page.inner_text("aside")
    page.click("mark:text('blast')")
    assert (followed(page), current(page)) == (["exploded", "blast", "attack"], "blast")
    card = page.inner_text(".event[open]")
    for fact in ("Conflict.Attack", "past/present", "the old market", "Tuesday (2003-03-04)"):
        assert fact in card
    assert "Linked at 0.93 to “exploded” · same place · similar triggers" in card
    page.click(".event[open] li >> nth=2")
    assert current(page) == "attack"
    page.click("summary:has-text('killed')")
    assert followed(page) == ["killed"]
    assert "negative" in page.inner_text(".event[open]")
    page.click("summary:has-text('killed')")
    assert followed(page) == []


def test_the_keyboard_does_the_same(show, story):
    page = show(story)
    page.focus("mark:text('blast')")
    steps = [
        ("Enter", "blast"),
        ("ArrowRight", "attack"),
        ("ArrowRight", "exploded"),
        ("ArrowLeft", "attack"),
        ("j", "said"),
        ("k", "exploded"),
        ("Escape", ""),
        ("j", "exploded"),
    ]
    for key, trigger in steps:
        page.keyboard.press(key)
        assert current(page) == trigger, key


def test_stacked_and_overlapping_triggers_can_each_be_followed(show):
    text = "🙂 They murdered him and set fire alarms off."
    spans = [(7, 15, "Attack"), (7, 15, "Die"), (24, 32, "Arson"), (28, 39, "Alarm")]
    page = show(Document("d", text, [Mention(begin, end, subtype=subtype) for begin, end, subtype in spans]))
    assert page.inner_text(".text") == text
    seen = []
    for words in ("murdered", "murdered", "fire", "fire"):
        page.click(f"mark mark:text-is('{words}')")
        seen.append((page.inner_text(".event[open] summary small"), current(page)))
    assert sorted(seen) == [
        ("Alarm", "fire alarms"),
        ("Arson", "set fire"),
        ("Attack", "murdered"),
        ("Die", "murdered"),
    ]


@pytest.mark.parametrize(
    "words",
    [
        "</script></style></title><script>document.title = 'alive'</script>",
        "\"'><img src=missing.png onerror=\"document.title = 'alive'\">",
        "<!-- &amp; {{ 7 * 7 }} {% raw %}",
    ],
)
@pytest.mark.parametrize("copies", [1, 2])
def test_markup_stays_text(show, saying, words, copies):
    page = show(*[saying(words)] * copies)
    if copies > 1:
        page.get_by_role("link", name=words, exact=True).first.click()
    page.click("mark >> nth=0")
    assert page.inner_text(".text") == f"{words} {words}"
    for place in ("header h1", "summary b", "summary small", "dt", "dd"):
        assert page.inner_text(place) == words
    assert page.inner_text(".link").endswith(words)
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert page.title().startswith("Events in ")


def test_line_ends_break_lines_and_other_controls_are_spelt_out(show):
    page = show(Document("d", "One\r\ntwo\rthree\x00\u202e"))
    assert page.inner_text(".text") == "One\ntwo\nthree\\x00\\u202e"


def test_an_empty_document_says_so(show):
    page = show(Document("empty", ""))
    page.keyboard.press("j")
    assert page.text_content("aside").strip() == "No events"


@pytest.mark.parametrize("name", ["out.html", "folder"])
def test_an_index_leads_to_each_document_and_back(show, story, name):
    ids = ["index", "../up #1?", "javascript:void(0)", "twin", "twin"]
    documents = [replace(story, id=id, text=f"{story.text} {place}") for place, id in enumerate(ids)]
    page = show(*documents, name=name)
    assert page.locator(".index a").all_inner_texts() == ids
    assert page.locator("tbody tr").first.locator("td").all_inner_texts()[1:] == ["5", "3", "1"]
    for place, document in enumerate(documents):
        page.click(f".index a >> nth={place}")
        assert page.inner_text(".text:visible") == document.text
        assert not page.is_visible(".index")
        page.keyboard.press("j")
        assert page.locator("mark.followed:visible").count() == 3
        page.get_by_role("link", name="All documents").click()


def test_two_thousand_mentions(show):
    line = "The crew struck again.\n"
    spans = [Span(n * len(line) + 9, n * len(line) + 15) for n in range(2000)]
    mentions = [
        Mention(
            *span, event=f"v{n % 500}", link=Link(spans[n - 500], 0.8, ("stem match",)) if n >= 500 else None
        )
        for n, span in enumerate(spans)
    ]
    page = show(Document("long", line * 2000, mentions))
    assert page.locator("mark").count() == 2000
    page.click("mark >> nth=1999")
    assert len(followed(page)) == 4
    page.keyboard.press("ArrowRight")
    assert page.get_attribute("mark.current", "data-mention") == "499"
    for shown in ("mark.current", "li.current"):
        assert 0 < page.locator(shown).bounding_box()["y"] < 700


def test_pages_in_a_notebook_keep_to_themselves(show, story, saying):
    embedded = ecoref.Registry().get("writer", "html").embedded
    page = show(story)
    page.goto("about:blank")
    odd = '"></iframe><b id="out">'
    page.set_content(f"<mark>cell</mark>{embedded(story)}{embedded(story)}{embedded(saying(odd))}")
    first, second, third = (page.frame_locator("iframe").nth(number) for number in range(3))
    first.locator("mark", has_text="blast").click()
    assert first.locator("mark.followed").all_inner_texts() == ["exploded", "blast", "attack"]
    assert second.locator("mark").count() == 5 and second.locator(".followed").count() == 0
    assert third.locator("h1").inner_text() == odd
    assert page.evaluate("[...document.body.children].map(each => each.tagName)") == ["MARK", *["IFRAME"] * 3]
    assert page.evaluate("[document.styleSheets.length, typeof follow]") == [0, "undefined"]
