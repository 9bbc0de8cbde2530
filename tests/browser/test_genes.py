"""The Genes page in a real browser, at a small laptop's size."""

import io
import re

import numpy as np
import pandas as pd
import pytest

from shrinkdash.ui.gene_table import ROW_HEIGHT

HEADER_HEIGHT = 35
# Where a gene lies on the screen, from the chart's own axes.
POSITION = """(chart, [x, y]) => {
    const box = chart.getBoundingClientRect(), {xaxis, yaxis} = chart._fullLayout;
    return [box.left + xaxis._offset + xaxis.d2p(x), box.top + yaxis._offset + yaxis.d2p(y)];
}"""


@pytest.fixture
def genes(driver, server, page, limma_table, save):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(server.url)
    driver.upload(page, save(limma_table))
    driver.go_to(page, "Genes", "Ranked table")
    return page


def test_ticks_stay_with_their_genes_and_a_header_sorts_every_row(driver, genes, limma_table):
    page, ticked = genes, []
    grid = page.locator(".dvn-scroller").first
    # The grid is a canvas. Its text for screen readers holds only the cells in sight.
    ids = page.get_by_test_id("stDataFrame").first.locator("td").filter(has_text="_at")

    def tick(line):
        ids.first.wait_for(state="attached")
        ticked.append(ids.nth(line).text_content())
        grid.click(position={"x": 16, "y": HEADER_HEIGHT + ROW_HEIGHT * (line + 0.5)})
        driver.settle(page, f"Untick all {len(ticked)}")

    def sort(title):
        grid.click(position={"x": 290, "y": HEADER_HEIGHT / 2})
        driver.settle(page, title)

    for line in (7, 8, 9):
        tick(line)
    sort("Shrunken log2 FC ↓")
    sort("Shrunken log2 FC ↑")
    lowest = ids.first.text_content()
    page.locator(".st-key-show_student_t label").first.click()
    page.locator(".st-key-tiers label").first.click()
    driver.settle(page, "passes 5% FDR")
    tick(next(line for line in range(10) if ids.nth(line).text_content() not in ticked))

    def table(button):
        return pd.read_csv(io.BytesIO(driver.download(page, driver.named(page, button))[1]), index_col="id")

    assert sorted(table("Genes you ticked").index) == sorted(ticked)
    assert lowest == table("All rows")["recommended_effect"].idxmin()
    assert "FDR" in page.get_by_test_id("stDataFrame").first.locator("th").all_text_contents()


def test_a_lasso_and_a_click_narrow_the_table_and_keep_the_zoom(driver, genes, limma_table):
    page, x, y = genes, limma_table["logFC"], -np.log10(limma_table["P.Value"])
    plot = page.locator(".st-key-chart_volcano .js-plotly-plot")
    assert page.get_by_text("−log10 p (square-root scale)").count()

    def at(across, up):
        plot.evaluate("chart => chart.scrollIntoView({block: 'center'})")
        return plot.evaluate(POSITION, [across, up**0.5])

    def drag(*corners):
        page.mouse.move(*at(*corners[0]))
        page.mouse.down()
        for corner in corners[1:]:
            page.mouse.move(*at(*corner), steps=6)
        page.mouse.up()

    def pick_by(tool, mode):
        page.get_by_text(tool, exact=True).click()
        page.wait_for_function(f"document.querySelector('.js-plotly-plot')?._fullLayout?.dragmode == '{mode}'")
        driver.settle(page, "Ranked table")

    pick_by("Lasso", "lasso")
    edge, top = x.abs().max() * 1.1, y.max() * 1.05
    drag((0.02, 0.7), (edge, 0.7), (edge, top), (0.02, top))
    driver.settle(page, "Picked in the plot")
    picked = int(re.search(r"plot: (\d+) probes", page.inner_text("body"))[1])
    assert 200 < ((x > 0) & (y > 0.8)).sum() <= picked <= ((x > 0) & (y > 0.6)).sum()
    driver.named(page, "Tick these").click()
    driver.settle(page, f"Untick all {picked}")
    driver.named(page, "Untick all").click()

    pick_by("Click", "zoom")
    best = y.idxmax()
    drag((x[best] * 0.6, y[best] * 0.5), (x[best] * 1.1, top))
    zoomed = plot.evaluate("chart => chart._fullLayout.xaxis.range")
    assert abs(zoomed[1] - zoomed[0]) < edge
    page.wait_for_timeout(400)  # or the click would end a double click
    page.mouse.click(*at(x[best], y[best]), delay=100)
    driver.settle(page, f"About {limma_table['Gene.symbol'][best]}")
    assert "plot: 1 probe," in page.inner_text("body")
    assert plot.evaluate("chart => chart._fullLayout.xaxis.range") == pytest.approx(zoomed)
