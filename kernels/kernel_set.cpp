#include "kernels/vector.hpp"

namespace hpc::HPC_ISA {

extern constinit const KernelSet kernel_set{HPC_ISA_NAME,      vector_bytes,     &product_kernels, &triangle_kernels,
                                            &column_kernels,   &vector_kernels,  &factor_kernels,  &reflector_kernels,
                                            &sequence_kernels, &spectrum_kernels};

}  // namespace hpc::HPC_ISA
