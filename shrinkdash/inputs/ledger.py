from shrinkdash.inputs.row_notes import RowNotes
from shrinkdash.inputs.row_notes import count_rows as count  # noqa: F401


class Ledger(RowNotes):
    notes = RowNotes.by_row
