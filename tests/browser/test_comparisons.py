import io

import pandas as pd

from tests.joint.made_up import tables


def test_a_ticked_pattern_filters_the_genes_and_the_charts_draw(driver, server, page, save):
    page.goto(server.url)
    for name, table in zip(("cold", "warm"), tables(), strict=True):
        driver.upload(page, save(table, f"{name}.csv"))
    driver.go_to(page, "Shared or not", "differ between")
    everything = driver.named(page, "These").inner_text()

    box = page.get_by_test_id("stDataFrame").first.bounding_box()
    page.mouse.click(box["x"] + 16, box["y"] + 48, delay=100)
    page.wait_for_function("text => !document.body.textContent.includes(text)", arg=everything.splitlines()[-1])
    genes = pd.read_csv(io.BytesIO(driver.download(page, driver.named(page, "These"))[1]))
    assert len(genes) > 50
    assert len(genes[["verdict", "call_cold", "call_warm"]].drop_duplicates()) == 1

    page.get_by_role("tab", name="Heatmap").click()
    driver.settle(page, f"The first 40 of {len(genes)} genes")
    page.get_by_role("tab", name="One against another").click()
    driver.settle(page, "dashed line")
    assert b"Differs" in driver.download(page, driver.named(page, "SVG"))[1]
