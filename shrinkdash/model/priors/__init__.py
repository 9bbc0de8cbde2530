"""The priors on offer: one for each file here. The file's name is the prior's flag value and prefixes its columns."""

from importlib import import_module
from pkgutil import iter_modules

from shrinkdash.model.prior import Prior


def _prior_in(key: str) -> type[Prior]:
    module = import_module(f"{__name__}.{key}")
    (prior,) = (
        kind
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Prior) and kind.__module__ == module.__name__
    )
    return prior


_FOUND = {module.name: _prior_in(module.name) for module in iter_modules(__path__)}
PRIORS = dict(sorted(_FOUND.items(), key=lambda item: (not item[1].main, item[1].position, item[0])))
MAIN_PRIORS = tuple(key for key, prior in PRIORS.items() if prior.main)
