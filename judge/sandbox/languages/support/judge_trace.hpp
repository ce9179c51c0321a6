// The judge's side of a C++ solver. It takes the place of the starter's judge_trace.hpp.
// What needs the system's headers is in judge_main.cpp, out of the way of a student's names.
#ifndef JUDGE_TRACE_HPP
#define JUDGE_TRACE_HPP

#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace judge_support {

// Defined in judge_main.cpp.
bool begin_try();
void add_to_batch(const char* text);
void end_try();
void ready();
long long next_number();
void next_bytes(char* into, long long count);
void send_record(const char* word, const char* json);
extern bool exact_types;
[[noreturn]] void end(const char* word, const char* json);
void offer(const char* name, void (*call)());

struct never {};

constexpr long long no_depth = -(1LL << 62);

template <class T, class = void> constexpr bool is_range = false;
template <class T> constexpr bool is_range<T, std::void_t<decltype(std::declval<const T&>().begin())>> = true;
template <class T, class = void> constexpr bool is_map = false;
template <class T> constexpr bool is_map<T, std::void_t<typename T::mapped_type>> = true;
template <class T> constexpr bool is_pair = false;
template <class A, class B> constexpr bool is_pair<std::pair<A, B>> = true;
template <class T> constexpr bool is_optional = false;
template <class T> constexpr bool is_optional<std::optional<T>> = true;

inline void quote(std::string& out, std::string_view text) {
    out += '"';
    for (unsigned char c : text) {
        if (c < ' ' || c == '"' || c == '\\') {
            out += "\\u00";
            out += "0123456789abcdef"[c >> 4];
            out += "0123456789abcdef"[c & 15];
        } else {
            out += c;
        }
    }
    out += '"';
}

template <class T> void json(std::string& out, const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        out += value ? "true" : "false";
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        out += std::to_string(static_cast<long long>(value));
    } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
        quote(out, value);
    } else if constexpr (is_optional<T>) {
        if (value) json(out, *value);
        else out += "null";
    } else if constexpr (is_pair<T>) {
        json(out += '[', value.first);
        json(out += ',', value.second);
        out += ']';
    } else if constexpr (is_range<T>) {
        out += !is_map<T> ? "[" : exact_types ? "{\"dict\":[" : "{";
        const char* comma = "";
        for (const auto& item : value) {
            out += comma;
            comma = ",";
            if constexpr (is_map<T>) {
                std::string key;
                json(key, item.first);
                if (exact_types || key[0] == '"') out += key;
                else quote(out, key);
                json(out += exact_types ? ',' : ':', item.second);
            } else {
                json(out, item);
            }
        }
        out += !is_map<T> ? "]" : exact_types ? "]}" : "}";
    } else {
        out += "\"<an object that the judge cannot read>\"";
    }
}

inline void record(std::string& event, long long depth, std::string_view file, int line) {
    static std::map<std::string, std::string> numbers;
    event += depth == no_depth ? ",null" : "," + std::to_string(depth);
    quote(event += ",0,", file.substr(file.rfind("./", 0) == 0 ? 2 : 0));
    event += "," + std::to_string(line) + "]";
    auto [place, is_new] = numbers.try_emplace(event);
    if (is_new) place->second = std::to_string(numbers.size() - 1);
    add_to_batch(is_new ? event.c_str() : place->second.c_str());
}

// The input is written by encode, in compiled.py.
template <class T> void read(T& into) {
    if constexpr (std::is_integral_v<T>) {
        into = next_number();
    } else if constexpr (std::is_same_v<T, std::string>) {
        into.resize(next_number());
        next_bytes(into.data(), into.size());
    } else if constexpr (is_pair<T>) {
        judge_support::read(into.first);
        judge_support::read(into.second);
    } else if constexpr (is_map<T>) {
        for (long long left = next_number(); left > 0; left--) {
            typename T::key_type key;
            judge_support::read(key);
            judge_support::read(into[key]);
        }
    } else {
        into = T(next_number());
        for (auto& item : into) judge_support::read(item);
    }
}

// Bit i of in_place is set if argument i is to be sent back.
template <int in_place, class... Arguments> struct Caller {
    template <class Function> void operator()(Function function) const {
        if constexpr (std::is_invocable_v<Function, Arguments&...>) {
            constexpr bool is_void = std::is_void_v<std::invoke_result_t<Function, Arguments&...>>;
            if constexpr (in_place != 0 || !is_void) run<is_void>(function, Arguments()...);
        }
    }

    template <bool is_void, class Function> static void run(Function function, Arguments... given) {
        ready();
        (judge_support::read(given), ...);
        std::string answer = is_void ? "null" : "";
        if constexpr (is_void) function(given...);
        else json(answer, function(given...));
        if constexpr (in_place != 0) {
            std::string changed;
            int i = 0;
            ((in_place >> i++ & 1 ? json(changed += changed.empty() ? '[' : ',', given) : void()), ...);
            send_record("changed", (changed += ']').c_str());
        }
        end("answer", answer.c_str());
    }
};

// cpp.py writes in_place and the types of the problem's parameters here.
constexpr Caller<JUDGE_PARAMETERS> call;

}  // namespace judge_support

// Appended to a source file for each function that it defines. The call is resolved only if the
// function takes the problem's arguments, so that one wrong signature costs no other task. The
// overload keeps the name valid where the preprocessor has removed the function.
#define JUDGE_OFFER(name)                                                                    \
    void name(judge_support::never);                                                         \
    static const bool judge_offered_##name = (judge_support::offer(#name, [] {               \
        judge_support::call([](auto&... a) -> decltype(::name(a...)) { return ::name(a...); }); \
    }), true);

template <class Variable, class Value>
void trace(const Variable& variable, const Value& value, long long depth = judge_support::no_depth,
           const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    if (judge_support::begin_try()) {
        std::string event = "[";
        judge_support::json(event, variable);
        judge_support::json(event += ',', value);
        judge_support::record(event, depth, file, line);
    }
    judge_support::end_try();
}

// For trace({row, column}, digit): braces have no type that the template above could take.
template <class Value>
void trace(std::pair<long long, long long> variable, const Value& value,
           long long depth = judge_support::no_depth, const char* file = __builtin_FILE(),
           int line = __builtin_LINE()) {
    trace<std::pair<long long, long long>, Value>(variable, value, depth, file, line);
}

// A student's own main is for trying the solver out; the judge's is in judge_main.cpp.
#ifndef JUDGE_WHOLE_PROGRAM
#define main static judge_unused_main
#endif

#endif
