"""Changing how a table is read, in a real browser."""

import pandas as pd
import xlsxwriter
from playwright.sync_api import expect

from tests.inputs.made_up import results

DATA, OTHER = results(600), results(600, seed=1)


def box(page, label):
    return page.get_by_test_id("stSelectbox").filter(has=page.get_by_text(label, exact=True))


def choose(driver, page, label, option, then):
    field = box(page, label).get_by_role("combobox")
    field.click()
    field.fill(option)  # typing opens the list again, if scrolling to the field has closed it
    page.get_by_role("option", name=option, exact=True).click()
    driver.settle(page, then)


def enter(driver, page, label, text, then):
    page.get_by_role("spinbutton", name=label).fill(text)
    page.keyboard.press("Enter")
    driver.settle(page, then)


def start(driver, server, page, path, then):
    page.goto(server.url)
    page.locator("input[type=file]").first.set_input_files(path)
    driver.settle(page, then)


def open_controls(driver, page):
    page.get_by_text("Change how it is read").click()
    driver.settle(page, "Written by")


def test_one_setting_moves_no_other_and_another_p_brings_its_comparison(driver, server, page, save):
    table = pd.DataFrame({"gene": DATA.id})
    for name, part in (("KO", DATA), ("OE", OTHER)):
        table[[f"logFC_{name}", f"t_{name}", f"p_{name}"]] = part[["lfc", "t", "p"]]
    start(driver, server, page, save(table), "2 comparisons")
    choose(driver, page, "Comparison", "KO", "“p_KO” and “logFC_KO”")
    open_controls(driver, page)
    choose(driver, page, "p-value or statistic", "p_OE", "“p_OE” and “logFC_OE”")
    expect(page.get_by_text("comparison OE")).to_be_visible()
    choose(driver, page, "That column holds", "z-score", "Column 'p_OE' holds p-values")


def test_a_total_can_be_cleared_and_stays_with_its_comparison(driver, server, page, save):
    parts = [part.nsmallest(60, "p").assign(contrast=name) for name, part in (("A", DATA), ("B", OTHER))]
    start(driver, server, page, save(pd.concat(parts)[["id", "contrast", "p"]]), "2 comparisons")
    choose(driver, page, "Comparison", "A", "cut to its hits")
    enter(driver, page, "Tests run in all", "600", "60 of 600 tests")
    open_controls(driver, page)
    enter(driver, page, "Tests run in all", "", "cut to its hits")
    enter(driver, page, "Tests run in all", "700", "60 of 700 tests")
    choose(driver, page, "Comparison", "B", "cut to its hits")
    expect(page.get_by_role("spinbutton", name="Tests run in all")).to_have_value("")


def test_an_empty_sheet_keeps_the_sheet_control(driver, server, page, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Results").write_column(0, 0, ["pvalue", *DATA.p])
        book.add_worksheet("Blank")
    start(driver, server, page, tmp_path / "book.xlsx", "Read using")
    choose(driver, page, "Sheet", "Blank", "Sheet or platform")
    choose(driver, page, "Sheet or platform", "Results", "Read using")


def test_a_page_of_results_leads_to_where_the_sides_are_named(driver, server, page, limma_table, save):
    page.goto(server.url)
    driver.upload(page, save(limma_table))
    driver.go_to(page, "Compare priors", "does not name its two sides")
    page.get_by_role("link", name="Name them").click()
    for label, side in (("In the file, up means higher in", "tumour"), ("than in", "normal")):
        page.get_by_label(label, exact=True).fill(side)
        page.keyboard.press("Enter")
        driver.settle(page, "Your rows")
    driver.settle(page, "Up means higher in tumour than in normal")
