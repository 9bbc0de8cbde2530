"""A workspace as one `.shrinkdash` file: a zip of `analysis.json` and the inputs, as docs/saved.md specifies."""

import hashlib
import io
import json
import re
import zipfile
import zlib
from pathlib import Path
from typing import BinaryIO

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from shrinkdash import __version__
from shrinkdash.analysis import Model, Rule
from shrinkdash.common.limits import MOST_COMPARISONS
from shrinkdash.common.text import file_word, shortened
from shrinkdash.inputs import Design, Reading
from shrinkdash.inputs.limits import MAX_BYTES, check_size
from shrinkdash.joint.settings import Joint
from shrinkdash.refusal import Refusal
from shrinkdash.workspace.comparison import Comparison
from shrinkdash.workspace.input_file import MANIFEST, InputFile
from shrinkdash.workspace.output import Output
from shrinkdash.workspace.workspace import About, Workspace

FORMAT = 1
_MOST_MANIFEST_BYTES = 64 * 1024**2
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks the others with no limit on a step
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, KeyError, OverflowError)


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _File(_Part):
    name: str
    sha256: str


class _Comparison(_Part):
    name: str
    file: str  # this and the next two are keys of `files`
    samples: str | None
    annotation: str | None
    reading: Reading
    design: Design
    null: str
    picks: tuple[NonNegativeInt, ...]
    credit: str


class _Manifest(_Part):
    format: int
    written_by: str
    about: About
    files: dict[str, _File] = Field(max_length=3 * MOST_COMPARISONS + 1)  # by their names in the zip
    comparisons: list[_Comparison] = Field(min_length=1, max_length=MOST_COMPARISONS)
    current: NonNegativeInt
    model: Model
    rule: Rule
    output: Output
    joint: Joint
    gene_sets: str | None


def check_saveable(workspace: Workspace) -> None:
    """No file is written that could not be opened again."""
    if sum(file.size for file in workspace.files) > MAX_BYTES:
        raise Refusal(
            f"A saved analysis holds at most {MAX_BYTES / 1024**3:g} GB of files. Close a comparison, or gzip its file."
        )


def save(workspace: Workspace, sink: BinaryIO) -> None:
    """Equal workspaces give equal bytes."""
    check_saveable(workspace)
    members = {file: f"inputs/{number}-{file_word(file.name, 80)}" for number, file in enumerate(workspace.files, 1)}
    contents = {member: file.read() for file, member in members.items()}
    stated = _manifest(workspace, members, contents)
    try:
        json.dumps(stated.model_dump(), allow_nan=False)  # pydantic would write null, and so lose the setting
    except ValueError:
        raise Refusal("A saved analysis cannot hold an infinite setting. Give a large number instead.") from None
    manifest = stated.model_dump_json(indent=1).encode()
    if len(manifest) > _MOST_MANIFEST_BYTES:
        raise Refusal("Too many genes are ticked for a saved analysis to hold. Untick some.")
    with zipfile.ZipFile(sink, "w") as archive:
        for member, content in {MANIFEST: manifest, **contents}.items():
            archive.writestr(zipfile.ZipInfo(member), content, zipfile.ZIP_DEFLATED, compresslevel=1)


def _manifest(workspace: Workspace, members: dict[InputFile, str], contents: dict[str, bytes]) -> _Manifest:
    def member(file: InputFile | None) -> str | None:
        return members[file] if file else None

    return _Manifest(
        format=FORMAT,
        written_by=f"shrinkdash {__version__}",
        about=workspace.about,
        files={
            name: _File(name=file.name, sha256=hashlib.sha256(contents[name]).hexdigest())
            for file, name in members.items()
        },
        comparisons=[
            _Comparison(
                name=one.name,
                file=members[one.file],
                samples=member(one.samples),
                annotation=member(one.annotation),
                reading=one.reading,
                design=one.design,
                null=one.null,
                picks=one.picks,
                credit=one.credit,
            )
            for one in workspace.comparisons
        ],
        current=workspace.position,
        model=workspace.shared_model,
        rule=workspace.rule,
        output=workspace.shared_output,
        joint=workspace.joint,
        gene_sets=member(workspace.gene_sets),
    )


def reopen(content: bytes | Path) -> Workspace:
    """A new workspace, so that a refusal harms none that is open."""
    try:
        with zipfile.ZipFile(content if isinstance(content, Path) else io.BytesIO(content)) as archive:
            manifest = _read_manifest(archive)
            check_size(size=sum(archive.getinfo(member).file_size for member in manifest.files))
            files = {member: _read_input(archive, member, file) for member, file in manifest.files.items()}
        return _workspace(manifest, files)
    except Refusal:
        raise
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        raise _damaged(f"{'.'.join(map(str, first['loc']))} in {MANIFEST} is wrong ({first['msg']})") from error
    except _DAMAGE as error:
        raise _damaged("it was cut short, or a part of it is missing or changed") from error


def _damaged(how: str) -> Refusal:
    return Refusal(f"This saved analysis is damaged: {shortened(how, 300)}. Open another copy of it.")


def _unpacked(archive: zipfile.ZipFile, member: str, most_bytes: int) -> bytes:
    entry = archive.getinfo(member)
    if entry.compress_type not in _BOUNDED_METHODS or entry.file_size > most_bytes:
        raise _damaged(f"{member} is too large, or is not packed as shrinkdash packs it")
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)  # the stated size bounds the memory, even where it is false


def _read_manifest(archive: zipfile.ZipFile) -> _Manifest:
    text = _unpacked(archive, MANIFEST, _MOST_MANIFEST_BYTES)
    stated = json.loads(text)
    version, writer = map(stated.get, ("format", "written_by")) if isinstance(stated, dict) else (None, None)
    newer = Refusal(f"This analysis was saved by a newer shrinkdash than this one ({__version__}). Update to open it.")
    if isinstance(version, int) and version > FORMAT:
        raise newer
    if version != FORMAT:
        raise _damaged(f"{MANIFEST} does not state its format")
    try:
        return _Manifest.model_validate_json(text, strict=True)
    except ValidationError as error:
        if _release(str(writer)) > _release(__version__):  # a later release may have more settings, or more priors
            raise newer from error
        raise


def _release(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", text)]


def _read_input(archive: zipfile.ZipFile, member: str, file: _File) -> InputFile:
    content = _unpacked(archive, member, MAX_BYTES)
    if hashlib.sha256(content).hexdigest() != file.sha256:
        raise _damaged(f"{file.name} is not the file that was saved")
    return InputFile(file.name, content)


def _workspace(manifest: _Manifest, files: dict[str, InputFile]) -> Workspace:
    def file(member: str | None) -> InputFile | None:
        return None if member is None else files[member]

    workspace = Workspace()
    workspace.about, workspace.rule, workspace.joint = manifest.about, manifest.rule, manifest.joint
    workspace.model, workspace.output, workspace.gene_sets = manifest.model, manifest.output, file(manifest.gene_sets)
    for saved in manifest.comparisons:
        said = {"name": saved.name, "picks": saved.picks, "null": Model(null=saved.null).null, "credit": saved.credit}
        one = Comparison(files[saved.file], saved.reading, saved.design, file(saved.samples), file(saved.annotation))
        workspace.add(one := one.revised(**said))
        if one.picks and not one.refusal and max(one.picks) >= len(one.source.study.z):
            raise _damaged("a ticked row lies beyond the end of its table")
    if manifest.current >= len(manifest.comparisons):
        raise _damaged("its current comparison is missing")
    workspace.position = manifest.current
    return workspace
