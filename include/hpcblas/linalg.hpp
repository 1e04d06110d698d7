// C += A B over any ring, on views. Needs C++20. float, double and their std::complex run on hpcblas's kernels, and so
// need -lhpcblas; other rings need only this header.
#pragma once

#include "linalg/multiply.hpp"
#include "linalg/packed.hpp"
