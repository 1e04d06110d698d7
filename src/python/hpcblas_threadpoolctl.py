"""Importing this module lets threadpoolctl (3.2 or later) see and limit hpcblas."""

import ctypes

import threadpoolctl

# Older versions take no controllers. Their limits still hold, since hpcblas follows those of OpenBLAS.
TAKES_CONTROLLERS = hasattr(threadpoolctl, "register")


class HpcblasController(threadpoolctl.LibController):  # type: ignore[misc]
    user_api = "blas"
    internal_api = "hpcblas"
    filename_prefixes = ("libhpcblas", "hpcblas")
    check_symbols = ("hpcblas_get_version",)

    def get_num_threads(self) -> int:
        return int(self.dynlib.hpcblas_get_num_threads())

    def set_num_threads(self, num_threads: int) -> None:
        self.dynlib.hpcblas_set_num_threads(num_threads)

    def get_version(self) -> str:
        return self._text("hpcblas_get_version")

    def set_additional_attributes(self) -> None:
        self.architecture = self._text("hpcblas_get_kernel_set")

    def _text(self, name: str) -> str:
        function = getattr(self.dynlib, name)
        function.restype = ctypes.c_char_p
        return str(function().decode())


if TAKES_CONTROLLERS:
    threadpoolctl.register(HpcblasController)
