#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <random>
#include <regex>
#include <sstream>

namespace bench {

// Builds the arguments of a Fortran call, all of which are addresses.
class Call {
public:
    explicit Call(const std::string& text) {
        std::smatch parts;
        if (!std::regex_match(
                text, parts,
                std::regex(
                    R"(\s*(i?([sdcz])(\w+)) *([A-Z]*)((?: +[1-9]\d{0,8}){1,3})((?: +(?:pad|inc|shift)=\d{1,6})*)\s*)")))
            throw std::invalid_argument("\"" + text + "\" is not a routine, option letters and one to three sizes");
        symbol = parts.str(1) + "_";
        precision = parts.str(2)[0];
        family = parts.str(3);
        options = parts.str(4);
        std::istringstream sizes(parts.str(5));
        sizes >> m;
        if (!(sizes >> n)) n = m;
        if (!(sizes >> k)) k = n;
        std::istringstream words(parts.str(6));
        for (std::string name; words >> std::ws && std::getline(words, name, '=');) words >> settings_[name];
        for (char& letter : options) arguments.push_back(&letter);
    }

    bool is_complex() const { return precision == 'c' || precision == 'z'; }
    bool option_is(std::size_t place, char letter) const { return place < options.size() && options[place] == letter; }

    Call& sizes(std::initializer_list<double> values) {
        for (const double value : values) *reinterpret_cast<int*>(add(sizeof(int))) = int(value);
        return *this;
    }
    Call& scalar(double value) {
        set(add(2 * sizeof(double)), 0, value);
        return *this;
    }
    Call& array(double length) { return fill(length, 1, false); }
    Call& vector(double length) { return array(length * settings_["inc"]).sizes({settings_["inc"]}); }
    Call& matrix(double rows, double cols, bool transposed = false) {
        if (transposed) std::swap(rows, cols);
        rows += settings_["pad"];
        return fill(rows, cols, false).sizes({rows});
    }
    // Near the identity, so that it is positive definite and that repeated solves stay in range.
    Call& near_identity(double order) {
        const double rows = order + settings_["pad"];
        fill(rows, order, true);
        for (double j = 0; j < order; ++j) set_diagonal(j * (rows + 1));
        return sizes({rows});
    }
    Call& banded_near_identity(double order, double reach, bool lower) {
        const double rows = reach + 1 + settings_["pad"];
        fill(rows, order, true);
        for (double j = 0; j < order; ++j) set_diagonal(j * rows + (lower ? 0 : reach));
        return sizes({rows});
    }
    Call& packed_near_identity(double order, bool lower) {
        fill(order * (order + 1) / 2, 1, true);
        for (double j = 0; j < order; ++j) set_diagonal(lower ? j * (2 * order - j + 1) / 2 : j * (j + 3) / 2);
        return *this;
    }
    // Pivots that exchange nothing.
    Call& counting(double count) {
        auto* values = reinterpret_cast<int*>(add(std::size_t(count) * sizeof(int)));
        std::iota(values, values + std::size_t(count), 1);
        return *this;
    }
    // Of so many elements of any type, and its length.
    Call& work(double length) { return space(4 * length).sizes({length}); }
    Call& space(double integers) {
        add(std::size_t(integers) * sizeof(int));
        return *this;
    }
    // The last matrix or vector is put back after this many calls.
    Call& restored_after(long calls) {
        longest_batch = calls;
        restored_.emplace_back(last_filled_, *last_filled_);
        return *this;
    }
    void restore() {
        for (auto& [memory, original] : restored_) std::ranges::copy(original, memory->begin());
    }

    std::string symbol, family, options;
    char precision;
    double m = 0, n = 0, k = 0;
    long longest_batch = 1 << 20;
    std::vector<void*> arguments;

private:
    bool is_single() const { return precision == 's' || precision == 'c'; }
    char* add(std::size_t bytes, std::size_t offset = 0) {
        char* data = memory_.emplace_back(bytes + 64 + offset).data();
        data += -reinterpret_cast<std::uintptr_t>(data) % 64 + offset;
        arguments.push_back(data);
        return data;
    }
    void set(char* data, std::size_t place, double value) const {
        if (is_single()) reinterpret_cast<float*>(data)[place] = float(value);
        else reinterpret_cast<double*>(data)[place] = value;
    }
    void set_diagonal(double place) {
        set(static_cast<char*>(arguments.back()), std::size_t(place) * (is_complex() ? 2 : 1), 1.0001);
    }
    Call& fill(double rows, double cols, bool dominant) {
        const std::size_t parts = is_complex() ? 2 : 1;
        const auto count = std::size_t(rows * cols) * parts;
        const std::size_t bytes = is_single() ? 4 : 8;
        // By default, where malloc puts a large array.
        char* data =
            add(count * bytes, settings_.contains("shift") ? std::size_t(settings_["shift"]) * parts * bytes : 16);
        last_filled_ = &memory_.back();
        std::minstd_rand random(memory_.size());
        const double scale = (dominant ? 0.01 / rows : 1) / std::minstd_rand::max();
        for (std::size_t i = 0; i < count; ++i) set(data, i, (double(random()) - 0x1p30) * scale);
        return *this;
    }

    std::deque<std::vector<char>> memory_;
    std::map<std::string, double> settings_{{"inc", 1}};
    std::vector<char>* last_filled_ = nullptr;
    std::vector<std::pair<std::vector<char>*, std::vector<char>>> restored_;
};

struct Family {
    const char* names;
    std::size_t options;
    double (*describe)(Call&);  // adds the arguments, and returns the operations for real data
};

const Family& family_of(const Call& call);

}  // namespace bench
