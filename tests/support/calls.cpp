// How a Trial calls a routine by name, and what it checks afterwards.
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cfenv>
#include <cstring>
#include <utility>

#include "tests/support/system.hpp"
#include "tests/support/trial.hpp"

namespace test {
namespace {

thread_local Complaint complaint;

class Frame {
public:
    Frame(const std::vector<Argument>& arguments, bool cblas) {
        for (const Argument& argument : arguments) {
            auto& cell = referenced_.at(count_);
            if (argument.kind == Argument::scalar) Precision{argument.letter}.write(cell.data(), argument.value);
            else cell[0] = argument.kind == Argument::option && (!cblas) ? argument.letter : argument.number;

            Word& word = words_[count_++];
            if (argument.kind == Argument::address) word.bits = std::uintptr_t(argument.pointer);
            else if (cblas && argument.kind != Argument::scalar) word.bits = argument.number;
            else if (cblas && !Precision{argument.letter}.is_complex())
                word = {.bits = std::uint64_t(cell[0]), .is_real = true};
            else word.bits = std::uintptr_t(cell.data());
        }
    }

    // Stores the result.
    template <class Result>
    void call(void* function, void* result) const {
        const auto value = call_with<Result>(function, std::span(words_).first(count_));
        std::memcpy(result, &value, sizeof value);
    }

private:
    std::array<Word, most_words> words_{};
    std::array<std::array<Index, 2>, most_words> referenced_{};
    std::size_t count_ = 0;
};

}  // namespace

Complaint take_complaint() { return std::exchange(complaint, {}); }

void Trial::invoke(const std::string& symbol, const std::vector<Argument>& arguments, Returns returns) {
    void* function = find_routine(conditions_.library, symbol.c_str());
    ASSERT_NE(function, nullptr) << symbol;
    Frame frame(arguments, cblas_);
    const Precision type = returns == wide_real   ? Precision{'d'}
                           : returns == real_part ? precision_.real()
                                                  : precision_;
    Pair<double> raw{};
    Index place = 0;
    int flags = 0;
    conditions_.around([&] {
        std::feclearexcept(FE_ALL_EXCEPT);
        if (returns == nothing || returns == index) frame.call<Index>(function, &place);
        else if (type.is_complex())
            type.is_single() ? frame.call<Pair<float>>(function, &raw) : frame.call<Pair<double>>(function, &raw);
        else type.is_single() ? frame.call<float>(function, &raw) : frame.call<double>(function, &raw);
        flags = std::fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO);
    });
    if (conditions_.library == nullptr) {
        EXPECT_EQ(flags, 0) << description_;
    }
    if (returns == index) result_ = static_cast<long double>(wide_ || cblas_ ? place : int(place));
    else if (returns != nothing) result_ = type.read(&raw);
    outcome_ += std::to_string(returns == index ? result_.real() : 0);
    if (returns != nothing && returns != index) outcome_.append(reinterpret_cast<const char*>(&raw), type.bytes());
}

// Returns the position that the handler must get, or 0 if no argument can be illegal.
int Trial::sabotage(std::vector<Argument>& arguments) {
    std::vector<std::size_t> candidates;
    for (std::size_t i = 0; i < arguments.size(); ++i)
        if (arguments[i].illegal) candidates.push_back(i);
    if (candidates.empty()) return 0;
    const std::size_t chosen = candidates[between(0, Index(candidates.size()) - 1)];
    arguments[chosen].number = arguments[chosen].illegal.value_or(0);
    arguments[chosen].letter = '/';
    return int(chosen) + 1;
}

void Trial::check_memory(const Operand& operand, bool must_be_unchanged) {
    const Index bytes = precision_.bytes();
    std::string now(operand.memory_->data(), operand.before_.size());
    if (!must_be_unchanged) {
        outcome_ += now;
        for (Index j = 0; j < operand.cols_; ++j)
            for (Index i = 0; i < operand.rows_; ++i)
                if (const Index at = operand.offset(i, j) * bytes; at >= 0)
                    std::memcpy(&now[at], &operand.before_[at], bytes);
    }
    EXPECT_TRUE(now == operand.before_) << description_ << ": wrote where it must not";
}

bool Trial::call(const std::string& name, std::vector<Argument> arguments, Returns returns) {
    std::string routine = name;
    std::ranges::replace(routine, '?', precision_.letter);
    if (!cblas_)
        std::erase_if(arguments, [](const Argument& a) { return a.kind == Argument::option && a.letter == 0; });
    for (Argument& argument : arguments)
        if (argument.kind == Argument::option && between(0, 1) > 0)
            argument.letter = char(std::tolower(argument.letter));
    const int position = conditions_.sabotage ? sabotage(arguments) : 0;

    const std::string symbol = cblas_ ? "cblas_" + routine + (wide_ ? "_64" : "") : routine + (wide_ ? "_64_" : "_");
    description_ += ", " + symbol;
    for (const Argument& argument : arguments)
        if (argument.kind == Argument::option || argument.kind == Argument::integer)
            description_ += " " + std::to_string(argument.number);
    invoke(symbol, arguments, returns);

    const Complaint heard = take_complaint();
    EXPECT_EQ(heard.position, position) << description_;
    refused_ = position > 0;
    if (refused_) {
        EXPECT_STRCASEEQ(heard.routine.c_str(), ((cblas_ ? "cblas_" : "") + routine).c_str());
    }
    for (Operand& operand : operands_) {
        check_memory(operand, refused_ || operand.use_ == Operand::input || operand.use_ == Operand::unread);
        operand.before_.assign(operand.memory_->data(), operand.before_.size());
    }
    return conditions_.verify && !refused_;
}

void Trial::expect(const Operand& got, const Exact& want, Index roundings) const {
    expect(got.read(), want, roundings, &got);
}

void Trial::expect(const Matrix& got, const Exact& want, Index roundings, const Operand* stored) const {
    // Each part of a complex sum has twice as many real terms.
    const long double units =
        static_cast<long double>(is_complex() ? 2 * roundings : roundings) * precision_.unit_roundoff();
    const long double gamma = units / (1 - units);
    for (Index j = 0; j < got.cols(); ++j) {
        for (Index i = 0; i < got.rows(); ++i) {
            const Value error = got(i, j) - want.value(i, j);
            const long double bound = gamma * want.scale(i, j).real();
            if (stored != nullptr && !stored->holds(i, j)) continue;
            if (std::abs(error.real()) <= bound && std::abs(error.imag()) <= bound) continue;
            FAIL() << description_ << ": (" << i << ", " << j << ") is " << got(i, j) << ", not " << want.value(i, j)
                   << " to within " << bound;
        }
    }
}

}  // namespace test

extern "C" void xerbla_(const char* routine, const int* position, std::size_t length) {
    const std::string name(routine, length);
    test::complaint = {name.substr(0, name.find(' ')), *position};
}

extern "C" void cblas_xerbla(int position, const char* routine, const char* /*format*/, ...) {
    test::complaint = {routine, position};
}
