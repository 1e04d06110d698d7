#include "src/runtime/settings.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "src/os/os.hpp"

namespace hpc {
namespace {

using Text = std::string_view;

Text trimmed(Text text) {
    const auto is_space = [](unsigned char c) { return std::isspace(c) != 0; };
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

// Removes the text up to the first separator, and returns it.
Text take_until(Text& text, Text separators) {
    const std::size_t length = std::min(text.find_first_of(separators), text.size());
    const Text head(text.data(), length);
    text.remove_prefix(std::min(length + 1, text.size()));
    return trimmed(head);
}

bool same_word(Text text, Text lower_case) {
    return std::ranges::equal(text, lower_case,
                              [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a + 32 : a) == b; });
}

bool is_one_of(Text text, std::initializer_list<Text> words) {
    return std::ranges::any_of(words, [&](Text word) { return same_word(text, word); });
}

bool means_off(Text text) { return is_one_of(text, {"", "0", "off", "no", "false"}); }

std::optional<int> whole_number(Text text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    int value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

struct Setting {
    explicit Setting(const char* variable) : name(variable), given(variable) {
        if (given.value != nullptr) text = trimmed(given.value);
    }
    void reject(const char* cause, const char* detail = "") const {
        std::fprintf(stderr, "hpcblas: ignoring %s=\"%.*s\": %s%s\n", name, int(text.size()), text.data(), cause,
                     detail);
    }

    const char* name;
    os::Variable given;
    Text text;
};

// One item such as "pack=270", in hundredths of a cycle. Returns what is wrong with it, or null.
const char* apply_rate_item(Text name, std::optional<int> value, Rates& rates) {
    const auto* const rate =
        std::ranges::find_if(named_rates, [&](const NamedRate& each) { return same_word(name, each.name); });
    if (rate == std::end(named_rates)) return "a rate must have one of the names that hpcblas tune prints";
    if (!value || *value < 1 || *value > 1'000'000) return "a rate must be a whole number from 1 to 1000000";
    rates.*rate->value = float(*value) / 100;
    return nullptr;
}

// One item such as "d.kc=384". Returns what is wrong with it, or null.
const char* apply_block_item(Text item, Tuning& tuning) {
    Text name = take_until(item, "=");
    const Text precision = name.find('.') != Text::npos ? take_until(name, ".") : Text();
    name = trimmed(name);
    const std::optional<int> value = whole_number(trimmed(item));
    if (same_word(precision, "rate")) return apply_rate_item(name, value, tuning.rates);
    if (!value || !is_one_of(name, {"kc", "mc", "nc"}) || !is_one_of(precision, {"", "s", "d", "c", "z"}))
        return "expected items such as d.kc=384,d.mc=160,d.nc=3072, for precisions s, d, c and z";
    const bool is_kc = same_word(name, "kc");
    const bool is_mc = same_word(name, "mc");
    if (*value < 8 || *value > (is_kc ? 2048 : is_mc ? 4096 : 16384))
        return "kc must be from 8 to 2048, mc from 8 to 4096, and nc from 8 to 16384";
    const char* letter = "sdcz";
    tuning.blocks.each([&](auto, Blocks& blocks) {
        if (!same_word(precision, {letter++, 1}) && !precision.empty()) return;
        if (is_kc) blocks.kc = *value;
        else if (is_mc) blocks.mc = int(round_up(*value, blocks.mr));
        else blocks.nc = int(round_up(*value, blocks.nr));
    });
    return nullptr;
}

}  // namespace

const KernelSet& kernel_set_setting(const Cpu& cpu) {
    const Setting setting("HPCBLAS_ARCH");
    const KernelSet& best = *cpu.kernel_sets[cpu.runnable - 1];
    if (setting.text.empty()) return best;
    char names[64] = "";
    int length = 0;
    for (std::size_t i = 0; i < cpu.kernel_sets.size(); ++i) {
        const KernelSet& candidate = *cpu.kernel_sets[i];
        if (same_word(setting.text, candidate.name)) {
            if (i < cpu.runnable) return candidate;
            setting.reject("this CPU cannot run that kernel set; using ", best.name);
            return best;
        }
        length += std::snprintf(names + length, sizeof names - length, "%s%s", i > 0 ? ", " : "", candidate.name);
    }
    setting.reject("the kernel sets are ", names);
    return best;
}

ThreadSetting thread_setting() {
    for (const char* variable : {"HPCBLAS_NUM_THREADS", "OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS",
                                 "OPENBLAS_DEFAULT_NUM_THREADS"}) {
        const Setting setting(variable);
        if (setting.text.empty()) continue;
        // OpenMP's list gives a count for each level of nesting, the outermost first.
        Text rest = setting.text;
        const std::optional<int> count = whole_number(Text(variable).starts_with("OMP") ? take_until(rest, ",") : rest);
        if (count && *count > 0) return {std::min(*count, max_threads), variable};
        setting.reject("expected a whole number of threads, 1 or more");
    }
    return {0, nullptr};
}

bool switch_setting(const char* variable) {
    const Setting setting(variable);
    if (is_one_of(setting.text, {"1", "on", "yes", "true"})) return true;
    if (!means_off(setting.text)) setting.reject("expected 0 or 1");
    return false;
}

int strassen_setting() {
    const Setting setting("HPCBLAS_STRASSEN");
    const int levels = means_off(setting.text) ? 0 : whole_number(setting.text).value_or(-1);
    if (levels >= 0 && levels <= max_strassen_levels) return levels;
    setting.reject("expected 0, 1 or 2 levels");
    return 0;
}

bool apply_blocks_setting(Tuning& tuning) {
    const Setting setting("HPCBLAS_BLOCKS");
    Tuning changed = tuning;
    for (Text rest = setting.text; !rest.empty();) {
        if (const char* fault = apply_block_item(take_until(rest, ",;"), changed)) {
            setting.reject(fault);
            return false;
        }
    }
    tuning = changed;
    return !setting.text.empty();
}

}  // namespace hpc
