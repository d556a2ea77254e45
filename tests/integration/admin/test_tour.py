"""`make tour` has a stop at every admin page."""

from tests.tour.legs import LEGS, NOT_PAGES, left_out, readable_endpoints


def test_every_admin_route_has_a_stop_or_a_reason(app):
    assert left_out(app) == set()


def test_a_new_page_is_missed(app):
    app.add_url_rule("/admin/novelty", "admin.novelty", lambda: "")
    assert left_out(app) == {"admin.novelty"}


def test_the_tour_names_only_routes_that_exist(app):
    named = {stop.reaches for leg in LEGS for stop in leg.stops if stop.reaches} | NOT_PAGES.keys()
    assert named <= readable_endpoints(app)


def test_no_screenshot_replaces_another():
    names = [(leg.name, stop.name) for leg in LEGS for stop in leg.stops]
    assert len(set(names)) == len(names)
