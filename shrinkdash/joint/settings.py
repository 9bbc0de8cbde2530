"""What the user says about comparisons that are analysed together."""

from dataclasses import dataclass

from shrinkdash.common.options import option
from shrinkdash.refusal import Refusal

MATCH_BY = {"auto": "Id, or else symbol", "id": "Id", "symbol": "Gene symbol"}


@dataclass(frozen=True)
class Joint:
    match_by: str = option("auto", "how genes are matched across comparisons", label="Match genes by", choices=MATCH_BY)
    independent: bool = option(
        False,
        "the tables share no samples, so their noise is not correlated",
        label="These studies share no samples",
        hint="Comparisons that share a control group share its noise too. Unless you tick this, that is estimated "
        "from the genes that do not change.",
    )

    def __post_init__(self) -> None:
        if self.match_by not in MATCH_BY:
            raise Refusal(f"--match-by must be one of {', '.join(MATCH_BY)}; got {self.match_by}.", setting="match_by")
