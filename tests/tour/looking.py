"""Checks and photographs the page that a browser shows: at each width, folded and unfolded."""

from axe_playwright_python.sync_playwright import Axe

WIDTHS = (1280, 820)
_AXE = Axe().axe_script
# The preview's pane is a stop of its own, and the page inside it is a participant's.
_VIOLATIONS = """async () => (await axe.run({resultTypes: ["violations"], iframes: false})).violations
    .map(found => `${found.id} (${found.impact}): ${found.nodes[0].html.slice(0, 200)}`)"""
# The builder's menu is the same on all its pages, and a replayed screen stays as its participant saw it.
_FOLDS = "main details:not([open], [data-advanced], .screen *)"
# Of folds that share a name, only one could be open.
_UNFOLD = "folds => folds.forEach(fold => { fold.removeAttribute('name'); fold.open = true; })"

# On a screenshot of the whole page, it would hide whatever is at the foot of the first screen.
_UNSTICK_SAVE = "() => document.querySelectorAll('.save').forEach(bar => { bar.style.position = 'static'; })"


def views_in(folder):
    """The folders of screenshots, each with the width at which they were taken."""
    return {folder / f"{width}{kind}": width for kind in ("", "-unfolded") for width in WIDTHS}


def look_at(page, name, folder):
    """Gives the page's faults. Axe sees it unfolded, when it shows the most."""
    faults = []
    page.evaluate(_AXE)
    page.evaluate(_UNSTICK_SAVE)
    has_folds = page.locator(_FOLDS).count()
    if has_folds:
        for width in WIDTHS:
            faults += _photograph(page, width, folder / str(width) / f"{name}.png")
        page.locator(_FOLDS).evaluate_all(_UNFOLD)
    for width in WIDTHS:
        view = f"{width}-unfolded" if has_folds else str(width)
        faults += _photograph(page, width, folder / view / f"{name}.png")
        faults += [f"at {view}: {violation}" for violation in page.evaluate(_VIOLATIONS)]
    (folder / "text" / f"{name}.txt").write_text(page.inner_text("body"), encoding="utf-8")
    return faults


def _photograph(page, width, file):
    page.set_viewport_size({"width": width, "height": 800})
    page.screenshot(path=file, full_page=True)
    needed = page.evaluate("document.documentElement.scrollWidth")
    return [f"at {file.parent.name}: it is {needed} pixels wide"] if needed > width else []
