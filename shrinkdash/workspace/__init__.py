"""What a user has open: comparisons, their files and picks, and the settings."""

from shrinkdash.workspace.comparison import Comparison
from shrinkdash.workspace.input_file import InputFile
from shrinkdash.workspace.workspace import About, Workspace

__all__ = ["About", "Comparison", "InputFile", "Workspace"]
