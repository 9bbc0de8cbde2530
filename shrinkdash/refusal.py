"""The one error that users are meant to see."""

from collections.abc import Sequence

NO_MEMORY = "This machine has too little free memory for that."


class Refusal(ValueError):
    """Input or a request that cannot be used, said in plain words.

    `cause` reads well in a page and so names no flag. `setting` is the field that mends it, which a page shows as a
    control. `flags` is the sentence that the command line adds, and `choices` are the values on offer.
    """

    def __init__(self, cause: str, *, setting: str = "", flags: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(f"{cause} {flags}".strip())
        self.cause = cause
        self.setting = setting
        self.flags = flags
        self.choices = tuple(choices)

    def bare(self) -> "Refusal":
        """A copy to keep. This one's traceback would keep whole tables alive."""
        return Refusal(self.cause, setting=self.setting, flags=self.flags, choices=self.choices)
