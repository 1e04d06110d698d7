// How a Trial draws its data and lays it out in memory.
#include <bit>
#include <cstring>
#include <limits>

#include "tests/support/trial.hpp"

namespace test {
namespace {

template <class R>
void write_parts(void* to, R re, R im, bool is_complex) {
    const R parts[] = {re, im};
    std::memcpy(to, parts, (is_complex ? 2 : 1) * sizeof(R));
}

void write_junk(Precision precision, void* to) {
    constexpr float single = std::numeric_limits<float>::signaling_NaN();
    constexpr double wide = std::numeric_limits<double>::signaling_NaN();
    if (precision.is_single()) write_parts(to, single, single, precision.is_complex());
    else write_parts(to, wide, wide, precision.is_complex());
}

Argument option(char letter, std::string_view letters, Index first) {
    return {Argument::option, first + Index(letters.find(letter)), letter, {}, nullptr, 0};
}

}  // namespace

Value Precision::read(const void* from) const {
    const auto part = [&](int i) -> long double {
        return is_single() ? static_cast<const float*>(from)[i] : static_cast<const double*>(from)[i];
    };
    return {part(0), is_complex() ? part(1) : 0};
}

void Precision::write(void* to, Value z) const {
    if (is_single()) write_parts(to, float(z.real()), float(z.imag()), is_complex());
    else write_parts(to, double(z.real()), double(z.imag()), is_complex());
}

Argument trans(char letter) { return option(letter, "NTCR", 111); }
Argument uplo(char letter) { return option(letter, "UL", 121); }
Argument diag(char letter) { return option(letter, "NU", 131); }
Argument side(char letter) { return option(letter, "LR", 141); }
Argument size(Index value) { return {Argument::integer, value, 0, {}, nullptr, -1}; }
Argument integer(Index value) { return {Argument::integer, value}; }
Argument address(const void* pointer) { return {Argument::address, 0, 0, {}, pointer}; }

Argument Operand::step() const {
    const bool may_be_zero = least_step_ == 1 && rows_ * cols_ == 0;
    const Index illegal = storage_.form == Storage::vector ? 0 : may_be_zero ? -1 : least_step_ - 1;
    return {Argument::integer, step_, 0, {}, nullptr, illegal};
}

Index Operand::offset(Index i, Index j) const {
    if (storage_.form == Storage::vector) return step_ > 0 ? i * step_ : (i - rows_ + 1) * step_;
    if (i - j > storage_.below || j - i > storage_.above || (i == j && storage_.unit_diagonal)) return -1;
    const Index above = row_major_ ? storage_.below : storage_.above;
    if (row_major_) std::swap(i, j);
    if (storage_.form == Storage::band) return above + i - j + j * step_;
    if (storage_.form == Storage::packed) return above > 0 ? i + j * (j + 1) / 2 : i + j * (2 * rows_ - j - 1) / 2;
    return i + j * step_;
}

Matrix Operand::read() const {
    return {rows_, cols_, [&](Index i, Index j) {
                return holds(i, j) ? precision_.read(memory_->data() + offset(i, j) * precision_.bytes()) : 0;
            }};
}

Trial::Trial(char precision, unsigned seed, Conditions conditions)
    : precision_{precision},
      conditions_(std::move(conditions)),
      random_(seed * 131ULL + precision),
      placement_(seed + 7919 * conditions_.placement),
      cblas_(between(0, 2) > 0),
      row_major_(between(0, 1) > 0 && cblas_),
      wide_(between(0, 3) == 0 && conditions_.library == nullptr),
      description_("seed " + std::to_string(seed)) {
    if (conditions_.library != nullptr) restrict_to(fortran_only);
}

void Trial::restrict_to(Interfaces interfaces) {
    if (interfaces == fortran_only) cblas_ = row_major_ = false;
    if (interfaces == cblas_only) cblas_ = true;
}

Index Trial::between(Index low, Index high) { return low + Index(random_() % std::uint64_t(high - low + 1)); }

Index Trial::draw_size() {
    const bool tiny = between(0, 3) == 0 && conditions_.smallest == 0;
    return between(conditions_.smallest, tiny ? std::min<Index>(9, conditions_.largest) : conditions_.largest);
}

char Trial::pick(std::string_view letters) { return letters[between(0, Index(letters.size()) - 1)]; }

char Trial::draw_trans() { return pick(conditions_.library == nullptr ? "NNTCR" : "NNTC"); }

// Every bit of the precision is used, so that a different order of additions shows.
Value Trial::draw_value() {
    const auto part = [&]() -> long double {
        const double x = double(random_() >> 11) * 0x1p-52 - 1;
        return precision_.is_single() ? float(x) : x;
    };
    const long double re = part();
    return {re, is_complex() ? part() : 0};
}

Value Trial::draw_scalar() {
    switch (between(conditions_.smallest > 0 ? 1 : 0, 6)) {
        case 0: return 0;
        case 1: return 1;
        case 2: return -1;
        case 3: return draw_value().real();
        default: return draw_value();
    }
}

Matrix Trial::draw(Index rows, Index cols) {
    return {rows, cols, [&](Index, Index) { return draw_value(); }};
}

Matrix Trial::draw_mirrored(Index n, bool hermitian) {
    const Matrix a = draw(n, n);
    return {n, n, [&](Index i, Index j) -> Value {
                if (i == j && hermitian) return a(i, i).real();
                return i >= j ? a(i, j) : hermitian ? std::conj(a(j, i)) : a(j, i);
            }};
}

Matrix Trial::draw_triangle(Index n, char uplo, char diag, Index reach) {
    const Storage shape = Storage::triangle(uplo, Storage::full, reach);
    const long double shrink =
        1.0L / static_cast<long double>(std::bit_ceil(std::uint64_t(std::min(n, reach + 1) / 4 + 1)));
    Matrix a = (Value(shrink) * draw(n, n)).band(shape.below, shape.above);
    for (Index j = 0; j < n; ++j) {
        const Value z = draw_value();
        a(j, j) = diag == 'U' ? Value(1) : Value(float(z.real() + (z.real() < 0 ? -1 : 1)), z.imag());
    }
    return a;
}

const Operand& Trial::store_vector(const Matrix& values, Operand::Use use, bool positive_step) {
    const Index step = between(0, 2) > 0 ? 1 : between(1, 3) * (positive_step || between(0, 1) > 0 ? 1 : -1);
    return store(values, use, {Storage::vector, step});
}

const Operand& Trial::store(const Matrix& values, Operand::Use use, Storage storage) {
    Operand& operand = operands_.emplace_back();
    operand.precision_ = precision_;
    operand.rows_ = values.rows();
    operand.cols_ = values.cols();
    operand.storage_ = storage;
    operand.row_major_ = row_major_;
    operand.use_ = use;
    operand.least_step_ = storage.form == Storage::band
                              ? storage.below + storage.above + 1
                              : std::max<Index>(1, row_major_ ? values.cols() : values.rows());
    const Index padding = between(0, 1) * between(0, 5);
    operand.step_ = storage.form == Storage::vector ? storage.below : operand.least_step_ + padding;
    const bool is_empty_matrix = storage.form != Storage::vector && values.rows() * values.cols() == 0;
    if (is_empty_matrix && padding == 1 && conditions_.library == nullptr) operand.step_ = 0;

    const auto for_stored = [&](auto visit) {
        for (Index j = 0; j < values.cols(); ++j)
            for (Index i = 0; i < values.rows(); ++i)
                if (operand.holds(i, j)) visit(i, j, operand.offset(i, j));
    };
    Index count = 0;
    for_stored([&](Index, Index, Index place) { count = std::max(count, place + 1); });
    const Index bytes = precision_.bytes();
    const auto where = placement_() % 4;
    const Index shift = where < 2 ? Index(placement_() % 16) * precision_.real().bytes() : 0;
    operand.memory_ = std::make_unique<Guarded>(count * bytes, where == 3 ? Guarded::at_end : Guarded::at_start, shift);
    char* const data = operand.memory_->data();
    for (Index place = 0; place < count; ++place) write_junk(precision_, data + place * bytes);
    if (use == Operand::input || use == Operand::output) {
        for_stored([&](Index i, Index j, Index place) {
            const bool hidden = i == j && storage.real_diagonal;
            precision_.write(data + place * bytes, hidden ? Value(values(i, j).real(), NAN) : values(i, j));
        });
    }
    operand.before_.assign(data, count * bytes);
    return operand;
}

Argument Trial::layout() const { return {Argument::option, row_major_ ? 101 : 102, 0, {}, nullptr, 0}; }

}  // namespace test
