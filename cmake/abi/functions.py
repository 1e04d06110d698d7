"""The C functions that a routine becomes: one for each interface and width of integer."""

from __future__ import annotations

from dataclasses import dataclass

from table import Argument, Routine

# The C type of each option in CBLAS, and the name of its decoders in src/abi/options.hpp.
OPTIONS = {
    "layout": ("CBLAS_LAYOUT", "layout"),
    "order": ("CBLAS_LAYOUT", "layout"),
    "trans": ("CBLAS_TRANSPOSE", "trans"),
    "uplo": ("CBLAS_UPLO", "uplo"),
    "diag": ("CBLAS_DIAG", "diag"),
    "side": ("CBLAS_SIDE", "side"),
    "identifier": ("CBLAS_IDENTIFIER", "identifier"),
}
# What is passed down for an argument that the routine does not have.
ABSENT = {"no_array": "nullptr", "no_length": "Index{0}", "no_option": "Letter('n')"}
RANGE_OF_BOUND = {"vl": "v", "vu": "v", "il": "i", "iu": "i"}
ARRAYS = {"in": "const {}*", "out": "{}*", "ins": "const {}**", "outs": "{}**"}


@dataclass(frozen=True)
class Function:
    routine: Routine
    name: str
    interface: str
    width: int
    stores: bool = False  # its result through a last argument

    @property
    def is_cblas(self) -> bool:
        return self.interface == "cblas"

    @property
    def integer(self) -> str:
        return "int64_t" if self.width == 64 else "blasint" if self.is_cblas else "int"

    @property
    def spellings(self) -> list[str]:
        """The first is the one that the headers declare."""
        patterns = {
            ("cblas", 32): "cblas_{0} scipy_cblas_{0}",
            ("cblas", 64): "cblas_{0}_64 cblas_{0}64_ scipy_cblas_{0}64_",
            ("fortran", 32): "{0}_ scipy_{0}_",
            ("fortran", 64): "{0}_64_ scipy_{0}_64_",
        }
        return patterns[self.interface, self.width].format(self.name).split()

    def pointee(self, name: str) -> str:
        """A scalar is read only where LAPACK reads it. NumPy's query of gelsd passes a wild pointer for rcond."""
        names = {argument.name for argument in self.routine.arguments}
        if name in RANGE_OF_BOUND:
            return f"Letter(*range).is('{RANGE_OF_BOUND[name]}') ? *{name} : 0"
        if name in ("rcond", "abstol") and "lwork" in names:
            is_query = " || ".join(f"*{size} == -1" for size in ("lwork", "lrwork", "liwork") if size in names)
            return f"{is_query} ? 0 : *{name}"
        return f"*{name}"

    def decode(self, argument: Argument) -> tuple[str, str]:
        """The argument's type in C, or nothing if this interface lacks it, and the value that is passed down."""
        name, kind, routine = argument.name, argument.kind, self.routine
        element = "void" if routine.is_complex else routine.real
        if kind in ABSENT:
            return "", ABSENT[kind]
        if kind in OPTIONS:
            enumeration, option = OPTIONS[kind]
            if self.is_cblas:
                return enumeration, f"to_{option}({name})"
            return ("", "Layout::column_major") if kind == "layout" else ("const char*", f"{option}_letter(*{name})")
        if kind in ARRAYS:
            return ARRAYS[kind].format(element), f"reinterpret_cast<{ARRAYS[kind].format('T')}>({name})"
        if kind == "scalar" and routine.is_complex:
            return "const void*", f"*static_cast<const T*>({name})"
        if kind in ("int", "real", "scalar", "letter"):
            plain = {"int": self.integer, "letter": "char"}.get(kind, routine.real)
            declared, value = (plain, name) if self.is_cblas else (f"const {plain}*", self.pointee(name))
            return declared, {"int": "Index{%s}", "letter": "Letter(%s)"}.get(kind, "%s") % value
        pointers = {
            "transes": "const CBLAS_TRANSPOSE*" if self.is_cblas else "const char*",
            "ints": f"const {self.integer}*",
            "int_out": f"{self.integer}*",
            "reals": f"const {routine.real}*",
            "real_out": f"{routine.real}*",
            "function": "const void*",
        }
        return pointers[kind], name

    @property
    def returns_complex(self) -> bool:
        return self.routine.result == "scalar" and self.routine.is_complex

    @property
    def result(self) -> str:
        real = self.routine.real
        if self.returns_complex:
            return "void" if self.stores else f"{'openblas' if self.is_cblas else 'hpcblas'}_complex_{real}"
        index = "CBLAS_INDEX" if self.is_cblas else self.integer
        types = {"size": "size_t", "real": real, "scalar": real, "index": index}
        return types.get(self.routine.result, self.routine.result)

    @property
    def visible_arguments(self) -> list[Argument]:
        return [argument for argument in self.routine.arguments if self.decode(argument)[0]]

    @property
    def parameters(self) -> str:
        declared = [f"{self.decode(argument)[0]} {argument.name}" for argument in self.visible_arguments]
        return ", ".join(declared + [f"{self.result}* result"] * self.stores)

    @property
    def prototype(self) -> str:
        return f"{'void' if self.stores else self.result} {self.spellings[0]}({self.parameters});\n"

    def definition(self, symbol: str, counter: int) -> str:
        routine = self.routine
        values = ", ".join(self.decode(argument)[1] for argument in routine.arguments)
        call = f"enter<{body_name(routine)}>(call, {values})"
        if routine.result == "index" and self.is_cblas:
            call = f"zero_based({call})"
        target = "*static_cast<T*>(result) =" if self.returns_complex else "*result ="
        returns = "void" if self.stores else routine.scalar if self.returns_complex else self.result
        names = " ".join(argument.name for argument in self.visible_arguments)
        return f"""{returns} {symbol}({self.parameters}) {{
    using T [[maybe_unused]] = {routine.scalar};
    static constexpr Call call{{{{{counter}, "{routine.name}"}}, Interface::{self.interface}, {self.width}, "{names}"}};
    {target if self.stores else "return"} {call};
}}
"""


