"""Crops a screenshot to some of a page's elements."""


def around(page, *selectors, most_height=2000, margin=12):
    """A picture of the smallest box that holds the first match of each selector."""
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur(), scrollTo(0, 0)")
    boxes = [page.locator(selector).first.bounding_box() for selector in selectors]
    left = max(min(box["x"] for box in boxes) - margin, 0)
    top = max(min(box["y"] for box in boxes) - margin, 0)
    right = max(box["x"] + box["width"] for box in boxes) + margin
    bottom = max(box["y"] + box["height"] for box in boxes) + margin
    clip = {"x": left, "y": top, "width": right - left, "height": min(bottom - top, most_height)}
    return page.screenshot(clip=clip, full_page=True, animations="disabled")
