"""`abide report --html` in a real browser."""

import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
HOSTILE = [
    "<script>document.title='ran'</script>",
    "\"'><img src=x onerror=\"document.title='ran'\">",
    "</style></title></svg></table></details><h1>ran</h1>",
    "<meta http-equiv=refresh content='0;url=elsewhere.html'><!--",
    "{{ style }} &lt;b&gt; &#x3c;",
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def show(browser, project):
    """Opens the project's report. It must load nothing else, and give the console nothing to say."""
    file, contexts = project.home / "report.html", []

    def show(width=1200, **options):
        project.abide("report", "--html", str(file))
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **options))
        page, seen = contexts[-1].new_page(), []
        page.on("request", lambda request: seen.append(request.url))
        page.on("console", lambda message: seen.append(message.text))
        page.goto(file.as_uri())
        assert seen == [file.as_uri()]
        return page

    yield show
    for context in contexts:
        context.close()


def rule(name, text="Keep it.", path="AGENTS.md"):
    return {"id": name, "text": text, "source": {"path": path, "line": 1}, "check": {"type": "text", "pattern": "BAD"}}


def check(minute, file, broken=None, session="s", **verdict):
    at = (datetime(2026, 3, 1, tzinfo=UTC) + timedelta(minutes=minute)).isoformat()
    verdicts = [{"ruleId": broken, "probability": 1, "band": "act", "file": file, **verdict}] if broken else []
    fields = {"phase": "edit", "sessionId": session, "files": [file], "latencyMs": 4, "verdicts": verdicts}
    return {"kind": "check", "at": at, **fields}


def store(project, rules, events):
    rubric = {"version": 2, "manual": True, "sources": [{"path": "AGENTS.md"}], "rules": rules}
    log = "".join(json.dumps(event) + "\n" for event in events)
    project.write({"AGENTS.md": "Keep it.\n", ".abide/rubric.json": json.dumps(rubric), ".abide/events.jsonl": log})


def fits(page):
    """Whether, with all opened, no section holds more than it shows."""
    return page.evaluate("""() => {
        document.querySelectorAll('details').forEach(it => it.open = true);
        return [...document.querySelectorAll('html, section')].every(it => it.scrollWidth <= it.clientWidth);
    }""")


def test_an_empty_log_gives_a_page_in_light_and_dark(show):
    pages = [show(color_scheme=scheme) for scheme in ("light", "dark")]

    assert [page.inner_text("h1") for page in pages] == ["Nothing is logged yet"] * 2
    assert len({page.evaluate("getComputedStyle(document.body).backgroundColor") for page in pages}) == 2
    assert "NaN" not in pages[0].content()


def test_a_rule_opens_to_its_verdicts_without_script(project, show):
    store(project, [rule("no-bad")], [check(0, "a.ts", "no-bad", line=7), check(1, "a.ts"), check(2, "b.ts", "no-bad")])
    page = show(java_script_enabled=False)
    verdict = page.locator(".rule tr", has_text="a.ts:7")
    assert "50% repaired" in " ".join(page.inner_text(".rule summary").split()) and not verdict.is_visible()

    page.click(".rule summary")

    assert verdict.is_visible() and "Repaired" in verdict.inner_text()
    assert page.locator("#catches rect.green").bounding_box()["height"] > 50


@pytest.mark.parametrize("width", [320, 760, 1400])
def test_hostile_text_stays_text_and_inside_the_page(project, show, width):
    texts = [*HOSTILE, "W" * 590, "\u202eright to left\x1b[2J\x00"]
    rules = [rule(f"rule-{at}", text, text) for at, text in enumerate(texts)]
    events = [
        check(at, text, name, text, detail=text) for at, text in enumerate(texts) for name in (f"rule-{at}", text)
    ]
    events += [
        {"kind": kind, "at": text, "reason": text, "ruleIds": [text]} for kind in ("skip", "override") for text in texts
    ]
    store(project, rules, events)

    page = show(width)

    assert fits(page)
    for section in ("#rules", "#enforced", "#misses", "#verdicts"):
        shown = page.inner_text(section)
        assert all(text in shown for text in HOSTILE), section
        assert r"\u{202e}right to left\u{1b}[2J" in shown
    assert page.locator("script, img, body meta, body style, [onerror]").count() == 0
    assert (page.locator("h1").count(), page.title()) == (1, f"{project.root.name} · Abide report")


def test_the_first_screen_has_the_catches_the_overrides_and_three_steps(project, show):
    events = [check(n, f"{n}.ts", f"rule-{n % 9}") for n in range(30)]
    events += [{"kind": "override", "at": f"2026-03-02T00:{n:02}:00Z", "ruleIds": [f"rule-{n % 9}"]} for n in range(30)]
    store(project, [rule(f"rule-{n}") for n in range(9)], events)

    page = show()

    assert [page.locator(f"#{part} .rows li").count() for part in ("caught", "overruled", "next")] == [5, 5, 3]
    assert page.inner_text("#next code") == "abide rule force rule-0 advise"
    assert page.evaluate("document.querySelector('#next').getBoundingClientRect().bottom <= innerHeight")


def test_the_policy_refuses_script_style_and_images(show):
    page = show()

    refused = page.evaluate("""() => new Promise(done => {
        const refused = [];
        document.addEventListener('securitypolicyviolation', it => refused.push(it.effectiveDirective) == 3 && done(refused));
        setTimeout(() => done(refused), 10000);
        const add = (name, fields) => document.body.append(Object.assign(document.createElement(name), fields));
        add('script', {textContent: 'document.title = "ran"'});
        add('style', {textContent: 'h1 { display: none }'});
        add('img', {src: 'beside.png'});
    })""")

    assert sorted(refused) == ["img-src", "script-src-elem", "style-src-elem"]
    assert page.title() != "ran" and page.is_visible("h1")


def test_a_long_log_is_counted_whole_and_listed_in_part(project, show):
    events = [check(n * 10, f"src/{n // 2}.ts", None if n % 2 else f"rule-{n // 2 % 250}") for n in range(100_000)]
    store(project, [rule(f"rule-{n}") for n in range(250)], events)

    page = show()

    assert page.inner_text("h1") == "50,000 of 50,000 catches were repaired or stopped"
    assert (page.locator(".rule").count(), page.locator(".rule .entries tbody tr").count()) == (100, 2500)
    assert page.locator("#catches g").count() <= 60
    for notice in (
        "with fewer catches: 150.",
        "The latest 25 of 200.",
        "The latest 50 of 50,000.",
        "Rules left out: 150.",
    ):
        assert notice in page.content()
    assert (project.home / "report.html").stat().st_size < 1_000_000
