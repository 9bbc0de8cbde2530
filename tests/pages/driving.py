"""Using the dashboard through app.py, without a browser."""

import pandas as pd

from shrinkdash.ui import tab


def labelled(elements, label):
    return next(element for element in elements if element.label.startswith(label))


def go(app, page):
    app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    return app


def sample(app, title):
    return labelled(go(app, "data").button, title).click().run()


def upload(app, content, name="mine.csv", key="table", page="data"):
    """`key` is the uploader's, as given to `intake.uploader`."""
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False).encode()
    uploader = next(one for one in go(app, page).file_uploader if one.key.startswith(f"upload_{key}_"))
    uploader.set_value((name, content, "text/plain")).run()
    assert not app.exception
    return app


def download(app, label):
    """The name and the content of the file that this button gives."""
    labelled(app.button, label).click().run()
    _, delivery = app.session_state["deliveries"].popitem()
    return delivery.file_name, delivery.content.result()


def workspace(app):
    return tab.keeper().find(app.session_state["token"]).workspace


def words(app):
    kinds = ("text", "markdown", "caption", "info", "warning", "error", "success")
    return " ".join(element.value for kind in kinds for element in getattr(app, kind))
