"""A quick cut of Netlib's LAPACK testers, with hpcblas as both BLAS and LAPACK. All of them are in full/."""

import re

import pytest
from netlib_lapack import AS_BOTH, SMALLEST_BLOCKS, run_tester


@pytest.mark.parametrize("precision", "dc")
def test_linear_equations(precision, tmp_path):
    def cut(text):
        text = re.sub(
            r"^\d+( +Number of values of [MN])\n.*(Values of [MN] )", r"3\1\n0 2 21 \2", text, flags=re.MULTILINE
        )
        return re.sub(r"^[DC](?!GE|GB|PO|TR|SY|HE|QR|LQ|QP|LS)[A-Z0-9]{2}( +\d.*)?\n", "", text, flags=re.MULTILINE)

    outcome = run_tester(f"xlintst{precision}", f"{precision}test.in", AS_BOTH | SMALLEST_BLOCKS, tmp_path, cut)
    assert outcome.unexpected == []
    assert {
        precision + name for name in ("getrf", "potrf", "trtri", "geqrf", "gelsd", "sytrf", "gbtrf")
    } <= outcome.served.keys()


@pytest.mark.parametrize(
    ("data", "routine"), [("sep.in", "heevr"), ("svd.in", "gesdd"), ("zed.in", "geesx"), ("zgd.in", "gges")]
)
def test_eigenvalues_and_singular_values(data, routine, tmp_path):
    outcome = run_tester("xeigtstz", data, AS_BOTH | SMALLEST_BLOCKS, tmp_path)
    assert outcome.unexpected == []
    assert f"z{routine}" in outcome.served
