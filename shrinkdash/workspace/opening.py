"""What a newly given file does to what is open: it joins it, and only what holds none of her work gives way."""

from shrinkdash.common.samples import Sample
from shrinkdash.inputs import Design, Reading
from shrinkdash.refusal import Refusal
from shrinkdash.workspace.comparison import Comparison
from shrinkdash.workspace.input_file import InputFile
from shrinkdash.workspace.workspace import Workspace


def open_file(workspace: Workspace, file: InputFile) -> None:
    """A file that no setting can mend is refused, and changes nothing."""
    for one in workspace.comparisons:
        if not one.credit and (one.file.name, one.file.content) == (file.name, file.content):
            workspace.switch_to(one.serial)
            return
    new = Comparison(file)
    if new.refusal and not new.refusal.setting:
        raise new.refusal.bare()
    for one in workspace.comparisons:
        if _is_abandoned(one):
            workspace.close(one)
    workspace.add(new)
    close_samples(workspace)


def _is_abandoned(one: Comparison) -> bool:
    """Refused as it came, and never worked on. A file that only waits for her choice is sound, and stays."""
    is_untouched = (one.reading, one.design, one.name, one.files) == (Reading(), Design(), "", [one.file])
    refusal = one.refusal if is_untouched and not one.is_matrix else None
    return refusal is not None and refusal.setting not in ("contrast", "sheet")


def open_sample(workspace: Workspace, sample: Sample) -> None:
    for one in workspace.comparisons:
        if one.credit or _is_abandoned(one):
            workspace.close(one)
    said = {"reading": Reading(sides=sample.sides), "design": Design(**sample.design_settings)}
    workspace.open(sample.path, samples=sample.sheet_path, name=sample.title, credit=sample.credit, **said)


def close_samples(workspace: Workspace) -> None:
    """A sample is only tried, and must not end up in her report. It leaves once she is at work on data of her own."""
    if workspace.comparisons and not workspace.current.credit and not workspace.current.refusal:
        for one in workspace.comparisons:
            if one.credit:
                workspace.close(one)


def unopened_contrasts(workspace: Workspace) -> list[str]:
    """The comparisons in the current file that are not open."""
    current = workspace.current
    try:
        offered = current.source.guess.contrasts
    except Refusal:
        return []
    alike = [
        one for one in workspace.comparisons if (one.file, one.reading.sheet) == (current.file, current.reading.sheet)
    ]
    return [name for name in offered if name not in {one.source.guess.reading.contrast for one in alike}]


def open_contrast(workspace: Workspace, contrast: str) -> None:
    """Beside the current comparison, or in its place if it still waits for one to be chosen."""
    current = workspace.current
    said = current.reading
    reading = Reading(sheet=said.sheet, contrast=contrast, id_column=said.id_column, symbol_column=said.symbol_column)
    if current.source.guess.reading.contrast is None:
        workspace.revise(reading=reading)
    else:
        workspace.add(current.sibling(reading=reading))
