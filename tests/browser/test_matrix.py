"""Choosing a matrix's groups and checking its samples, in Chromium."""

from tests.expression.made_up import logs, matrix_frame, sheet_frame


def choose(driver, page, box, option, then):
    page.get_by_role("combobox", name=box).click()
    page.get_by_role("option", name=option).first.click()
    driver.settle(page, then)


def test_no_earlier_result_outlasts_a_change_of_test_or_of_groups(driver, server, page, tmp_path):
    values = logs(12)
    values[:100, 1:6] += 3  # s1 is no knockout
    matrix_frame(values).to_csv(tmp_path / "matrix.csv", index=False)
    sheet_frame(12, batch="12" * 6).to_csv(tmp_path / "sheet.csv", index=False)
    page.goto(server.url)
    driver.settle(page, "Or try a sample")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "matrix.csv")
    driver.settle(page, "Sample sheet (optional)")
    page.locator("input[type=file]").nth(1).set_input_files(tmp_path / "sheet.csv")
    driver.settle(page, "Remove the sheet")
    choose(driver, page, "Case", "KO", "KO against WT")

    driver.named(page, "Check the samples").click()
    driver.settle(page, "Sample s1 is labelled KO, but lies with the WT samples")
    driver.named(page, "Move it").click()
    driver.settle(page, "KO (5 samples) against WT (7 samples)")
    page.get_by_role("tab", name="For the statistician").click()
    driver.settle(page, "prior degrees of freedom")
    choose(driver, page, "Test", "Welch", "Welch's t cannot allow for")
    driver.go_to(page, "Compare priors", "has no results yet")

    driver.go_to(page, "Data", "Remove the sheet")
    driver.named(page, "Remove the sheet").click()
    driver.settle(page, "Add a sample sheet, or pick")
    assert "KO against WT" not in page.inner_text("body")
