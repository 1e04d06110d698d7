// Each route says when it applies, what its plan is, and how it runs. Its cost is in two parts: the `work` that it does
// even in L1, and the `traffic` of operands that are further away.
#pragma once

#include "src/level3/routes/blocks.hpp"
#include "src/level3/routes/columns.hpp"
#include "src/level3/routes/dots.hpp"
#include "src/level3/routes/panels.hpp"
#include "src/level3/routes/transposed.hpp"

namespace hpc::level3 {

// Calls visit with a value of that route's type.
template <class Visit>
HPC_INLINE auto with_route(Route route, const Visit& visit) {
    switch (route) {
        case Route::panels: break;
        case Route::blocks: return visit(BlocksRoute{});
        case Route::transposed: return visit(TransposedRoute{});
        case Route::columns: return visit(ColumnsRoute{});
        case Route::dots: return visit(DotsRoute{});
    }
    return visit(PanelsRoute{});
}

}  // namespace hpc::level3