def body_name(routine: Routine) -> str:
    """The name alone would not do, since the two interfaces may each have a row of their own."""
    words = [*routine.name.split("_"), *sorted(routine.flags & {"cblas", "fortran"}), "body"]
    return "".join(map(str.capitalize, words))


def body_of(routine: Routine) -> str:
    """What the routine's functions have in common, so that its profiled path is compiled once for all of them."""
    names = ["" if each.kind in ABSENT else each.name for each in routine.arguments]
    counted = "".join(
        f", {'double' if a.kind == 'int' else 'auto'} {name}" for a, name in zip(routine.arguments, names)
    )
    # A query for the size of the work array computes nothing.
    has_query = any(each.name == "lwork" for each in routine.arguments) and routine.flops != "0"
    flops = f"lwork < 0 ? 0 : {routine.flops}" if has_query else routine.flops
    template, comma, more = routine.function.partition(",")
    return f"""struct {body_name(routine)} {{
    using T = {routine.scalar};
    static double flops(int{counted}) {{ return double({flops}) * parts<T> * parts<T>; }}
    HPC_INLINE static auto run(const Call& c, auto... values) {{ return {template}<T{comma}{more}>(c, values...); }}
}};
"""


def functions_of(routine: Routine) -> list[Function]:
    found = []
    for width in (32, 64):
        if "cblas" not in routine.flags:
            found.append(Function(routine, routine.name, "fortran", width))
        if "fortran" not in routine.flags:
            found.append(Function(routine, routine.name, "cblas", width))
        if "sub" in routine.flags:
            found.append(Function(routine, f"{routine.name}sub", "fortran", width, stores=True))
            if found[-1].returns_complex:
                found.append(Function(routine, f"{routine.name}_sub", "cblas", width, stores=True))
    return found
