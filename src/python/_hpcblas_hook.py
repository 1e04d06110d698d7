"""Acts when another module is first imported. It imports nothing heavy, since an enabled Python runs it at start-up."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType


class Hook:
    """Imports `wanted` once, just before or just after `trigger`."""

    def __init__(self, trigger: str, wanted: str, before: bool) -> None:
        self.trigger, self.wanted, self.before = trigger, wanted, before
        self.searching = False
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if name != self.trigger or self.searching:
            return None
        if self.before:
            self.act()
            return None
        from importlib.util import find_spec

        self.searching = True
        try:
            spec = find_spec(name)
        finally:
            self.searching = False
        if spec is not None and spec.loader is not None:
            execute = spec.loader.exec_module

            def execute_and_act(module: "ModuleType") -> None:
                execute(module)
                if module.__name__ == self.trigger:
                    self.act()

            spec.loader.exec_module = execute_and_act  # type: ignore[method-assign]
        return spec

    def act(self) -> None:
        # The hook stays on the list, which the import system is walking.
        self.trigger = ""
        try:
            __import__(self.wanted)
        except Exception as error:  # someone else's import must not fail for it
            print(f"hpcblas: cannot import {self.wanted}: {error}", file=sys.stderr)


def serve_numpy() -> None:
    """SciPy and scikit-learn import NumPy before they load their own libraries."""
    Hook("numpy", "hpcblas", before=True)
