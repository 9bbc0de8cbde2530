"""The report on paper."""

from shrinkdash.cli import main

A4_TEXT_PIXELS = 642  # 170 mm


def test_nothing_runs_off_an_a4_page(page, limma_table, save, tmp_path):
    limma_table["ID"] += "_" + 40 * "W"
    limma_table["Gene.symbol"] += "///" + "///".join(f"LONG{i}" for i in range(20))
    (tmp_path / "sets.gmt").write_text("\t".join([120 * "W", "na", *(f"G{i}" for i in range(60))]))
    flags = ["--gene-sets", tmp_path / "sets.gmt", "--tiers", "--title", 200 * "W", "--report", tmp_path / "r.html"]
    assert main(["fit", *map(str, [save(limma_table), *flags])]) == 0
    page.set_viewport_size({"width": A4_TEXT_PIXELS, "height": 900})
    page.emulate_media(media="print")
    page.goto((tmp_path / "r.html").as_uri())
    assert page.get_by_role("columnheader", name="FDR", exact=True).first.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= A4_TEXT_PIXELS
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
