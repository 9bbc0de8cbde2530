"""The Compare and Which prior? pages, in Chromium."""


def test_no_count_is_cut_off_and_splits_appear_while_they_run(driver, server, page):
    page.goto(server.url)
    driver.named(page, "Kidney").click()
    driver.settle(page, "rows used")
    driver.go_to(page, "Compare priors", "Each prior's own list")
    widths = "all => all.filter(one => one.scrollWidth > one.clientWidth).length"
    assert page.get_by_test_id("stMetricValue").count() == 4
    assert page.locator('[data-testid="stMetricValue"] *').evaluate_all(widths) == 0
    assert driver.named(page, "Recommended list").bounding_box()["y"] < page.viewport_size["height"]

    driver.go_to(page, "Which prior?", "Which prior replicates?")
    driver.named(page, "splits and shuffles").click()
    page.get_by_text("of the recommended list replicated").wait_for()
    page.get_by_text("With the group labels shuffled").wait_for()
