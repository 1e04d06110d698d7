// Instantiates gemm's kernels for every tile shape that fits the registers.
#include "kernels/pack.hpp"
#include "kernels/tile.hpp"

namespace hpc::HPC_ISA {

constinit const PerPrecision<ProductKernels> product_kernels =
    PerPrecision<ProductKernels>{}.each([]<class T>(T, ProductKernels<T>& table) {
        table.lanes = lanes<T>;
        table.vectors = tallest_tile;
        unroll<tallest_tile>([&]<int V>(std::integral_constant<int, V>) {
            table.cols[V] = widest_tile<T>(V + 1);
            if constexpr (V > 0) {
                table.packed[V] = packed_tile<T, V + 1, false>;
                table.packed_to_targets[V] = packed_tile<T, V + 1, true>;
            }
            unroll<widest_tile<T>(V + 1)>([&]<int J>(std::integral_constant<int, J>) {
                table.whole[V][J] = strided_tile<T, V + 1, J + 1, false>;
                if constexpr (lanes<T> != 1) table.edge[V][J] = strided_tile<T, V + 1, J + 1, true>;
            });
        });
        constexpr int cols = dot_tile_cols<T>;
        table.dot_rows = dot_tile_rows<T>;
        table.dot_cols = cols;
        unroll<dot_tile_rows<T> * cols>([&]<int I>(std::integral_constant<int, I>) {
            table.dot[I / cols][I % cols] = dot_tile<T, I / cols + 1, I % cols + 1>;
        });
        table.merge = merge<T>;
        table.pack = pack<T>;
        table.pack_add = pack_add<T>;
    });

}  // namespace hpc::HPC_ISA
