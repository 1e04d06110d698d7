// One seeded call of one routine. A model draws its arguments from a Trial, which lays them out in a random interface,
// integer width, layout and alignment, between guard pages and among signalling NaNs. Every call is checked to leave
// inputs and padding alone and to raise no flag. The same models then serve the tests of errors, threads and scarcity.
#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <random>
#include <string>

#include "tests/support/guarded.hpp"
#include "tests/support/matrix.hpp"

namespace test {

struct Precision {
    char letter;

    bool is_complex() const { return letter == 'c' || letter == 'z'; }
    bool is_single() const { return letter == 's' || letter == 'c'; }
    Index bytes() const { return Index{is_single() ? 4 : 8} * (is_complex() ? 2 : 1); }
    long double unit_roundoff() const { return is_single() ? 0x1p-24L : 0x1p-53L; }
    Precision real() const { return {is_single() ? 's' : 'd'}; }
    Value read(const void* from) const;
    void write(void* to, Value z) const;
};

struct Argument {
    enum Kind { option, integer, scalar, address };

    Kind kind;
    Index number = 0;  // an integer, or an option's value in CBLAS
    char letter = 0;   // an option in Fortran, or a scalar's precision
    Value value = {};
    const void* pointer = nullptr;
    std::optional<Index> illegal = {};  // a number that the routine must refuse
};

Argument trans(char letter);
Argument uplo(char letter);
Argument diag(char letter);
Argument side(char letter);
Argument size(Index value);
Argument integer(Index value);
Argument address(const void* pointer);

// Which elements of a matrix are stored, and how.
struct Storage {
    enum Form { full, band, packed, vector };
    static constexpr Index all = Index{1} << 40;

    Form form = full;
    Index below = all, above = all;
    bool unit_diagonal = false;
    bool real_diagonal = false;

    static Storage triangle(char uplo, Form form = full, Index reach = all) {
        return {form, uplo == 'L' ? reach : 0, uplo == 'U' ? reach : 0};
    }
};

class Operand {
public:
    enum Use { input, output, overwritten, unread };

    Argument data() const { return address(memory_->data()); }
    Argument step() const;  // the leading dimension or the increment
    Matrix read() const;    // zero where nothing is stored
    bool holds(Index i, Index j) const { return offset(i, j) >= 0; }

private:
    friend class Trial;
    Index offset(Index i, Index j) const;

    Precision precision_{};
    Index rows_ = 0, cols_ = 0, step_ = 0, least_step_ = 0;
    Storage storage_;
    bool row_major_ = false;
    Use use_ = input;
    std::unique_ptr<Guarded> memory_;
    std::string before_;
};

struct Conditions {
    Index smallest = 0, largest = 40;  // sizes
    bool verify = true;                // against the model
    bool sabotage = false;             // one argument is made illegal, and the call must be refused
    unsigned placement = 0;            // changes the alignments and nothing else
    std::function<void(const std::function<void()>&)> around = [](const auto& call) { call(); };
    void* library = nullptr;  // from dlopen, for another BLAS, which gets plain Fortran calls
};

class Trial {
public:
    enum Interfaces { both, fortran_only, cblas_only };

    Trial(char precision, unsigned seed, Conditions conditions = {});

    // Before any operand is made.
    void restrict_to(Interfaces interfaces);

    Precision precision() const { return precision_; }
    bool is_complex() const { return precision_.is_complex(); }
    bool is_cblas() const { return cblas_; }
    bool is_row_major() const { return row_major_; }
    bool is_wide() const { return wide_; }

    Index between(Index low, Index high);
    Index draw_size();
    char pick(std::string_view letters);
    char draw_trans();
    Value draw_scalar();  // often 0 or 1
    Matrix draw(Index rows, Index cols);
    Matrix draw_mirrored(Index n, bool hermitian);
    Matrix draw_triangle(Index n, char uplo, char diag, Index reach = Storage::all);  // well conditioned

    const Operand& store(const Matrix& values, Operand::Use use, Storage storage = {});
    const Operand& store_vector(const Matrix& values, Operand::Use use, bool positive_step = false);
    Argument scalar(Value value) const { return {Argument::scalar, 0, precision_.letter, value}; }
    Argument real(Value value) const { return {Argument::scalar, 0, precision_.real().letter, value.real()}; }
    Argument layout() const;  // left out in Fortran

    // "?" in the name is the precision. Returns whether the outcome should be compared with the model.
    enum Returns { nothing, element, real_part, wide_real, index };
    bool call(const std::string& name, std::vector<Argument> arguments, Returns returns = nothing);
    Value result() const { return result_; }

    // |error| <= gamma(roundings) * scale, in each part of each stored element.
    void expect(const Operand& got, const Exact& want, Index roundings) const;
    void expect(const Matrix& got, const Exact& want, Index roundings, const Operand* stored = nullptr) const;

    const std::string& description() const { return description_; }
    const std::string& outcome() const { return outcome_; }     // the bytes of every output
    void record(std::string_view bytes) { outcome_ += bytes; }  // of an output that is no operand
    bool sabotages() const { return conditions_.sabotage; }
    bool was_refused() const { return refused_; }

private:
    int sabotage(std::vector<Argument>& arguments);
    void invoke(const std::string& symbol, const std::vector<Argument>& arguments, Returns returns);
    void check_memory(const Operand& operand, bool must_be_unchanged);
    Value draw_value();

    Precision precision_;
    Conditions conditions_;
    std::mt19937_64 random_;
    std::mt19937 placement_;
    bool cblas_, row_major_, wide_;
    bool refused_ = false;
    std::deque<Operand> operands_;
    Value result_;
    std::string description_, outcome_;
};

// What the tests' own xerbla_ and cblas_xerbla last received on this thread.
struct Complaint {
    std::string routine;
    int position = 0;
};
Complaint take_complaint();

}  // namespace test
