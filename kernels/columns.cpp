// Instantiates level 2's kernels.
#include "kernels/few_rows.hpp"
#include "kernels/rank_update.hpp"
#include "kernels/substitution.hpp"
#include "kernels/whole_triangle.hpp"

namespace hpc::HPC_ISA {

constinit const PerPrecision<ColumnKernels> column_kernels =
    PerPrecision<ColumnKernels>{}.each([]<class T>(T, ColumnKernels<T>& table) {
        constexpr SweepKind scatter{.scatter = true, .gather = false}, gather{.scatter = false, .gather = true};
        constexpr SweepKind both{.scatter = true, .gather = true};
        table.scatter = sweep_columns<T, scatter>;
        table.gather = sweep_columns<T, gather>;
        table.scatter_and_gather = sweep_columns<T, both>;
        table.whole_scatter = whole_triangle_kernels<T, scatter>;
        table.whole_gather = whole_triangle_kernels<T, gather>;
        table.whole_both = whole_triangle_kernels<T, both>;
        unroll<2>([&](auto terms) { table.update[terms] = rank_update<T, terms + 1>; });
        unroll<4>([&](auto i) { table.substitute[i / 2][i % 2] = substitute<T, i / 2 == 1, i % 2 == 1>; });
        unroll<max_shallow_depth>([&](auto p) { table.shallow_product[p] = shallow_product<T, p + 1>; });
        unroll<tallest_tile>([&](auto v) { table.scatter_few_rows[v] = scatter_few_rows<T, v + 1>; });
        unroll<__builtin_ctz(lanes<T>) + 1>([&](auto i) { table.gather_few_rows[i] = gather_few_rows<T, 1 << i>; });
        unroll<max_dense_rows - 1>([&](auto i) { table.gather_dense_rows[i] = gather_dense_rows<T, i + 2>; });
    });

}  // namespace hpc::HPC_ISA
