// Instantiates level 2's kernels.
#include "kernels/few_rows.hpp"
#include "kernels/rank_update.hpp"
#include "kernels/substitution.hpp"
#include "kernels/whole_triangle.hpp"

namespace hpc::HPC_ISA {

constinit const PerPrecision<ColumnKernels> column_kernels =
    PerPrecision<ColumnKernels>{}.each([]<class T>(T, ColumnKernels<T>& table) {
        table = {sweep_columns<T, SweepKind{true, false}>,
                 sweep_columns<T, SweepKind{false, true}>,
                 sweep_columns<T, SweepKind{true, true}>,
                 {rank_update<T, 1>, rank_update<T, 2>},
                 {{substitute<T, false, false>, substitute<T, false, true>},
                  {substitute<T, true, false>, substitute<T, true, true>}},
                 {},
                 {},
                 {},
                 whole_triangle_kernels<T, SweepKind{true, false}>,
                 whole_triangle_kernels<T, SweepKind{false, true}>,
                 whole_triangle_kernels<T, SweepKind{true, true}>,
                 {}};
        unroll<max_shallow_depth>([&](auto p) { table.shallow_product[p] = shallow_product<T, p + 1>; });
        unroll<tallest_tile>([&](auto v) { table.scatter_few_rows[v] = scatter_few_rows<T, v + 1>; });
        unroll<__builtin_ctz(lanes<T>) + 1>([&](auto i) { table.gather_few_rows[i] = gather_few_rows<T, 1 << i>; });
        unroll<max_dense_rows - 1>([&](auto i) { table.gather_dense_rows[i] = gather_dense_rows<T, i + 2>; });
    });

}  // namespace hpc::HPC_ISA
