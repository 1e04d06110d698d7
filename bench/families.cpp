// The arguments of each routine that can be timed.
#include "bench/call.hpp"

namespace bench {
namespace {

double qr_operations(const Call& c) {
    const double low = std::min(c.m, c.n);
    return 2 * c.m * c.n * low - 2 * low * low * low / 3;
}

// More than any library asks for.
double ample_work(const Call& c) {
    const double low = std::min(c.m, c.n);
    return 5 * low * low + 2 * c.m * c.n + 300 * (c.m + c.n) + 20'000;
}

const Family families[] = {
    {"gemm", 2,
     [](Call& c) {
         c.sizes({c.m, c.n, c.k})
             .scalar(1)
             .matrix(c.m, c.k, !c.option_is(0, 'N'))
             .matrix(c.k, c.n, !c.option_is(1, 'N'))
             .scalar(1)
             .matrix(c.m, c.n);
         return 2 * c.m * c.n * c.k;
     }},
    {"symm|hemm", 2,
     [](Call& c) {
         const double order = c.option_is(0, 'L') ? c.m : c.n;
         c.sizes({c.m, c.n}).scalar(1).matrix(order, order).matrix(c.m, c.n).scalar(1).matrix(c.m, c.n);
         return 2 * c.m * c.n * order;
     }},
    {"syrk|herk|syr2k|her2k", 2,
     [](Call& c) {
         const int operands = c.family.ends_with("2k") ? 2 : 1;
         c.sizes({c.m, c.n}).scalar(1);
         for (int i = 0; i < operands; ++i) c.matrix(c.m, c.n, !c.option_is(1, 'N'));
         c.scalar(1).matrix(c.m, c.m);
         return operands * c.m * c.m * c.n;
     }},
    {"trsm|trmm", 4,
     [](Call& c) {
         const double order = c.option_is(0, 'L') ? c.m : c.n;
         c.sizes({c.m, c.n}).scalar(1).near_identity(order).matrix(c.m, c.n).restored_after(1024);
         return c.m * c.n * order;
     }},
    {"gemv", 1,
     [](Call& c) {
         const bool plain = c.option_is(0, 'N');
         c.sizes({c.m, c.n}).scalar(1).matrix(c.m, c.n).vector(plain ? c.n : c.m).scalar(1).vector(plain ? c.m : c.n);
         return 2 * c.m * c.n;
     }},
    {"gbmv", 1,
     [](Call& c) {
         c.sizes({c.m, c.m, c.n, c.n}).scalar(1).matrix(2 * c.n + 1, c.m).vector(c.m).scalar(1).vector(c.m);
         return 2 * c.m * (2 * c.n + 1);
     }},
    {"symv|hemv", 1,
     [](Call& c) {
         c.sizes({c.m}).scalar(1).matrix(c.m, c.m).vector(c.m).scalar(1).vector(c.m);
         return 2 * c.m * c.m;
     }},
    {"trsv|trmv", 3,
     [](Call& c) {
         c.sizes({c.m}).near_identity(c.m).vector(c.m).restored_after(1024);
         return c.m * c.m;
     }},
    {"ger|geru|gerc", 0,
     [](Call& c) {
         c.sizes({c.m, c.n}).scalar(1).vector(c.m).vector(c.n).matrix(c.m, c.n);
         return 2 * c.m * c.n;
     }},
    {"sbmv|hbmv", 1,
     [](Call& c) {
         c.sizes({c.m, c.n}).scalar(1).matrix(c.n + 1, c.m).vector(c.m).scalar(1).vector(c.m);
         return 2 * c.m * (2 * c.n + 1);
     }},
    {"spmv|hpmv", 1,
     [](Call& c) {
         c.sizes({c.m}).scalar(1).array(c.m * (c.m + 1) / 2).vector(c.m).scalar(1).vector(c.m);
         return 2 * c.m * c.m;
     }},
    {"tbsv|tbmv", 3,
     [](Call& c) {
         c.sizes({c.m, c.n}).banded_near_identity(c.m, c.n, c.option_is(0, 'L')).vector(c.m).restored_after(1024);
         return c.m * (2 * c.n + 1);
     }},
    {"tpsv|tpmv", 3,
     [](Call& c) {
         c.sizes({c.m}).packed_near_identity(c.m, c.option_is(0, 'L')).vector(c.m).restored_after(1024);
         return c.m * c.m;
     }},
    {"syr|her|syr2|her2|spr|hpr|spr2|hpr2", 1,
     [](Call& c) {
         const int operands = c.family.ends_with("2") ? 2 : 1;
         c.sizes({c.m}).scalar(1);
         for (int i = 0; i < operands; ++i) c.vector(c.m);
         c.family[1] == 'p' ? c.array(c.m * (c.m + 1) / 2) : c.matrix(c.m, c.m);
         return operands * c.m * c.m;
     }},
    {"rot", 0, [](Call& c) { return c.sizes({c.m}).vector(c.m).vector(c.m).scalar(0.6).scalar(0.8), 6 * c.m; }},
    {"dot|copy|swap", 0, [](Call& c) { return c.sizes({c.m}).vector(c.m).vector(c.m), 2 * c.m; }},
    {"axpy", 0, [](Call& c) { return c.sizes({c.m}).scalar(0.5).vector(c.m).vector(c.m), 2 * c.m; }},
    {"scal", 0, [](Call& c) { return c.sizes({c.m}).scalar(-1).vector(c.m), c.m; }},
    {"nrm2|asum|amax", 0, [](Call& c) { return c.sizes({c.m}).vector(c.m), 2 * c.m; }},
    {"getrf", 0,
     [](Call& c) {
         c.sizes({c.m, c.n}).matrix(c.m, c.n).restored_after(1).space(c.m).space(1);
         const double low = std::min(c.m, c.n);
         return c.m * c.n * low - low * low * low / 3;
     }},
    {"gesv", 0,
     [](Call& c) {
         c.sizes({c.m, c.n}).near_identity(c.m).restored_after(1).space(c.m).matrix(c.m, c.n).space(1);
         return 2 * c.m * c.m * (c.m / 3 + c.n);
     }},
    {"potrf", 1,
     [](Call& c) { return c.sizes({c.m}).near_identity(c.m).restored_after(1).space(1), c.m * c.m * c.m / 3; }},
    {"trtri", 2,
     [](Call& c) { return c.sizes({c.m}).near_identity(c.m).restored_after(1).space(1), c.m * c.m * c.m / 3; }},
    {"getri", 0,
     [](Call& c) {
         c.sizes({c.m}).near_identity(c.m).restored_after(1).counting(c.m).work(300 * c.m).space(1);
         return 4 * c.m * c.m * c.m / 3;
     }},
    {"potri", 1,
     [](Call& c) { return c.sizes({c.m}).near_identity(c.m).restored_after(1).space(1), 2 * c.m * c.m * c.m / 3; }},
    {"sysv|hesv", 1,
     [](Call& c) {
         c.sizes({c.m, c.n}).matrix(c.m, c.m).restored_after(1).space(c.m).matrix(c.m, c.n).restored_after(1);
         c.work(300 * c.m).space(1);
         return c.m * c.m * (c.m / 3 + 2 * c.n);
     }},
    {"gbsv", 0,
     [](Call& c) {
         c.sizes({c.m, c.n, c.n, 1}).matrix(3 * c.n + 1, c.m).restored_after(1).space(c.m);
         c.matrix(c.m, 1).restored_after(1).space(1);
         return 4 * c.m * c.n * c.n;
     }},
    {"geqrf|gelqf", 0,
     [](Call& c) {
         c.sizes({c.m, c.n}).matrix(c.m, c.n).restored_after(1).array(c.n).work(300 * (c.m + c.n)).space(1);
         return qr_operations(c);
     }},
    {"gels", 1,
     [](Call& c) {
         c.sizes({c.m, c.n, 1}).matrix(c.m, c.n).restored_after(1).matrix(std::max(c.m, c.n), 1).restored_after(1);
         c.work(ample_work(c)).space(1);
         return qr_operations(c);
     }},
    {"syevd|heevd", 2,
     [](Call& c) {
         c.sizes({c.m}).matrix(c.m, c.m).restored_after(1).array(c.m).work(ample_work(c));
         if (c.is_complex()) c.work(ample_work(c));
         c.work(10 * c.m + 10).space(1);
         return c.m * c.m * c.m * (c.option_is(0, 'V') ? 4 : 4.0 / 3);
     }},
    {"geev|ggev", 2,
     [](Call& c) {
         const int matrices = c.family == "ggev" ? 2 : 1;
         c.sizes({c.m});
         for (int i = 0; i < matrices; ++i) c.matrix(c.m, c.m).restored_after(1);
         for (int i = 0; i < matrices + (c.is_complex() ? 0 : 1); ++i) c.array(c.m);
         c.matrix(c.m, c.m).matrix(c.m, c.m).work(ample_work(c));
         if (c.is_complex()) c.space(16 * c.m);
         c.space(1);
         return matrices * c.m * c.m * c.m * (c.option_is(1, 'V') ? 25 : 10);
     }},
    {"gesdd", 1,
     [](Call& c) {
         const double low = std::min(c.m, c.n);
         c.sizes({c.m, c.n}).matrix(c.m, c.n).restored_after(1).array(low).matrix(c.m, low).matrix(low, c.n);
         c.work(ample_work(c));
         if (c.is_complex()) c.space(2 * ample_work(c));
         c.space(8 * low).space(1);
         return 4 * c.m * c.n * low * (c.option_is(0, 'N') ? 1 : 2);
     }},
};

}  // namespace

const Family& family_of(const Call& call) {
    std::string known;
    for (const Family& family : families) {
        known += std::string(" ") + family.names;
        if (!std::regex_match(call.family, std::regex(family.names))) continue;
        if (call.options.size() == family.options) return family;
        throw std::invalid_argument(call.family + " takes " + std::to_string(family.options) + " option letters");
    }
    throw std::invalid_argument("no routine \"" + call.family + "\"; there are" + known);
}

}  // namespace bench
